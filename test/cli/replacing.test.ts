/** Tests which existing files a run replaces, and how it reports skipped entries. */
import { chmod, readFile, rename, rm, stat, symlink, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CRISPEN_COMMAND, listFiles, runUpscale, startCommand } from '../support/command.ts';
import { writeFiles, writeSampleImages } from '../support/files.ts';
import { test } from '../support/fixtures.ts';
import { cropSample, readRaster } from '../support/images.ts';

const testOnUnix = test.skipIf(process.platform === 'win32');
const createSquare = (side) => cropSample(side, side).toBuffer();
const readWidth = async (...path) => (await readRaster(await readFile(join(...path)))).width;

test('an output has the same bytes in any directory, and needs --update once its input changes', async ({
  temporaryDirectory,
}) => {
  await writeSampleImages(temporaryDirectory, 'x/a.png', 'y/a.png');
  await runUpscale(temporaryDirectory, 'x', 'y');
  expect(await readFile(join(temporaryDirectory, 'x/a@2x.png'))).toEqual(
    await readFile(join(temporaryDirectory, 'y/a@2x.png')),
  );

  await rename(join(temporaryDirectory, 'x'), join(temporaryDirectory, 'z'));
  await writeFiles(temporaryDirectory, { 'z/a.png': createSquare(9) });
  expect(await runUpscale(temporaryDirectory, 'z/a.png')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(
      /a@2x\.png was made from different content; --update replaces it/,
    ),
  });
  expect(await readWidth(temporaryDirectory, 'z/a@2x.png')).toBe(80);
  expect(await runUpscale(temporaryDirectory, 'z/a.png', '--update')).toMatchObject({ status: 0 });
  expect(await readWidth(temporaryDirectory, 'z/a@2x.png')).toBe(18);
});

test('an output stays with its input when another directory has the same name', async ({
  temporaryDirectory,
}) => {
  await writeFiles(temporaryDirectory, { 'A/s.png': createSquare(9), 'B/s.png': createSquare(7) });
  await runUpscale(temporaryDirectory, 'A', '-o', 'o');
  const { status, stderr } = await runUpscale(temporaryDirectory, 'B', 'A', '-o', 'o', '--update');
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/B.s\.png: .+ is already the output for A/),
  ]);
  expect(await readWidth(temporaryDirectory, 'o/s.png')).toBe(18);
});

test("Crispen's outputs are skipped without their input, and when a wildcard names them", async ({
  temporaryDirectory,
}) => {
  await writeSampleImages(temporaryDirectory, 'a.png');
  await runUpscale(temporaryDirectory, 'a.png');
  await runUpscale(temporaryDirectory, 'a.png', '--name', '{name} large');
  const names = await listFiles(temporaryDirectory);
  expect(await runUpscale(temporaryDirectory, ...names)).toMatchObject({
    status: 0,
    stdout: 'a@2x.png\n',
  });
  await rm(join(temporaryDirectory, 'a.png'));
  expect(await runUpscale(temporaryDirectory, '.', '--name', '{name} large')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('skipped a large.png: it is an output of Crispen'),
  });
  expect(await listFiles(temporaryDirectory)).toEqual(['a large.png', 'a@2x.png']);
});

testOnUnix('each skipped entry is reported with its reason', async ({ temporaryDirectory }) => {
  await writeSampleImages(
    temporaryDirectory,
    'in/a.png',
    'in/.hidden.png',
    'in/old~/y.png',
    'in/.DS_Store',
  );
  await writeFiles(temporaryDirectory, { 'in/logo.svg': '<svg/>' });
  await symlink('old~', join(temporaryDirectory, 'in/link'));
  const { status, stderr } = await runUpscale(temporaryDirectory, 'in', '-o', 'out');
  expect([status, ...stderr.trimEnd().split('\n')]).toEqual([
    0,
    'crispen: skipped in/.hidden.png: it is hidden',
    'crispen: skipped in/link: it is a link to a directory',
    expect.stringContaining('skipped in/logo.svg: not an image'),
    'crispen: skipped in/old~: it is a backup',
  ]);
});

testOnUnix(
  'a replaced output keeps its mode, and --keep-mtime copies the time',
  async ({ temporaryDirectory }) => {
    await writeSampleImages(temporaryDirectory, 'a.png', 'a@2x.png');
    await chmod(join(temporaryDirectory, 'a@2x.png'), 0o666);
    await utimes(join(temporaryDirectory, 'a.png'), 1e9, 1e9);
    await runUpscale(temporaryDirectory, 'a.png', '--overwrite', '--keep-mtime');
    const { mode, mtimeMs } = await stat(join(temporaryDirectory, 'a@2x.png'));
    expect([mode & 0o777, mtimeMs, await readWidth(temporaryDirectory, 'a@2x.png')]).toEqual([
      0o666, 1e12, 80,
    ]);
  },
);

test.runIf(process.platform === 'linux')(
  'long names are truncated to unique names, and a Latin-1 name gives a specific error',
  async ({ temporaryDirectory }) => {
    await writeSampleImages(
      temporaryDirectory,
      ...['一', '二'].map((last) => `${'画'.repeat(82)}${last}x.png`),
    );
    await writeFile(
      Buffer.from(join(temporaryDirectory, 'caf\xe9.png'), 'latin1'),
      await createSquare(9),
    );
    const { stdout, stderr } = await runUpscale(temporaryDirectory, '.');
    expect(stderr).toContain('its name is not valid UTF-8');
    const names = stdout.trimEnd().split('\n');
    expect(new Set(names).size).toBe(2);
    for (const name of names) expect(name).toMatch(/^画{80}-[0-9a-f]{6}@2x\.png$/);
  },
);

testOnUnix(
  '--watch follows an input that is a link to a directory',
  async ({ temporaryDirectory }) => {
    await writeSampleImages(temporaryDirectory, 'real/old.png');
    await symlink('real', join(temporaryDirectory, 'link'));
    const { child, finished } = startCommand(temporaryDirectory, [
      ...CRISPEN_COMMAND,
      ...'upscale --device cpu link -o o --watch'.split(' '),
    ]);
    const listAllFiles = () => listFiles(temporaryDirectory);
    await expect.poll(listAllFiles).toContain('o/old.png');
    await writeSampleImages(temporaryDirectory, 'real/new.png');
    await expect.poll(listAllFiles).toContain('o/new.png');
    child.kill('SIGINT');
    await finished;
  },
);
