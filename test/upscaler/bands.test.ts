import sharp from 'sharp';
import { expect } from 'vitest';
import { parseChunks } from '../../electron/codecs/containers/png.ts';
import { collectBytes } from '../../electron/codecs/containers/sink.ts';
import { openImage } from '../../electron/codecs/open-image.ts';
import { createSharpImage, toBytes } from '../../electron/codecs/pixels.ts';
import { upscaleStillToSizes, writeUpscaledImage } from '../../electron/upscaler/render.ts';
import { test } from '../support/fixtures.ts';
import { createRaster, cropSample, getMaxDifference, readRaster } from '../support/images.ts';

const sample = await readRaster(await cropSample(60, 130).toBuffer());

test.for([1, 2, 3.3])(
  'at ×%d, the bands are the rows of the whole output',
  async (scale, { fastEngine }) => {
    const [bands, progresses] = [[], []];
    const options = { tileSide: 24, onProgress: (progress) => progresses.push(progress) };
    for await (const { data } of fastEngine.upscaleInBands(sample, scale, options))
      bands.push(Buffer.from(data));
    const expected = await fastEngine.upscaleRaster(sample, scale, { tileSide: 24 });
    expect(Buffer.concat(bands).equals(expected.data)).toBe(true);
    expect(progresses).toEqual(progresses.toSorted());
    expect(progresses.at(-1)).toBe(1);
  },
);

test('cancelling, or leaving the loop, stops the remaining bands', async ({ fastEngine }) => {
  const controller = new AbortController();
  const onProgress = () => controller.abort(new Error('cancelled'));
  const cancelled = fastEngine.upscaleInBands(sample, 2, {
    tileSide: 8,
    signal: controller.signal,
    onProgress,
  });
  await expect(Array.fromAsync(cancelled)).rejects.toThrow('cancelled');

  let lastProgress = 0;
  const bands = fastEngine.upscaleInBands(sample, 2, {
    tileSide: 8,
    onProgress: (progress) => (lastProgress = progress),
  });
  await bands.next();
  await bands.return();
  expect(lastProgress).toBeLessThan(0.25);
});

const translucent = createRaster(
  65,
  200,
  (x, y) => [513, y > 150 ? 40_001 : 300, 777, x > 20 ? 30_000 : 0xffff],
  Uint16Array,
);

test.for([
  ['8-bit RGB', () => cropSample(65, 200).withIccProfile('p3').withDensity(96), false],
  ['16-bit RGBA', () => createSharpImage(translucent).toColourspace('rgb16').withDensity(96), true],
])(
  'a streamed PNG of %s keeps its pixels and metadata, and equals one from a whole raster',
  async ([, createInput, is16Bit], { fastEngine }) => {
    const input = await toBytes(createInput().png());
    const image = await openImage(input);
    const options = { size: { by: 'scale', value: 36 }, format: 'png' };
    const renderFile = (extraOptions) =>
      collectBytes((sink) =>
        writeUpscaledImage(sink, fastEngine, image, { ...options, ...extraOptions }),
      );
    const streamed = await renderFile({});
    const [upscaledStill] = await upscaleStillToSizes(
      fastEngine,
      image,
      [options.size, { by: 'scale', value: 2 }],
      options,
    );
    expect(parseChunks(streamed, true).at(-1).type).toBe('IEND');
    expect(getMaxDifference(await readRaster(streamed, is16Bit), upscaledStill.raster)).toBe(0);
    expect((await renderFile({ upscaledStill })).equals(streamed)).toBe(true);
    const { icc, density } = await sharp(streamed).metadata();
    expect([icc, density]).toEqual([(await sharp(input).metadata()).icc, 96 * 36]);
  },
);
