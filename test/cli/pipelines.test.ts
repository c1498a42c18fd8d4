/** The command in scripts: previews, pipes and the recipe of docs/ci.md. */
import { chmod, cp, readdir, readFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { spawn } from 'node:child_process';
import { expect } from 'vitest';
import { getPackagePath } from '../../electron/platform/package-root.ts';
import { CRISPEN_COMMAND, listFiles, runUpscale, startCommand } from '../support/command.ts';
import { writeFiles, writeSampleImages } from '../support/files.ts';
import { test } from '../support/fixtures.ts';
import { cropSample, readRaster } from '../support/images.ts';

const COMMAND = [...CRISPEN_COMMAND, 'upscale', '--device', 'cpu', '--model', 'fast'];
const SHELL_COMMAND = COMMAND.map((arg) => `'${arg}'`).join(' ');

test.skipIf(process.platform === 'win32')(
  'the documented recipe works in a fresh checkout',
  async ({ temporaryDirectory }) => {
    const page = await readFile(getPackagePath('docs', 'ci.md'), 'utf8');
    const [script, build, check, generator] = page
      .matchAll(/```\w+\n(.*?)```/gs)
      .map(([, code]) => code);
    await writeSampleImages(
      join(temporaryDirectory, 'site/docs/images'),
      'a b.jpg',
      'icon@2x.png',
      'drafts/c.png',
    );
    await writeFiles(temporaryDirectory, {
      'site/upscale.sh': script,
      'site/srcset.mjs': generator,
      'bin/crispen': `#!/bin/sh\nshift; exec ${SHELL_COMMAND} "$@"`,
    });
    await chmod(join(temporaryDirectory, 'bin/crispen'), 0o755);
    const env = { PATH: join(temporaryDirectory, 'bin') + delimiter + process.env.PATH };
    const runShell = (directory, code) =>
      startCommand(join(temporaryDirectory, directory), ['sh', '-ec', code], env).finished;

    expect(await runShell('site', `${build}'${process.execPath}' srcset.mjs`)).toEqual({
      status: 0,
      stdout:
        '<img src="images/a%20b.jpg" srcset="large/a%20b%402x.jpg 2x, large/a%20b%403x.jpg 3x" width="40" height="20">\n',
      stderr: 'crispen: skipped docs/images/icon@2x.png: it is high-density already (@2x)\n',
    });
    await cp(join(temporaryDirectory, 'site'), join(temporaryDirectory, 'checkout'), {
      recursive: true,
    });
    expect(await runShell('checkout', check)).toMatchObject({ status: 0, stdout: '' });

    await writeFiles(join(temporaryDirectory, 'checkout/docs/images'), {
      'a b.jpg': cropSample(9, 9).jpeg().toBuffer(),
      'new.png': cropSample(9, 9).toBuffer(),
    });
    expect(await runShell('checkout', check)).toEqual({
      status: 1,
      stdout: expect.stringMatching(
        /^(stale +docs.images.a b\.jpg -> .+\n){2}(missing .+new@.x\.png .+\n){2}$/,
      ),
      stderr: expect.stringContaining('crispen: 2 missing, 2 stale, 0 up to date\n'),
    });
    expect(await listFiles(join(temporaryDirectory, 'checkout/docs/large'))).toHaveLength(2);
  },
);

test('--dry-run prints the plan, and creates not even a cache', async ({ temporaryDirectory }) => {
  await writeSampleImages(temporaryDirectory, 'in/a.png', 'in/b.jpg');
  const command = [
    ...CRISPEN_COMMAND,
    'upscale',
    'in',
    '-o',
    'out',
    '--exclude',
    '*.jpg',
    '--quality',
    '80',
  ];
  expect(await startCommand(temporaryDirectory, [...command, '--dry-run']).finished).toEqual({
    status: 0,
    stdout: expect.stringMatching(/^missing in.a\.png -> out.a\.png \(80×40, from [\d.]+ k?B\)\n$/),
    stderr: expect.stringMatching(
      /no effect on PNG.*\n.*b\.jpg: it is excluded by \*\.jpg\n.*1 missing/,
    ),
  });
  expect(await readdir(temporaryDirectory)).toEqual(['in']);
});

test('a batch ends with its byte counts, and succeeds if its filters leave nothing', async ({
  temporaryDirectory,
}) => {
  await writeSampleImages(temporaryDirectory, 'in/a.png', 'in/b.png');
  const [filtered, converted] = await Promise.all([
    runUpscale(temporaryDirectory, 'in', '--exclude', 'a.*', '--max-input-width', '39'),
    runUpscale(temporaryDirectory, 'in', '-o', 'out'),
  ]);
  expect(filtered).toMatchObject({
    status: 0,
    stdout: '',
    stderr: expect.stringContaining('40 pixels wide'),
  });
  expect(converted.stderr).toMatch(/^crispen: 2 converted, [\d.]+ k?B → [\d.]+ kB\n$/);
});

test('a pipe gives the bytes of the library', async ({ fastUpscaler }) => {
  const input = await cropSample(40, 20).jpeg().toBuffer();
  const child = spawn(COMMAND[0], [
    ...COMMAND.slice(1),
    '-',
    '-o',
    '-',
    '--format',
    'same',
    '--quality',
    '70',
  ]);
  child.stdin.end(input);
  expect(await buffer(child.stdout)).toEqual(
    Buffer.from(await fastUpscaler.upscaleBytes(input, { format: 'jpeg', quality: 70 })),
  );
});

test.runIf(process.platform === 'linux')(
  'either end of a pipe may be a file, but neither a terminal nor the input',
  async ({ temporaryDirectory }) => {
    await writeSampleImages(temporaryDirectory, 'a.png');
    const runShell = (code) => startCommand(temporaryDirectory, ['sh', '-c', code]).finished;
    const results = await Promise.all([
      runShell(`${SHELL_COMMAND} a.png -o - | ${SHELL_COMMAND} - -o b.webp`),
      runShell(`${SHELL_COMMAND} - -o a.png --overwrite < a.png`),
      runShell(`echo text | ${SHELL_COMMAND} -`),
      startCommand(temporaryDirectory, [
        'script',
        '-qec',
        `${SHELL_COMMAND} a.png -o -`,
        '/dev/null',
      ]).finished,
    ]);
    expect(results).toMatchObject([
      { status: 0, stdout: 'b.webp\n', stderr: '' },
      { status: 1, stderr: expect.stringContaining('never overwritten') },
      { status: 1, stdout: '', stderr: expect.stringMatching(/^crispen: stdin: not an image/) },
      { status: 2, stdout: expect.stringMatching(/^crispen: stdout is a terminal.*\s+$/) },
    ]);
    expect((await readRaster(join(temporaryDirectory, 'b.webp'))).width).toBe(160);
  },
);
