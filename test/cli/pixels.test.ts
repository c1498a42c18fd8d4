import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import { createSharpImage } from '../../electron/codecs/pixels.ts';
import { runUpscale } from '../support/command.ts';
import { writeFiles } from '../support/files.ts';
import { test as base } from '../support/fixtures.ts';
import {
  createRaster,
  cropSample,
  getMaxDifference,
  getPixel,
  readRaster,
} from '../support/images.ts';

const test = base.extend({
  /** Runs the command on the bytes of an input, and returns the bytes of its output. */
  convertBytes: ({ temporaryDirectory }, use) =>
    use(async (bytes, scale = 2, format = 'png') => {
      await writeFiles(temporaryDirectory, { input: bytes });
      const args = ['--scale', `${scale}`, '--format', format, '--overwrite'];
      return readFile(
        join(
          temporaryDirectory,
          (await runUpscale(temporaryDirectory, 'input', ...args)).stdout.trim(),
        ),
      );
    }),
});

const cropText = () => cropSample(48, 24);
const greyPng = await cropText().greyscale().png().toBuffer();

test.for([
  ['interlaced', (image) => image.png({ progressive: true })],
  ['with a palette', (image) => image.png({ palette: true, dither: 0 })],
  ['with one bit', (image) => image.png({ colours: 2, dither: 0 })],
  ['as grey', (image) => image.toColourspace('b-w').png()],
  ['with opaque alpha', (image) => image.ensureAlpha().png()],
  ['as grey with alpha', (image) => image.toColourspace('b-w').ensureAlpha().png()],
  ['with an sRGB profile', (image) => image.withIccProfile('srgb').png()],
])('a PNG saved %s gives the same colours', async ([, encodePng], { convertBytes, engine }) => {
  const readColours = async (bytes) => readRaster(await sharp(bytes).removeAlpha().toBuffer());
  const input = await encodePng(sharp(greyPng)).toBuffer();
  const expected = await engine.upscaleRaster(await readColours(input), 2);
  expect(getMaxDifference(await readColours(await convertBytes(input)), expected)).toBe(0);
});

test.for([
  ['8-bit', Uint8Array, [200, 30, 90], undefined],
  ['translucent', Uint8Array, [200, 30, 90, 77], undefined],
  ['16-bit', Uint16Array, [51234, 301, 22222], undefined],
  ['Display P3', Uint8Array, [200, 30, 90], 'p3'],
  ['translucent Display P3', Uint8Array, [200, 30, 90, 77], 'p3'],
  ['16-bit translucent Display P3', Uint16Array, [51234, 301, 22222, 40001], 'p3'],
])(
  '%s samples and their profile are kept',
  async ([, SampleArray, colour, profile], { convertBytes }) => {
    const has16Bits = SampleArray === Uint16Array;
    const image = createSharpImage(createRaster(5, 3, () => colour, SampleArray)).toColourspace(
      has16Bits ? 'rgb16' : 'srgb',
    );
    const input = await (profile ? image.withIccProfile(profile) : image).png().toBuffer();
    const output = await convertBytes(input, 3);
    const storedColour = getPixel(await readRaster(input, has16Bits), 0, 0);
    expect(
      getMaxDifference(
        await readRaster(output, has16Bits),
        createRaster(15, 9, () => storedColour, SampleArray),
      ),
    ).toBe(0);
    const { icc, depth } = await sharp(input).metadata();
    const header = await sharp(output).metadata();
    expect([header.icc, header.depth]).toEqual([icc, depth]);
  },
);

test('a CMYK JPEG keeps its colours', async ({ convertBytes }) => {
  const expected = createRaster(8, 8, () => [200, 120, 90]);
  const input = await createSharpImage(expected)
    .withIccProfile('cmyk')
    .toColourspace('cmyk')
    .jpeg()
    .toBuffer();
  expect(getMaxDifference(await readRaster(await convertBytes(input, 1)), expected)).toBeLessThan(
    16,
  );
});

test('transparency becomes white in a JPEG', async ({ convertBytes }) => {
  const input = await createSharpImage(createRaster(8, 8, () => [0, 0, 0, 0]))
    .png()
    .toBuffer();
  expect(getPixel(await readRaster(await convertBytes(input, 2, 'jpeg')), 3, 3)).toEqual([
    255, 255, 255,
  ]);
});

test.for(['png', 'jpeg', 'tiff'])(
  'a %s keeps its printed size',
  async (format, { convertBytes }) => {
    const input = await cropText().withDensity(144).png().toBuffer();
    expect((await sharp(await convertBytes(input, 2.5, format)).metadata()).density).toBe(360);
  },
);
