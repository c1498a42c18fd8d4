import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import { createSharpImage, flattenOnWhite } from '../../electron/codecs/pixels.ts';
import { runCrispen, runUpscale } from '../support/command.ts';
import { test } from '../support/fixtures.ts';
import { cropSample, getMaxDifference, readRaster } from '../support/images.ts';

const jpeg = await cropSample(120, 60).jpeg({ quality: 50 }).toBuffer();
const input = await readRaster(jpeg);

test('--restore keeps the size and runs the model, and --scale 1 alone does not', async ({
  temporaryDirectory,
  bestEngine,
}) => {
  await writeFile(join(temporaryDirectory, 'shot.jpg'), jpeg);
  const outputPath = join(temporaryDirectory, 'shot@1x.png');
  await runUpscale(temporaryDirectory, 'shot.jpg', '--model', 'best', '--scale', '1');
  expect(getMaxDifference(await readRaster(outputPath), input)).toBe(0);

  // The first output has the same name, and must not count as up to date.
  const result = await runUpscale(temporaryDirectory, 'shot.jpg', '--model', 'best', '--restore');
  expect(result).toEqual({ status: 0, stdout: 'shot@1x.png\n', stderr: '' });
  const expected = await bestEngine.upscaleRaster(input, 1, { restore: true });
  expect(getMaxDifference(expected, input)).toBeGreaterThan(10);
  expect(getMaxDifference(await readRaster(outputPath), expected)).toBe(0);
});

test.for([
  [['--scale', '2'], 2],
  [['--width', '120'], 1],
])(
  '%j overrides the default scale of --restore',
  async ([args, scale], { temporaryDirectory, engine }) => {
    await writeFile(join(temporaryDirectory, 'shot.jpg'), jpeg);
    await runUpscale(temporaryDirectory, 'shot.jpg', '--restore', ...args);
    const output = await readRaster(join(temporaryDirectory, `shot@${scale}x.png`));
    expect(
      getMaxDifference(output, await engine.upscaleRaster(input, scale, { restore: true })),
    ).toBe(0);
  },
);

test('--restore applies to every frame of an animation', async ({ temporaryDirectory, engine }) => {
  const frames = [input, await flattenOnWhite(createSharpImage(input).flop())];
  const pngs = await Promise.all(frames.map((frame) => createSharpImage(frame).png().toBuffer()));
  await sharp(pngs, { join: { animated: true } })
    .webp({ lossless: true })
    .toFile(join(temporaryDirectory, 'clip.webp'));
  await runUpscale(temporaryDirectory, 'clip.webp', '--restore');
  for (const [page, frame] of frames.entries()) {
    const output = await flattenOnWhite(sharp(join(temporaryDirectory, 'clip@1x.webp'), { page }));
    const expected = await engine.upscaleRaster(frame, 1, { restore: true });
    expect(getMaxDifference(output, expected)).toBeLessThanOrEqual(1);
  }
});

test('the help says what each model is for, and how long it takes', async ({
  temporaryDirectory,
}) => {
  const { stdout } = await runCrispen(temporaryDirectory, ['upscale', '--help']);
  const described = [...stdout.matchAll(/^ {2}(\w+) +\w.+ \([\d.]+ s\)$/gm)].map(
    ([, name]) => name,
  );
  expect(described).toEqual(['fast', 'quality', 'best', 'examples']);
});
