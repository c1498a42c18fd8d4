import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { createSharpImage } from '../../electron/codecs/pixels.ts';
import { loadModel } from '../../electron/engine/models/load-model.ts';
import { getPackagePath } from '../../electron/platform/package-root.ts';
import { scaleSize } from '../../electron/shared/scale-mapping.ts';
import { resampleRaster } from '../../models/corpus/resample.ts';
import { renderTextPage } from '../benchmarks/inputs.ts';
import { runCrispen, runUpscale } from '../support/command.ts';
import { writeFiles, writeSampleImages } from '../support/files.ts';
import { test } from '../support/fixtures.ts';
import { createRaster, readRaster } from '../support/images.ts';
import { computeRgbPsnr } from '../support/metrics.ts';

/** A dictionary in the released format, which every later release must load without loss. */
const FORMAT_1_PATH = getPackagePath('test', 'cli', 'format-1.dictionary');
const encodePng = (raster) => createSharpImage(raster).png().toBuffer();
const runLearn = (temporaryDirectory, ...args) =>
  runCrispen(temporaryDirectory, ['learn', 'shots', ...args]);

test.for([2, 4])(
  "at ×%i, a dictionary of one program's text outperforms the shipped one on its other text",
  { tags: ['slow'] },
  async (scale, { temporaryDirectory }) => {
    const [trainingImage, groundTruth] = await Promise.all(
      [1, 2].map((seed) => renderTextPage(600, 320, seed)),
    );
    const lowImage = resampleRaster(groundTruth, scaleSize(groundTruth, 1 / scale), 'bicubic');
    await writeFiles(temporaryDirectory, {
      'shots/a.png': encodePng(trainingImage),
      'small.png': encodePng(lowImage),
    });
    const result = await runLearn(
      temporaryDirectory,
      '-o',
      'custom',
      '--scale',
      `${scale}`,
      '--pairs',
      '40000',
    );
    expect(result).toMatchObject({
      status: 0,
      stdout: 'custom\n',
      stderr: expect.stringContaining('images: 1, pairs: 40000'),
    });
    const measurePsnr = async (model) => {
      await runUpscale(
        temporaryDirectory,
        'small.png',
        '--scale',
        `${scale}`,
        '--model',
        model,
        '-o',
        `${model}.png`,
      );
      return computeRgbPsnr(
        await readRaster(join(temporaryDirectory, `${model}.png`)),
        groundTruth,
      );
    };
    expect(await measurePsnr('custom')).toBeGreaterThan((await measurePsnr('examples')) + 0.5);
  },
);

test("learning is repeatable, supports the paper's settings, and continues after an invalid file", async ({
  temporaryDirectory,
}) => {
  await writeSampleImages(temporaryDirectory, 'shots/a.png');
  await writeFiles(temporaryDirectory, { 'shots/invalid.png': 'text' });
  expect(await runLearn(temporaryDirectory, '-o', 'one', '--paper')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('invalid.png: not an image'),
  });
  await runLearn(temporaryDirectory, '-o', 'two', '--paper');
  expect(await readFile(join(temporaryDirectory, 'one'))).toEqual(
    await readFile(join(temporaryDirectory, 'two')),
  );
  expect((await loadModel(join(temporaryDirectory, 'one'))).dictionary.isPaper).toBe(true);
  expect(await runUpscale(temporaryDirectory, 'shots/a.png', '--model', 'one')).toMatchObject({
    status: 0,
  });
});

test('an existing file needs --overwrite, an image is never replaced, and flat images are rejected', async ({
  temporaryDirectory,
}) => {
  await writeFiles(temporaryDirectory, {
    'shots/a.png': encodePng(createRaster(9, 9, () => [1, 2, 3])),
    custom: 'user data',
  });
  for (const [args, cause] of [
    [['-o', 'custom'], 'exists already'],
    [['-o', 'shots/a.png', '--overwrite'], 'is an image'],
    [['-o', 'custom', '--overwrite'], 'no images with any detail'],
  ]) {
    expect(await runLearn(temporaryDirectory, ...args)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(cause),
    });
  }
  expect(await readFile(join(temporaryDirectory, 'custom'), 'utf8')).toBe('user data');
});

test('a format 1 dictionary loads without loss', async () => {
  const { sizes, low, high, isPaper } = (await loadModel(FORMAT_1_PATH)).dictionary;
  const sumValues = (values) => values.reduce((total, value) => total + value, 0);
  expect([isPaper, sizes.length, sumValues(sizes), sumValues(low), sumValues(high)]).toEqual([
    false,
    39,
    40,
    307,
    -77,
  ]);
});

test.for([
  ['truncated', (bytes) => bytes.subarray(0, -9), 'is damaged'],
  ['changed', (bytes) => bytes.map((byte, i) => (i === 200 ? ~byte : byte)), 'is damaged'],
  ['from a later release', (bytes) => bytes.map((byte, i) => (i === 19 ? 2 : byte)), 'in format 2'],
  ['another kind of file', () => 'hello', 'a dictionary that `crispen learn` made'],
])(
  'a dictionary that is %s is rejected',
  async ([, modifyBytes, cause], { temporaryDirectory }) => {
    await writeSampleImages(temporaryDirectory, 'a.png');
    await writeFile(join(temporaryDirectory, 'custom'), modifyBytes(await readFile(FORMAT_1_PATH)));
    expect(await runUpscale(temporaryDirectory, 'a.png', '--model', 'custom')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(cause),
    });
  },
);
