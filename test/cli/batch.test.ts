import { once } from 'node:events';
import { appendFile, mkdir, readFile, rm, stat, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import {
  CRISPEN_COMMAND,
  listFiles,
  runCrispen,
  runUpscale,
  startCommand,
} from '../support/command.ts';
import { writeFiles, writeSampleImages } from '../support/files.ts';
import { test } from '../support/fixtures.ts';
import { cropSample, readRaster, SAMPLE_PATH } from '../support/images.ts';

const testOnUnix = test.skipIf(process.platform === 'win32');
const COMMAND = [
  ...CRISPEN_COMMAND,
  'upscale',
  '--device',
  'cpu',
  '--model',
  'fast',
  'in',
  '-o',
  'out',
  '--json',
];
const parseJsonLines = (stdout) =>
  stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const readWidth = async (...path) => (await readRaster(join(...path))).width;
const sampleBytes = await readFile(SAMPLE_PATH);
const createInputFiles = (fileCount) =>
  Object.fromEntries(
    Array.from({ length: fileCount }, (_, i) => [`in/${10 + i}.png`, sampleBytes]),
  );

/** Runs COMMAND, and returns the status of each input by its name. */
async function runAndGetStatuses(temporaryDirectory, ...args) {
  const { stdout } = await startCommand(temporaryDirectory, [...COMMAND, ...args]).finished;
  return Object.fromEntries(
    parseJsonLines(stdout).map(({ input, status }) => [input.slice(3), status]),
  );
}

test('--json reports every image, and other files are skipped', async ({ temporaryDirectory }) => {
  await writeSampleImages(
    temporaryDirectory,
    'in/a.png',
    'in/._a.png',
    'in/__MACOSX/a.png',
    'in/b.png.crdownload',
  );
  const otherNames = [
    'Thumbs.db',
    'desktop.ini',
    '.DS_Store',
    'BMW.md',
    'logo.svg',
    'truncated.png',
  ];
  await writeFiles(
    join(temporaryDirectory, 'in'),
    Object.fromEntries(otherNames.map((name) => [name, 'BMW is no bitmap'])),
  );
  const { status, stdout, stderr } = await startCommand(temporaryDirectory, COMMAND).finished;
  expect(parseJsonLines(stdout)).toEqual([
    { input: 'in/truncated.png', status: 'failed', error: expect.stringContaining('not an image') },
    {
      input: 'in/a.png',
      output: 'out/a.png',
      status: 'converted',
      format: 'png',
      width: 80,
      height: 40,
      frames: 1,
      scale: 2,
      mediaType: 'image/png',
      inputWidth: 40,
      inputHeight: 20,
      inputBytes: (await stat(join(temporaryDirectory, 'in/a.png'))).size,
      outputBytes: (await stat(join(temporaryDirectory, 'out/a.png'))).size,
    },
  ]);
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^crispen: in\/truncated\.png: not an image.*$/m),
  ]);
});

testOnUnix(
  'unusual names work in the C locale, and symbolic links cause no loop',
  async ({ temporaryDirectory }) => {
    const names = [
      '50%20off.png',
      '#1 {scale} $&.png',
      '-dash.png',
      'café 画面 🙂.png',
      'x[page=1].png',
      'at 10.11.12',
      `${'long/'.repeat(60)}${'n'.repeat(250)}.png`,
    ];
    await writeSampleImages(join(temporaryDirectory, 'in'), ...names);
    await symlink('..', join(temporaryDirectory, 'in/loop'));
    await symlink('self', join(temporaryDirectory, 'in/self'));
    const result = await runCrispen(temporaryDirectory, COMMAND.slice(2), {
      LC_ALL: 'C',
      LANG: 'C',
    });
    expect(result).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^(crispen: skipped in.(loop|self): .+\n){2}$/),
    });
    expect(await listFiles(join(temporaryDirectory, 'out'))).toEqual(
      names.map((name) => name.replace(/12$/, '12.png')).sort(),
    );
    expect(await runUpscale(join(temporaryDirectory, 'in'), '--', '-dash.png')).toMatchObject({
      stdout: '-dash@2x.png\n',
    });
  },
);

test('a file alone and in a batch give the same bytes', async ({ temporaryDirectory }) => {
  await writeSampleImages(temporaryDirectory, 'in/a.jpg', 'in/b.png');
  await runAndGetStatuses(temporaryDirectory, '--scale', '1.25');
  await runUpscale(
    temporaryDirectory,
    'in/a.jpg',
    '--model',
    'fast',
    '--scale',
    '1.25',
    '-o',
    'alone.png',
  );
  expect(await readFile(join(temporaryDirectory, 'alone.png'))).toEqual(
    await readFile(join(temporaryDirectory, 'out/a.png')),
  );
});

