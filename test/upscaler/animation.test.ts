import * as fc from 'fast-check';
import sharp from 'sharp';
import { expect } from 'vitest';
import { openImage } from '../../electron/codecs/open-image.ts';
import { createSharpImage } from '../../electron/codecs/pixels.ts';
import { cropRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { computeFrameDelays } from '../../electron/upscaler/frame-timing.ts';
import { renderImage } from '../../electron/upscaler/render.ts';
import { test } from '../support/fixtures.ts';
import {
  createRaster,
  cropSample,
  getMaxDifference,
  getPixel,
  readRaster,
} from '../support/images.ts';

const sumValues = (values) => values.reduce((sum, value = 0) => sum + value, 0);
const SCALE_2 = { by: 'scale', value: 2 };

async function createAnimation(rasters, format, options) {
  const stills = await Promise.all(
    rasters.map((raster) => createSharpImage(raster).png().toBuffer()),
  );
  return sharp(stills, { join: { animated: true } })
    .toFormat(format, options)
    .toBuffer();
}

test('any delays keep their total, and none is short enough for a browser to ignore', async () => {
  const delays = fc.array(fc.double({ min: 0, max: 120, noNaN: true }), {
    minLength: 2,
    maxLength: 80,
  });
  const checkDelays = (delaysMs, format) => {
    const output = computeFrameDelays(delaysMs, format);
    const expectedMs = sumValues(delaysMs.map((delay) => (delay <= 10 ? 100 : delay)));
    expect(Math.abs(sumValues(output) - expectedMs)).toBeLessThanOrEqual(15);
    expect(Math.min(...output.filter(Boolean))).toBeGreaterThan(10);
    expect(output[0]).toBeDefined();
  };
  await fc.assert(fc.property(delays, fc.constantFrom('gif', 'webp'), checkDelays), { seed: 1 });
});

test('a second at 60 frames a second lasts a second as a GIF', async ({ fastEngine }) => {
  const rasters = Array.from({ length: 60 }, (_, i) => createRaster(4, 4, () => [4 * i, 0, 0]));
  const delay = rasters.map((_, i) => (i % 3 ? 17 : 16));
  const input = await openImage(await createAnimation(rasters, 'webp', { delay, lossless: true }));
  const output = await sharp(
    await renderImage(fastEngine, input, { size: SCALE_2, format: 'gif' }),
  ).metadata();
  expect(Math.min(...output.delay)).toBe(20);
  expect(Math.abs(sumValues(output.delay) - 1000)).toBeLessThanOrEqual(10);
});

test.for(['gif', 'webp', 'png'])(
  'when two opposite corners change, a %s keeps the other pixels and stays small',
  async (format, { fastEngine }) => {
    const background = await readRaster(
      await cropSample(300, 160).png({ colours: 200 }).toBuffer(),
    );
    const rasters = Array.from({ length: 10 }, (_, i) =>
      createRaster(300, 160, (x, y) =>
        x + y < 8 || x + y > 450 ? [25 * i, 0, 200] : getPixel(background, x, y).slice(0, 3),
      ),
    );
    const input = await createAnimation(rasters, 'webp', { lossless: true });
    const [output, still] = await Promise.all(
      [input, await createSharpImage(rasters[0]).png().toBuffer()].map(async (file) =>
        renderImage(fastEngine, await openImage(file), { size: SCALE_2, format }),
      ),
    );
    expect(output.length).toBeLessThan(1.6 * still.length);
    const frames = await Array.fromAsync((await openImage(output)).animation.decodeFrames({}));
    const cropMiddle = (frame) =>
      cropRaster(toRasterRegion(frame), { x: 60, y: 0, width: 480, height: 320 });
    expect(
      frames.map((frame) => getMaxDifference(cropMiddle(frame), cropMiddle(frames[0]))),
    ).toEqual(Array(10).fill(0));
    expect(getPixel(frames[9], 0, 0)[0]).toBeGreaterThan(215);
  },
);

test.for(['gif', 'webp'])(
  "a %s's frames, composited in one pass, equal sharp's",
  async (format) => {
    const rasters = [0, 1, 2, 3].map((i) =>
      createRaster(20, 12, (x, y) =>
        Math.abs(x - 5 * i) < 3 && y > i ? [60 * i, 200, 0, 255] : [0, 0, 0, x > 15 ? 255 : 0],
      ),
    );
    const file = await createAnimation(rasters, format, { lossless: true });
    const frames = await Array.fromAsync((await openImage(file)).animation.decodeFrames({}));
    const flattenToBytes = (image) => image.flatten({ background: 'grey' }).raw().toBuffer();
    expect(frames).toHaveLength(4);
    for (const [page, frame] of frames.entries()) {
      expect(await flattenToBytes(createSharpImage(frame))).toEqual(
        await flattenToBytes(sharp(file, { page })),
      );
    }
  },
);
