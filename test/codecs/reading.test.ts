/** Files that browsers show, though they are irregular or unusual. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect } from 'vitest';
import { packIntegers } from '../../electron/codecs/containers/frame.ts';
import { parseChunks } from '../../electron/codecs/containers/png.ts';
import { TAGS, TiffDirectories } from '../../electron/codecs/containers/tiff-directory.ts';
import { getImageInfo, openImage } from '../../electron/codecs/open-image.ts';
import { createSharpImage } from '../../electron/codecs/pixels.ts';
import { renderImage } from '../../electron/upscaler/render.ts';
import { encodeBmp, joinTiffPages } from '../support/files.ts';
import { test } from '../support/fixtures.ts';
import {
  createRaster,
  cropSample,
  getMaxDifference,
  getPixel,
  readRaster,
} from '../support/images.ts';
import {
  createPatches,
  createTaggedImages,
  PATCH_COLOURS,
  PATCH_SIDE,
} from '../support/tagged-images.ts';

const SCALE_2 = { by: 'scale', value: 2 };
const decodeFirstPage = async (bytes, options) =>
  (await openImage(bytes)).pages[0].decodePage(options);
const insertBytes = (file, offset, ...bytes) =>
  Buffer.concat([file.subarray(0, offset), Buffer.of(...bytes), file.subarray(offset)]);

describe.each([false, true])('a JPEG (progressive: %s)', async (progressive) => {
  const jpeg = await cropSample(64, 48).jpeg({ progressive }).toBuffer();
  const lastScan = jpeg.lastIndexOf(Buffer.of(0xff, 0xda));
  const irregularFiles = {
    'no end marker': jpeg.subarray(0, -2),
    'bytes between segments': insertBytes(jpeg, jpeg.indexOf(Buffer.of(0xff, 0xc4)), 0, 7),
    'bytes before the end marker': insertBytes(jpeg, jpeg.length - 2, ...Array(40).fill(1)),
    'bytes after the end marker': insertBytes(jpeg, jpeg.length, 0xff, 0xda, 9),
    ...(!progressive && {
      'zeros in the scan header': Buffer.from(jpeg).fill(0, lastScan + 11, lastScan + 14),
    }),
  };

  test.for(Object.keys(irregularFiles))('with %s gives the pixels of a clean one', async (name) => {
    const { raster } = await decodeFirstPage(irregularFiles[name]);
    expect(getMaxDifference(raster, await readRaster(jpeg))).toBe(0);
  });

  test.for([
    ['inside its last scan', jpeg.length - 40],
    ['before its last scan', lastScan],
  ])('that is truncated %s is rejected', async ([, length]) => {
    await expect(decodeFirstPage(jpeg.subarray(0, length))).rejects.toThrow('damaged');
  });
});

// As Chromium 156 shows them. desktop/colours.test.ts compares the other tags with Electron.
test.for([
  ['nclx-pq.avif', [0, 1, 2, 61, 61, 61, 234, 69, 28, 0, 145, 67, 229, 229, 229, 255, 212, 147]],
  ['cicp-hlg.png', [1, 3, 6, 66, 66, 66, 134, 80, 57, 0, 103, 74, 150, 150, 150, 212, 181, 149]],
])('%s is tone-mapped for a format without HDR', async ([name, expected]) => {
  const { raster } = await decodeFirstPage(await createTaggedImages()[name], { format: 'webp' });
  const actual = expected.map((_, i) => getPixel(raster, Math.floor(i / 3) * PATCH_SIDE, 0)[i % 3]);
  expect(Math.max(...actual.map((value, i) => Math.abs(value - expected[i])))).toBeLessThanOrEqual(
    1,
  );
});

test('of an icon with one size at several depths, the highest bit depth is read', async () => {
  const bitCounts = [4, 32, 8];
  const files = await Promise.all(
    bitCounts.map((bitCount) =>
      createSharpImage(createRaster(16, 16, () => [bitCount, 0, 0, 255]))
        .png()
        .toBuffer(),
    ),
  );
  let offset = 6 + 16 * files.length;
  const entries = files.map(({ length }, i) =>
    packIntegers(
      'LE',
      [16, 1],
      [16, 1],
      [0, 2],
      [1, 2],
      [bitCounts[i], 2],
      [length, 4],
      [(offset += length) - length, 4],
    ),
  );
  const ico = Buffer.concat([
    packIntegers('LE', [0, 2], [1, 2], [files.length, 2]),
    ...entries,
    ...files,
  ]);
  const { raster, colourChunks } = await decodeFirstPage(ico);
  expect([getPixel(raster, 0, 0)[0], colourChunks]).toEqual([32, []]);
});

test("a TIFF's thumbnail is not a page", async () => {
  // A pyramid's second directory is marked as a reduced copy of the first.
  const tiff = await cropSample(32, 32)
    .tiff({ pyramid: true, tileWidth: 16, tileHeight: 16 })
    .toBuffer();
  expect(new TiffDirectories(tiff).listDirectories()).toHaveLength(2);
  expect(getImageInfo(await openImage(tiff))).toMatchObject({
    layout: 'still',
    sizes: [{ width: 32 }],
  });
});

test('the last of 3,000 TIFF pages is decoded by itself, and the input stays unchanged', async () => {
  const [first, last] = await Promise.all(
    [8, 9].map((side) => cropSample(side, 8).tiff({ compression: 'none' }).toBuffer()),
  );
  const tiff = await joinTiffPages([...Array(2999).fill(first), last]);
  const original = Buffer.from(tiff);
  const { pages } = await openImage(tiff);
  expect(pages).toHaveLength(3000);
  expect(getMaxDifference((await pages.at(-1).decodePage()).raster, await readRaster(last))).toBe(
    0,
  );
  expect(tiff.equals(original)).toBe(true);
});

test.for(['png', 'tiff', 'jpeg', 'webp', 'avif'])(
  '204×98 DPI becomes 408×196 in %s',
  async (format, { fastEngine }) => {
    const fax = await cropSample(16, 16)
      .tiff({ xres: 204 / 25.4, yres: 98 / 25.4 })
      .toBuffer();
    const output = await renderImage(fastEngine, await openImage(fax), { size: SCALE_2, format });
    const { exif } = await sharp(output).metadata();
    let densities;
    if (format === 'png') {
      const { data } = parseChunks(output).find(({ type }) => type === 'pHYs');
      densities = [0, 4].map((offset) => data.readUInt32BE(offset) * 0.0254);
    } else {
      const directories = new TiffDirectories(format === 'tiff' ? output : exif.subarray(6));
      const [first] = directories.listDirectories();
      densities = [TAGS.xResolution, TAGS.yResolution].map((tag) =>
        directories.readTag(first, tag),
      );
    }
    expect(densities.map(Math.round)).toEqual([408, 196]);
    expect((await decodeFirstPage(output)).densityRatio).toBeCloseTo(98 / 204, 2);
  },
);

test.for([2, 3, 4, 5, 6, 7, 8])(
  'an animation with orientation %i is oriented like a still',
  async (orientation) => {
    const stills = await Promise.all(
      [false, true].map((isNegated) => cropSample(32, 16).negate(isNegated).toBuffer()),
    );
    const encodeWebp = (image) =>
      image.withMetadata({ orientation }).webp({ lossless: true }).toBuffer();
    const { animation, pages } = await openImage(
      await encodeWebp(sharp(stills, { join: { animated: true } })),
    );
    const expected = await readRaster(
      await sharp(await encodeWebp(sharp(stills[1])))
        .autoOrient()
        .ensureAlpha()
        .png()
        .toBuffer(),
    );
    const frames = await Array.fromAsync(animation.decodeFrames({}));
    expect(getMaxDifference(frames[1], expected)).toBe(0);
    expect(pages[0].width).toBe(expected.width);
  },
);

test('JPEG XL is read', async () => {
  await import('../../electron/codecs/magick.ts');
  const { ImageMagick, MagickFormat } = await import('@imagemagick/magick-wasm');
  const png = await createPatches().png().toBuffer();
  const jxl = ImageMagick.read(png, (image) => {
    image.quality = 100;
    return image.write(MagickFormat.Jxl, (data) => Buffer.from(data));
  });
  expect(
    getMaxDifference((await decodeFirstPage(jxl, { toSrgb8: true })).raster, await readRaster(png)),
  ).toBe(0);
});

test('HEIC is read, with the colour space of its nclx box', async () => {
  // createPatches() as heif-enc encodes it, tagged as Display P3.
  const heic = await readFile(join(import.meta.dirname, 'patches-p3.heic'));
  const { raster, cicp } = await decodeFirstPage(heic);
  expect(cicp).toEqual({ primaries: 12, transfer: 13 });
  const errors = PATCH_COLOURS.flatMap((colour, i) =>
    colour.map((value, c) => Math.abs(value - getPixel(raster, (i + 0.5) * PATCH_SIDE, 8)[c])),
  );
  expect(Math.max(...errors)).toBeLessThanOrEqual(3);
});

test('a BMP with bytes after its stated length is read', async () => {
  const raster = await readRaster(await cropSample(40, 20).toBuffer());
  const padded = Buffer.concat([encodeBmp(raster), Buffer.alloc(2)]);
  expect(getMaxDifference((await decodeFirstPage(padded)).raster, raster)).toBe(0);
});