test('a rerun converts only if the output is missing, or the input or the settings changed', async ({
  temporaryDirectory,
  modelCopy,
}) => {
  await writeSampleImages(temporaryDirectory, 'in/same.png', 'in/changed.png', 'in/deleted.png');
  await runAndGetStatuses(temporaryDirectory);
  const { mtimeMs } = await stat(join(temporaryDirectory, 'out/same.png'));
  await rm(join(temporaryDirectory, 'out/deleted.png'));
  await writeFiles(temporaryDirectory, { 'in/changed.png': cropSample(30, 30).toBuffer() });
  await writeSampleImages(temporaryDirectory, 'in/same.png');
  expect(await runAndGetStatuses(temporaryDirectory, '--update')).toEqual({
    'same.png': 'current',
    'changed.png': 'converted',
    'deleted.png': 'converted',
  });
  expect((await stat(join(temporaryDirectory, 'out/same.png'))).mtimeMs).toBe(mtimeMs);
  expect(await readWidth(temporaryDirectory, 'out/changed.png')).toBe(60);

  const manifest = JSON.parse(await readFile(join(modelCopy, 'manifest.json'), 'utf8'));
  await writeFile(join(modelCopy, 'manifest.json'), JSON.stringify({ ...manifest, flatRange: 9 }));
  const args = [];
  for (const extraArgs of [
    ['--keep-exif'],
    ['--model', modelCopy],
    ['--scale', '3'],
    ['--overwrite'],
  ]) {
    args.push(...extraArgs);
    expect(await runAndGetStatuses(temporaryDirectory, ...args), extraArgs[0]).toMatchObject({
      'same.png': 'converted',
    });
  }
  expect(await readWidth(temporaryDirectory, 'out/same.png')).toBe(120);
});

test('an output that was edited, or is from another input, is neither replaced nor up to date', async ({
  temporaryDirectory,
}) => {
  await writeSampleImages(temporaryDirectory, 'in/edited.png', 'in/truncated.png');
  await writeFiles(temporaryDirectory, { 'elsewhere/other.png': cropSample(9, 9).toBuffer() });
  await runUpscale(temporaryDirectory, 'in', 'elsewhere', '-o', 'out');
  await writeSampleImages(temporaryDirectory, 'in/other.png');
  await appendFile(join(temporaryDirectory, 'out/edited.png'), 'a note');
  await writeFile(
    join(temporaryDirectory, 'out/truncated.png'),
    (await readFile(join(temporaryDirectory, 'out/truncated.png'))).subarray(0, 400),
  );
  expect(await runAndGetStatuses(temporaryDirectory)).toEqual({
    'edited.png': 'failed',
    'truncated.png': 'failed',
    'other.png': 'failed',
  });
  expect(await readWidth(temporaryDirectory, 'out/other.png')).toBe(18);
});

test('a.jpg keeps its output when a.png is added, and when a.jpg then changes', async ({
  temporaryDirectory,
}) => {
  const readWidths = () =>
    Promise.all(['a.png', 'a.png.png'].map((name) => readWidth(temporaryDirectory, 'out', name)));
  await writeSampleImages(temporaryDirectory, 'in/a.jpg');
  await runAndGetStatuses(temporaryDirectory);
  await writeFiles(temporaryDirectory, { 'in/a.png': cropSample(9, 9).toBuffer() });
  expect(await runAndGetStatuses(temporaryDirectory)).toEqual({
    'a.jpg': 'current',
    'a.png': 'converted',
  });
  expect(await readWidths()).toEqual([80, 18]);
  await writeFiles(temporaryDirectory, { 'in/a.jpg': cropSample(7, 7).jpeg().toBuffer() });
  expect(await runAndGetStatuses(temporaryDirectory, '--update')).toEqual({
    'a.jpg': 'converted',
    'a.png': 'current',
  });
  expect(await readWidths()).toEqual([14, 18]);
});

test('outputs inside an input directory are skipped, unless they are the only inputs', async ({
  temporaryDirectory,
}) => {
  await writeSampleImages(temporaryDirectory, 'in/a.png');
  await runUpscale(temporaryDirectory, 'in', '-o', 'in/large');
  expect(await runAndGetStatuses(temporaryDirectory)).toEqual({ 'a.png': 'converted' });
  expect(await runUpscale(temporaryDirectory, 'in/large', '-o', 'larger')).toMatchObject({
    stdout: 'larger/a.png\n',
  });
});

