/** Tests the command's handling of terminals, pipes and signals. */
import { once } from 'node:events';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CRISPEN_COMMAND, listFiles, runUpscale, startCommand } from '../support/command.ts';
import { joinTiffPages, writeFiles, writeSampleImages } from '../support/files.ts';
import { test } from '../support/fixtures.ts';
import { cropSample } from '../support/images.ts';

const testOnLinux = test.runIf(process.platform === 'linux');
const COMMAND = [...CRISPEN_COMMAND, 'upscale', '--device', 'cpu'];

test('a closed stderr does not stop a batch', async ({ temporaryDirectory }) => {
  await writeSampleImages(temporaryDirectory, 'in/a.png', 'in/z.png');
  await writeFiles(temporaryDirectory, { 'in/b.png': '', 'in/c.png': '' });
  const { child, finished } = startCommand(temporaryDirectory, [...COMMAND, 'in', '-o', 'out']);
  finished.catch(() => undefined);
  child.stderr.destroy();
  expect(await once(child, 'exit')).toEqual([1, null]);
  expect(await listFiles(join(temporaryDirectory, 'out'))).toEqual(['a.png', 'z.png']);
});

testOnLinux('a full stdout is an error', async ({ temporaryDirectory }) => {
  await writeSampleImages(temporaryDirectory, 'a.png');
  const shell = ['sh', '-c', 'exec "$@" >/dev/full', '-'];
  expect(
    await startCommand(temporaryDirectory, [...shell, ...COMMAND, 'a.png', '--json']).finished,
  ).toMatchObject({
    status: 1,
    stderr: "crispen: can't write to stdout: no space left on device\n",
  });
});

test.for([
  [['-o', 'x\x1b[31m\ny.bad'], 'x\\x1b[31m\\x0ay.bad\n'],
  [['-\x1b[31m\n.png'], "'-\\x1b[31m\\x0a.png'\n"],
])(
  'the usage error for %j is one printable line',
  async ([args, expected], { temporaryDirectory }) => {
    const { status, stderr } = await runUpscale(temporaryDirectory, 'a.png', ...args);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^crispen: \P{Cc}+\n$/u)]);
    expect(stderr).toContain(expected);
  },
);

testOnLinux(
  'Ctrl+C stops a job of many pages before its end, and leaves no file',
  async ({ temporaryDirectory }) => {
    await writeSampleImages(temporaryDirectory, 'a.png');
    const page = await cropSample(8, 8).tiff({ compression: 'none' }).toBuffer();
    await writeFiles(temporaryDirectory, { 'b.tif': joinTiffPages(Array(20_000).fill(page)) });
    const { child, finished } = startCommand(temporaryDirectory, [...COMMAND, 'a.png', 'b.tif']);
    await once(child.stdout, 'readable');
    child.kill('SIGINT');
    await finished;
    expect([130, 'SIGINT']).toContain(child.exitCode ?? child.signalCode);
    expect(await listFiles(temporaryDirectory)).toEqual(['a.png', 'a@2x.png', 'b.tif']);
  },
);
