import { readFile } from 'node:fs/promises';
import * as fc from 'fast-check';
import sharp from 'sharp';
import { expect } from 'vitest';
import { parseChunks } from '../../electron/codecs/containers/png.ts';
import { encodeImage } from '../../electron/codecs/encode.ts';
import { openImage } from '../../electron/codecs/open-image.ts';
import { Random } from '../../models/corpus/random.ts';
import { createRecording } from '../support/files.ts';
import { test } from '../support/fixtures.ts';
import {
  createRaster,
  cropSample,
  getMaxDifference,
  getPixel,
  readRaster,
  SAMPLE_PATH,
} from '../support/images.ts';
import { computeRgbPsnr } from '../support/metrics.ts';

const encodeOptimized = (raster, format = 'png') => encodeImage({ raster, optimize: true }, format);
const isPalette = async (file) => (await sharp(file).metadata()).isPalette;

test('a screenshot needs under 45% of its bytes, at 42 dB, with one colour for each of its own', async ({
  fastUpscaler,
}) => {
  const input = await readFile(SAMPLE_PATH);
  const defaultFile = await fastUpscaler.upscaleBytes(input);
  const file = await fastUpscaler.upscaleBytes(input, { optimize: true });
  const [expected, actual] = await Promise.all([readRaster(defaultFile), readRaster(file)]);
  expect(file.length / defaultFile.length).toBeLessThan(0.45);
  expect(computeRgbPsnr(actual, expected)).toBeGreaterThanOrEqual(42);
  // Dithering would map one colour to several.
  const [expectedBytes, actualBytes] = [expected, actual].map(({ data }) => Buffer.from(data));
  const mapping = new Map();
  let ditheredCount = 0;
  for (let offset = 0; offset < expectedBytes.length; offset += 3) {
    const [from, to] = [expectedBytes.readUIntBE(offset, 3), actualBytes.readUIntBE(offset, 3)];
    if ((mapping.get(from) ?? to) !== to) ditheredCount++;
    mapping.set(from, to);
  }
  expect(ditheredCount).toBe(0);
});

test('flat areas, and full and zero alpha, stay exact beside detail of any kind', async () => {
  let paletteCount = 0;
  async function checkImage(seed, noiseRange, offset, hasAlpha) {
    const random = new Random('optimize', seed);
    const getNoise = () => 255 - random.nextInteger(0, noiseRange);
    // Stripes of 15 pixels, whose colours differ by 1, above noise.
    const raster = createRaster(128, 64, (x, y) => {
      const stripe = Math.floor((x + offset) / 15);
      const alpha = y < 32 ? [255, 0, 128][stripe % 3] : random.pickItem([0, 1, 254, 255]);
      const colour = y < 32 ? [255, 255, 255 - stripe] : [getNoise(), getNoise(), getNoise()];
      return hasAlpha ? [...colour, alpha] : colour;
    });
    const file = await encodeOptimized(raster);
    const actual = await readRaster(file);
    if (await isPalette(file)) paletteCount++;
    else expect(getMaxDifference(actual, raster)).toBe(0);
    expect(computeRgbPsnr(actual, raster)).toBeGreaterThanOrEqual(42);
    for (let x = 15; x < 113; x++) expect(getPixel(actual, x, 9)).toEqual(getPixel(raster, x, 9));
    const getAlphaKinds = ({ data }) =>
      data.map((alpha, i) => (i % 4 < 3 ? 0 : alpha === 255 ? 2 : Math.sign(alpha))).join();
    if (hasAlpha) expect(getAlphaKinds(actual)).toBe(getAlphaKinds(raster));
  }
  await fc.assert(
    fc.property(fc.nat(), fc.constantFrom(2, 12, 24, 255), fc.nat(14), fc.boolean(), checkImage),
    { seed: 1, numRuns: 16 },
  );
  expect(paletteCount).toBeGreaterThan(4);
  expect(paletteCount).toBeLessThan(16);
});

test.for([
  ['one pixel', createRaster(1, 1, () => [1, 2, 3, 4])],
  ['256 colours', createRaster(64, 64, (x, y) => [(x * 37 + y * y) % 256, 0, 9])],
  ['257 flat areas', createRaster(8 * 257, 8, (x) => [(x >> 3) % 256, x >> 11, 0])],
  ['16 bits', createRaster(32, 32, (x, y) => [x * 2001, y * 3, 7], Uint16Array)],
])('an image of %s stays lossless', async ([, raster]) => {
  const actual = await readRaster(
    await encodeOptimized(raster),
    raster.data instanceof Uint16Array,
  );
  expect(getMaxDifference(actual, raster)).toBe(0);
});

test('a palette PNG keeps the profile, the density and EXIF', async ({ fastUpscaler }) => {
  const input = await cropSample(120, 60)
    .withIccProfile('p3')
    .withExif({ IFD0: { Artist: 'A' } })
    .withDensity(96)
    .toBuffer();
  const file = Buffer.from(
    await fastUpscaler.upscaleBytes(input, { optimize: true, keepExif: true }),
  );
  const { icc } = await sharp(input).metadata();
  expect(await sharp(file).metadata()).toMatchObject({ isPalette: true, density: 192, icc });
  expect(
    parseChunks(file, true)
      .map(({ type }) => type)
      .join(),
  ).toMatch(/iCCP.*PLTE,IDAT,IEND$/);
  expect((await sharp(file).metadata()).exif.includes('A\0')).toBe(true);
});

test('every other format gets smaller or stays, and looks the same', async ({ fastUpscaler }) => {
  const raster = await fastUpscaler.upscaleRaster(
    await readRaster(await cropSample(96, 48).toBuffer()),
  );
  for (const format of ['jpeg', 'webp', 'avif', 'tiff', 'gif']) {
    const defaultFile = await encodeImage({ raster }, format);
    const file = await encodeOptimized(raster, format);
    const isSmaller = ['jpeg', 'webp', 'avif'].includes(format);
    expect(file.length, format).toBeLessThanOrEqual(defaultFile.length - Number(isSmaller));
    const psnr = computeRgbPsnr(await readRaster(file), await readRaster(defaultFile));
    expect(psnr, format).toBeGreaterThanOrEqual(42);
  }
});

test.for(['png', 'webp'])('an animated %s keeps every pixel', async (format, { fastUpscaler }) => {
  const input = await createRecording('gif');
  const files = await Promise.all(
    [false, true].map((optimize) => fastUpscaler.upscaleBytes(input, { format, optimize })),
  );
  const [expected, actual] = await Array.fromAsync(files, async (file) =>
    Array.fromAsync((await openImage(file)).animation.decodeFrames({})),
  );
  expect(files[1].length).toBeLessThanOrEqual(files[0].length);
  expect(actual.map((frame, i) => getMaxDifference(frame, expected[i]))).toEqual([0, 0, 0, 0, 0]);
});