testOnUnix.for(['SIGINT', 'SIGKILL'])(
  'after %s, a rerun converts the remaining files',
  async (signal, { temporaryDirectory }) => {
    await writeFiles(temporaryDirectory, createInputFiles(12));
    const { child, finished } = startCommand(temporaryDirectory, COMMAND);
    await once(child.stdout, 'readable');
    child.kill(signal);
    await finished;
    const completeNames = (await listFiles(join(temporaryDirectory, 'out'))).filter(
      (name) => !name.startsWith('.'),
    );
    expect(completeNames.length).toBeLessThan(12);
    await writeFile(
      join(temporaryDirectory, `out/.crispen-${child.pid}-stale.partial`),
      'truncated',
    );
    const statuses = Object.entries(await runAndGetStatuses(temporaryDirectory));
    expect(statuses.filter(([, status]) => status === 'current').map(([name]) => name)).toEqual(
      completeNames,
    );
    expect(await listFiles(join(temporaryDirectory, 'out'))).toEqual(
      await listFiles(join(temporaryDirectory, 'in')),
    );
  },
);

testOnUnix(
  'a failed write leaves no file, and a rerun creates it',
  async ({ temporaryDirectory }) => {
    await writeSampleImages(temporaryDirectory, 'in/small.png');
    await writeFiles(temporaryDirectory, { 'in/large.png': sampleBytes });
    const limitedRun = await startCommand(temporaryDirectory, [
      'sh',
      '-c',
      'ulimit -f 40; exec "$@"',
      '-',
      ...COMMAND,
    ]).finished;
    expect(limitedRun.stderr).toContain("can't write out/large.png: file too large");
    expect(await listFiles(join(temporaryDirectory, 'out'))).toEqual(['small.png']);
    expect(await runAndGetStatuses(temporaryDirectory)).toEqual({
      'large.png': 'converted',
      'small.png': 'current',
    });
  },
);

test('two concurrent runs over one directory leave complete outputs', async ({
  temporaryDirectory,
}) => {
  await writeFiles(temporaryDirectory, createInputFiles(8));
  const runs = await Promise.all(
    [[], []].map(() => startCommand(temporaryDirectory, COMMAND).finished),
  );
  expect(runs).toMatchObject([{ status: 0 }, { status: 0 }]);
  expect(await listFiles(join(temporaryDirectory, 'out'))).toHaveLength(8);
  expect(Object.values(await runAndGetStatuses(temporaryDirectory))).toEqual(
    Array(8).fill('current'),
  );
});

testOnUnix(
  '--watch waits for a file to be complete, and never converts its own outputs',
  async ({ temporaryDirectory }) => {
    await writeSampleImages(temporaryDirectory, 'in/old.png', 'in/drafts/excluded.png');
    const { child, finished } = startCommand(temporaryDirectory, [
      ...CRISPEN_COMMAND,
      'upscale',
      '--device',
      'cpu',
      'in',
      '--exclude',
      'drafts',
      '--watch',
    ]);
    const listInputDirectory = () => listFiles(join(temporaryDirectory, 'in'));
    // Once a new file is converted, the watcher has processed every earlier change.
    async function waitForWatcher(stem) {
      await writeSampleImages(temporaryDirectory, `in/${stem}.png`);
      await expect.poll(listInputDirectory).toContain(`${stem}@2x.png`);
    }
    await expect.poll(listInputDirectory).toContain('old@2x.png');
    await mkdir(join(temporaryDirectory, 'in/new'));
    await writeFile(join(temporaryDirectory, 'in/new/slow.png'), sampleBytes.subarray(0, 9000));
    await waitForWatcher('x');
    await appendFile(join(temporaryDirectory, 'in/new/slow.png'), sampleBytes.subarray(9000));
    await expect.poll(listInputDirectory).toContain('new/slow@2x.png');
    await writeFiles(temporaryDirectory, { 'in/old.png': cropSample(9, 9).toBuffer() });
    await expect.poll(() => readWidth(temporaryDirectory, 'in/old@2x.png')).toBe(18);
    await waitForWatcher('y');
    child.kill('SIGINT');
    expect(await finished).toEqual({
      status: 130,
      stdout: ['old', 'x', 'new/slow', 'old', 'y'].map((stem) => `in/${stem}@2x.png\n`).join(''),
      stderr: 'crispen: watching; Ctrl+C stops\ncrispen: interrupted\n',
    });
    expect(await listInputDirectory()).toHaveLength(9);
  },
);
