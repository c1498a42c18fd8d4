/** Real read-only and full disks, which a private mount gives to any user, root included. */
import { once } from 'node:events';
import { mkdir, readFile, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { getSettingsPath, writeSettingsFile } from '../support/app.ts';
import { CRISPEN_COMMAND, listFiles, runUpscale, startCommand } from '../support/command.ts';
import { waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { createRecording, writeFiles, writeSampleImages } from '../support/files.ts';
import { SAMPLE_PATH } from '../support/images.ts';

const sample = await readFile(SAMPLE_PATH);

/** Returns a command prefix that mounts `locked` read-only, and fills `full` after copying `kept` to it. */
async function createMountWrapper(temporaryDirectory) {
  for (const name of ['locked', 'full', 'kept'])
    await mkdir(join(temporaryDirectory, name), { recursive: true });
  const script = [
    'mount -t tmpfs -o ro tmpfs locked',
    'mount -t tmpfs -o size=16k tmpfs full',
    'cp -r kept/. full',
    'cat /dev/zero >full/filler 2>/dev/null',
    'exec "$@"',
  ];
  return ['unshare', '--map-root-user', '--mount', 'sh', '-c', script.join(';'), '-'];
}

test.for([
  ['locked', 'read-only file system'],
  ['full', 'no space left on device'],
])(
  'the CLI reports that the output directory is %s, and leaves no file',
  async ([name, expectedMessage], { temporaryDirectory }) => {
    await writeSampleImages(temporaryDirectory, 'a.png');
    const upscaleCommand = [
      ...CRISPEN_COMMAND,
      'upscale',
      '--device',
      'cpu',
      'a.png',
      '-o',
      `${name}/a.png`,
    ];
    const listingWrapper = ['sh', '-c', `"$@"; echo $? $(ls -A ${name} | grep -v filler)`, '-'];
    const command = [
      ...(await createMountWrapper(temporaryDirectory)),
      ...listingWrapper,
      ...upscaleCommand,
    ];
    expect(await startCommand(temporaryDirectory, command).finished).toMatchObject({
      stdout: '1\n',
      stderr: `crispen: a.png: can't write ${name}/a.png: ${expectedMessage}\n`,
    });
  },
);

test('the app reports a write error, and loses no document, file or setting', async ({
  temporaryDirectory,
  openApp,
}) => {
  const settings = '{"version": 1, "model": "fast", "theme": "dark"}';
  await writeFiles(temporaryDirectory, { 'kept/old.png': 'old', 'kept/settings.json': settings });
  await mkdir(join(getSettingsPath(temporaryDirectory), '..'), { recursive: true });
  await symlink(
    join(temporaryDirectory, 'full/settings.json'),
    getSettingsPath(temporaryDirectory),
  );
  const app = await openApp(
    ['--no-sandbox', SAMPLE_PATH],
    {},
    await createMountWrapper(temporaryDirectory),
  );
  const fullDirectory = join(
    `/proc/${app.electron.process().pid}/root`,
    temporaryDirectory,
    'full',
  );
  await app.waitForUpscaledView();

  await app.page.getByLabel('Scale', { exact: true }).fill('3');
  await app.waitForNotice('alert', "can't save the settings: no space left on device");
  for (const [path, expectedMessage] of [
    ['locked/new.png', 'read-only file system'],
    ['full/new.png', 'no space left on device'],
  ]) {
    await app.getButton('Save…').click();
    await app.answerDialog('Save', join(temporaryDirectory, path));
    await app.waitForNotice('alert', `${path}: ${expectedMessage}`);
  }
  expect(await listFiles(fullDirectory)).toEqual(['filler', 'old.png', 'settings.json']);
  expect(await readFile(join(fullDirectory, 'settings.json'), 'utf8')).toBe(settings);

  await rm(join(fullDirectory, 'filler'));
  await app.getButton('Save…').click();
  await app.answerDialog('Save', join(temporaryDirectory, 'elsewhere.png'));
  await app.waitForNotice('status', 'Saved elsewhere.png');
});

test(
  'a deleted input fails only its row, and quitting a batch asks first and keeps the outputs',
  { tags: ['slow'] },
  async ({ desktop, temporaryDirectory, openApp }) => {
    const names = Array.from({ length: 40 }, (_, i) => `in/${10 + i}.png`);
    await writeFiles(temporaryDirectory, Object.fromEntries(names.map((name) => [name, sample])));
    await writeSettingsFile(temporaryDirectory, JSON.stringify({ model: 'fast' }));
    const app = await openApp(['in']);
    await app.waitForBatchProgress('40 to convert');
    await rm(join(temporaryDirectory, names[0]));
    await app.getButton('Start').click();
    await app.page.getByText('no such file or directory').waitFor();
    await waitUntil(async () => (await app.getState()).batch.counts.converted > 0);
    await app.getButton('Pause').click();

    async function answerQuit(...keys) {
      await waitUntil(async () => /Crispen$/.test(await app.getActiveWindowTitle()));
      await desktop.runXdotool('key', 'ctrl+q');
      await app.waitForDialog('Quit Crispen?');
      await desktop.runXdotool('key', ...keys);
    }
    await answerQuit('Escape');
    await app.getButton('Resume').click();
    const exiting = once(app.electron.process(), 'exit');
    await answerQuit('Left', 'Return');
    expect(await exiting).toEqual([0, null]);

    const outputNames = await listFiles(join(temporaryDirectory, 'in upscaled'));
    const rerun = await runUpscale(
      temporaryDirectory,
      'in',
      '-o',
      'in upscaled',
      '--model',
      'fast',
    );
    expect(rerun).toMatchObject({
      status: 0,
      stderr: expect.stringContaining(`crispen: ${outputNames.length} of 39 up to date already\n`),
    });
    expect(await listFiles(join(temporaryDirectory, 'in upscaled'))).toHaveLength(39);
  },
);

test(
  'quitting while an animation is saved leaves no partial file',
  { tags: ['slow'] },
  async ({ temporaryDirectory, openApp }) => {
    await writeFiles(temporaryDirectory, { 'film.gif': createRecording('gif') });
    await writeSettingsFile(
      temporaryDirectory,
      JSON.stringify({ model: 'fast', size: { by: 'scale', value: 36 } }),
    );
    const app = await openApp(['film.gif']);
    await app.electron.evaluate(
      ({ dialog }, filePath) => void (dialog.showSaveDialog = async () => ({ filePath })),
      join(temporaryDirectory, 'large.gif'),
    );
    await app.getButton('Save…').click();
    await waitUntil(async () => (await listFiles(temporaryDirectory)).join().includes('.partial'));
    await app.electron.close();
    expect(await listFiles(temporaryDirectory)).toEqual(['film.gif']);
  },
);
