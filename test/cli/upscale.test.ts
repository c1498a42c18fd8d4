import { once } from 'node:events';
import { copyFile, link, readFile, stat, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import { CRISPEN_COMMAND, listFiles, runUpscale, startCommand } from '../support/command.ts';
import { writeSampleImages } from '../support/files.ts';
import { test } from '../support/fixtures.ts';
import { getMaxDifference, readRaster, SAMPLE_PATH } from '../support/images.ts';

test("the default output is beside the input, and equals the engine's raster at ×2", async ({
  temporaryDirectory,
  engine,
}) => {
  await writeSampleImages(temporaryDirectory, 'shot.png');
  const inputBytes = await readFile(join(temporaryDirectory, 'shot.png'));
  const result = await runUpscale(temporaryDirectory, 'shot.png');
  expect(result).toEqual({ status: 0, stdout: 'shot@2x.png\n', stderr: '' });
  const expected = await engine.upscaleRaster(await readRaster(inputBytes), 2);
  expect(
    getMaxDifference(await readRaster(join(temporaryDirectory, 'shot@2x.png')), expected),
  ).toBe(0);
  expect(await readFile(join(temporaryDirectory, 'shot.png'))).toEqual(inputBytes);
});

test.for([
  [['--scale', '3.3'], 'shot@3.3x.png', { format: 'png', width: 132, height: 66 }],
  [['-o', 'big.JPG'], 'big.JPG', { format: 'jpeg', width: 80 }],
  [['--format', 'jpeg'], 'shot@2x.jpg', { format: 'jpeg' }],
  [['--width', '100'], 'shot@2.5x.png', { width: 100, height: 50 }],
  [['--height', '27'], 'shot@1.35x.png', { width: 54, height: 27 }],
  [['--fit', '400x60'], 'shot@3x.png', { width: 120, height: 60 }],
  [['--fit', '90X600'], 'shot@2.25x.png', { width: 90, height: 45 }],
  [['--name', '{model} {name}-{width}x{height}'], 'quality shot-80x40.png', { width: 80 }],
  [['--name', '{name}_{scale}.{ext}', '--format', 'webp'], 'shot_2.webp', { format: 'webp' }],
  [['-o', 'new/directory'], 'new/directory/shot.png', { format: 'png' }],
])('%j writes %s', async ([args, name, header], { temporaryDirectory }) => {
  await writeSampleImages(temporaryDirectory, 'shot.jpg');
  expect(await runUpscale(temporaryDirectory, 'shot.jpg', ...args)).toMatchObject({ status: 0 });
  expect(await sharp(join(temporaryDirectory, name)).metadata()).toMatchObject(header);
});

test('a directory is mirrored, and no output replaces another', async ({ temporaryDirectory }) => {
  await writeSampleImages(
    temporaryDirectory,
    'in/a.png',
    'in/a.jpg',
    'in/深い 層/b.JPEG',
    'in/.hidden.png',
  );
  await writeFile(join(temporaryDirectory, 'in/notes.txt'), 'not an image');
  expect(await runUpscale(temporaryDirectory, 'in', '-o', 'out')).toMatchObject({ status: 0 });
  expect(await listFiles(join(temporaryDirectory, 'out'))).toEqual([
    'a.jpg.png',
    'a.png',
    '深い 層/b.png',
  ]);
});

test.for([[[]], [['-o', 'in/large']], [['--name', '{name} big']], [['--format', 'gif']]])(
  'a second run with %j leaves the outputs of the first unchanged',
  async ([args], { temporaryDirectory }) => {
    async function readFileStates() {
      return Array.fromAsync(await listFiles(temporaryDirectory), async (name) => {
        const path = join(temporaryDirectory, name);
        return { name, content: await readFile(path, 'hex'), mtimeMs: (await stat(path)).mtimeMs };
      });
    }
    await writeSampleImages(temporaryDirectory, 'in/a.png', 'in/icon@2x.png');
    await runUpscale(temporaryDirectory, 'in', ...args);
    const firstStates = await readFileStates();
    expect(firstStates).toHaveLength(4);
    expect(await runUpscale(temporaryDirectory, 'in', ...args)).toMatchObject({
      status: 0,
      stderr: 'crispen: 2 of 2 up to date already\n',
    });
    expect(await readFileStates()).toEqual(firstStates);
  },
);

test('an existing file is replaced only with --overwrite', async ({ temporaryDirectory }) => {
  await writeSampleImages(temporaryDirectory, 'shot.png');
  await writeFile(join(temporaryDirectory, 'shot@2x.png'), 'user data');
  expect(await runUpscale(temporaryDirectory, 'shot.png')).toMatchObject({
    status: 1,
    stderr: 'crispen: shot.png: shot@2x.png exists already; --overwrite replaces it\n',
  });
  expect(await readFile(join(temporaryDirectory, 'shot@2x.png'), 'utf8')).toBe('user data');
  expect(await runUpscale(temporaryDirectory, 'shot.png', '--overwrite')).toMatchObject({
    status: 0,
  });
  expect((await readRaster(join(temporaryDirectory, 'shot@2x.png'))).width).toBe(80);
});

test.for(['shot.png', '.', 'soft.png', 'hard.png'])(
  'an input is never overwritten through %s',
  async (output, { temporaryDirectory }) => {
    await writeSampleImages(temporaryDirectory, 'shot.png');
    await symlink('shot.png', join(temporaryDirectory, 'soft.png'));
    await link(join(temporaryDirectory, 'shot.png'), join(temporaryDirectory, 'hard.png'));
    const { status, stderr } = await runUpscale(
      temporaryDirectory,
      'shot.png',
      '-o',
      output,
      '--overwrite',
    );
    expect([status, stderr]).toEqual([1, expect.stringContaining('never overwritten')]);
    expect((await readRaster(join(temporaryDirectory, 'shot.png'))).width).toBe(40);
  },
);

test('one invalid file does not stop the batch', async ({ temporaryDirectory }) => {
  await writeSampleImages(temporaryDirectory, 'in/a.png', 'in/c.png');
  await writeFile(join(temporaryDirectory, 'in/b.png'), '');
  expect(await runUpscale(temporaryDirectory, 'in', '-o', 'out')).toMatchObject({ status: 1 });
  expect(await listFiles(join(temporaryDirectory, 'out'))).toEqual(['a.png', 'c.png']);
});

test.runIf(process.platform === 'linux')(
  'a terminal gets a progress bar',
  async ({ temporaryDirectory }) => {
    await writeSampleImages(temporaryDirectory, 'a.png', 'b.png');
    const command = `"$NODE" "$CRISPEN" upscale --device cpu a.png b.png`;
    const env = { NODE: CRISPEN_COMMAND[0], CRISPEN: CRISPEN_COMMAND[1] };
    const { stdout } = await startCommand(
      temporaryDirectory,
      ['script', '-qec', command, '/dev/null'],
      env,
    ).finished;
    expect(stdout).toMatch(/░+ 0% {2}file 1 of 2.*█+ 100% {2}file 2 of 2/s);
  },
);

test.skipIf(process.platform === 'win32')(
  'Ctrl+C leaves only complete files',
  async ({ temporaryDirectory }) => {
    await writeSampleImages(temporaryDirectory, 'a.png');
    await copyFile(SAMPLE_PATH, join(temporaryDirectory, 'b.png'));
    const args = ['upscale', '--device', 'cpu', '--scale', '24', 'a.png', 'b.png'];
    const { child, finished } = startCommand(temporaryDirectory, [...CRISPEN_COMMAND, ...args]);
    await once(child.stdout, 'readable');
    child.kill('SIGINT');
    expect(await finished).toMatchObject({ status: 130, stderr: 'crispen: interrupted\n' });
    expect(await listFiles(temporaryDirectory)).toEqual(['a.png', 'a@24x.png', 'b.png']);
  },
);
