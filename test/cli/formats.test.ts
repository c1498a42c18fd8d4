import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, expect } from 'vitest';
import { insertChunks, parseChunks } from '../../electron/codecs/containers/png.ts';
import { createSharpImage, toRaster } from '../../electron/codecs/pixels.ts';
import { createUpscaler, upscaleBatch } from '../../electron/index.ts';
import { FORMAT_NAMES, FORMATS } from '../../electron/shared/formats.ts';
import { listFiles, runUpscale } from '../support/command.ts';
import {
  createRecording,
  encodeBmp,
  joinTiffPages,
  readAnimation,
  writeFiles,
} from '../support/files.ts';
import { test } from '../support/fixtures.ts';
import {
  createRaster,
  cropSample,
  flattenOnGrey,
  getMaxDifference,
  getPixel,
  readRaster,
} from '../support/images.ts';

const cropText = () => cropSample(48, 24).removeAlpha();
const textRaster = await readRaster(await cropText().png({ colours: 32, dither: 0 }).toBuffer());
const createSolidImage = (colour, SampleArray = Uint8Array) =>
  createSharpImage(createRaster(16, 16, () => colour, SampleArray));

const upscaler = await createUpscaler({ device: 'cpu' });
afterAll(() => upscaler.close());

/** Converts files as one directory. Returns a function from a file's stem to its output path. */
async function convertFiles(temporaryDirectory, files, format, options = {}) {
  await writeFiles(join(temporaryDirectory, 'in'), files);
  const records = await upscaleBatch(upscaler, [join(temporaryDirectory, 'in')], {
    outputDirectory: join(temporaryDirectory, 'out'),
    format,
    ...options,
  });
  expect(records.filter(({ status }) => status !== 'converted')).toEqual([]);
  expect(await listFiles(join(temporaryDirectory, 'out'))).toHaveLength(Object.keys(files).length);
  return (stem) => join(temporaryDirectory, 'out', stem + FORMATS[format].extensions[0]);
}

test.for(FORMAT_NAMES)(
  'every input format, with any extension, converts to %s',
  async (format, { temporaryDirectory, engine }) => {
    const files = {
      'png.JPG': createSharpImage(textRaster).png().toBuffer(),
      'webp.png': createSharpImage(textRaster).webp({ lossless: true }).toBuffer(),
      'avif.dat': createSharpImage(textRaster).avif({ lossless: true }).toBuffer(),
      tiff: createSharpImage(textRaster).tiff({ compression: 'lzw' }).toBuffer(),
      'gif.Gif': createSharpImage(textRaster).gif({ dither: 0 }).toBuffer(),
      'bmp.BMP': encodeBmp(textRaster),
      'jpeg.jfif': createSharpImage(textRaster)
        .jpeg({ quality: 100, chromaSubsampling: '4:4:4' })
        .toBuffer(),
    };
    const getOutputPath = await convertFiles(temporaryDirectory, files, format);
    const jpeg = await readRaster(await files['jpeg.jfif']);
    for (const stem of ['png', 'webp', 'avif', 'tiff', 'gif', 'bmp', 'jpeg']) {
      const expected = await engine.upscaleRaster(stem === 'jpeg' ? jpeg : textRaster, 2);
      const actual = await flattenOnGrey(255, await readRaster(getOutputPath(stem)));
      expect(getMaxDifference(actual, expected), stem).toBeLessThanOrEqual(
        { jpeg: 20, gif: 20 }[format] ?? 0,
      );
    }
    const header = await sharp(getOutputPath('png')).metadata();
    expect(header.format).toBe(format === 'avif' ? 'heif' : format);
    if (format === 'jpeg') expect(header.chromaSubsampling).toBe('4:4:4');
    const secondRun = await runUpscale(temporaryDirectory, 'in', '-o', 'out', '--format', format);
    expect(secondRun).toMatchObject({ status: 0, stderr: 'crispen: 7 of 7 up to date already\n' });
  },
);

test.for(FORMAT_NAMES)(
  '%s keeps colours, and the bit depth and alpha that it supports',
  async (format, { temporaryDirectory }) => {
    const p3 = await createSolidImage([200, 30, 90]).withIccProfile('p3').png().toBuffer();
    const png16Bit = createSolidImage([51234, 301, 22222], Uint16Array)
      .toColourspace('rgb16')
      .png()
      .toBuffer();
    const transparentPng = createSolidImage([9, 9, 9, 0]).png().toBuffer();
    const getOutputPath = await convertFiles(
      temporaryDirectory,
      { p3, '16-bit': png16Bit, transparent: transparentPng },
      format,
    );
    const { hasProfile, hasAlpha } = FORMATS[format];

    expect((await sharp(getOutputPath('p3')).metadata()).icc).toEqual(
      hasProfile ? (await sharp(p3).metadata()).icc : undefined,
    );
    const readDisplayedColour = async (file) => toRaster(sharp(file).removeAlpha().resize(1));
    expect(
      getMaxDifference(
        await readDisplayedColour(getOutputPath('p3')),
        await readDisplayedColour(p3),
      ),
    ).toBeLessThanOrEqual(format === 'jpeg' ? 2 : 0);
    const [red] = getPixel(await readRaster(getOutputPath('16-bit'), true), 5, 5);
    expect(Math.abs(red - 51234)).toBeLessThanOrEqual({ png: 0, tiff: 0, avif: 16 }[format] ?? 300);
    expect(
      getPixel(await flattenOnGrey(0, await readRaster(getOutputPath('transparent'))), 5, 5)[0],
    ).toBe(hasAlpha ? 0 : 255);
  },
);

test('an alpha edge is upscaled as accurately as a colour edge, over black and over white', async ({
  temporaryDirectory,
  engine,
}) => {
  const disc =
    '<svg width="32" height="32"><circle cx="16" cy="16" r="11.3" fill="#4080c0"/></svg>';
  const renderDisc = (density = 72) => sharp(Buffer.from(disc), { density });
  const getOutputPath = await convertFiles(
    temporaryDirectory,
    {
      full: renderDisc().png().toBuffer(),
      palette: renderDisc().png({ palette: true, dither: 0 }).toBuffer(),
    },
    'png',
    { scale: 4 },
  );
  const sumAbsoluteErrors = (a, b) =>
    a.data.reduce((sum, value, i) => sum + Math.abs(value - b.data[i]), 0);
  for (const greyValue of [0, 255]) {
    const groundTruth = await flattenOnGrey(greyValue, await toRaster(renderDisc(288)));
    const opaque = await engine.upscaleRaster(
      await flattenOnGrey(greyValue, await toRaster(renderDisc())),
      4,
    );
    const resized = await flattenOnGrey(
      greyValue,
      await toRaster(sharp(await renderDisc().png().toBuffer()).resize(128)),
    );
    for (const stem of ['full', 'palette']) {
      const actual = await flattenOnGrey(greyValue, await readRaster(getOutputPath(stem)));
      expect(sumAbsoluteErrors(actual, groundTruth)).toBeLessThan(
        sumAbsoluteErrors(resized, groundTruth) / 2,
      );
      expect(sumAbsoluteErrors(actual, groundTruth)).toBeLessThan(
        sumAbsoluteErrors(opaque, groundTruth) * 2,
      );
    }
  }
});

test.for([false, true])(
  'with keepExif %s, all eight orientations are applied once',
  async (keepExif, { temporaryDirectory }) => {
    const createOrientedJpeg = (orientation) =>
      cropText()
        .withMetadata({ orientation })
        .withExifMerge({ IFD0: { Artist: 'a private name' } })
        .withIccProfile('p3')
        .jpeg()
        .toBuffer();
    const files = Object.fromEntries(
      [1, 2, 3, 4, 5, 6, 7, 8].map((n) => [`${n}.jpg`, createOrientedJpeg(n)]),
    );
    const getOutputPath = await convertFiles(temporaryDirectory, files, 'png', {
      scale: 1,
      keepExif,
    });
    const readOrientedRaster = (file) => toRaster(sharp(file, { ignoreIcc: true }).autoOrient());
    for (const [name, input] of Object.entries(files)) {
      const actual = await readFile(getOutputPath(name[0]));
      expect(
        getMaxDifference(await readRaster(actual), await readOrientedRaster(await input)),
      ).toBe(0);
      expect(getMaxDifference(await readRaster(actual), await readOrientedRaster(actual))).toBe(0);
      expect(actual.includes('a private name')).toBe(keepExif);
      expect((await sharp(actual).metadata()).icc).toEqual(
        (await sharp(await input).metadata()).icc,
      );
    }
  },
);

test("a PNG's gamma is kept", async ({ temporaryDirectory }) => {
  const gamma = { type: 'gAMA', data: Buffer.of(0, 1, 0x86, 0xa0) };
  const getOutputPath = await convertFiles(
    temporaryDirectory,
    { a: insertChunks(await cropText().png().toBuffer(), [gamma]) },
    'png',
  );
  expect(parseChunks(await readFile(getOutputPath('a')), true)).toContainEqual(gamma);
});

test.for([
  ['gif', [], 'gif', false],
  ['gif', [], 'gif', true],
  ['webp', [], 'webp', true],
  ['gif', ['--format', 'webp'], 'webp', false],
  ['gif', ['--format', 'png'], 'png', true],
])(
  'an animated %s with %j stays animated as %s, transparency: %s',
  async ([inputFormat, args, format, hasTransparency], { temporaryDirectory, engine }) => {
    await writeFiles(temporaryDirectory, { 'a.x': createRecording(inputFormat, hasTransparency) });
    expect(await runUpscale(temporaryDirectory, 'a.x', '--scale', '2.5', ...args)).toMatchObject({
      status: 0,
    });
    const input = await readAnimation(join(temporaryDirectory, 'a.x'));
    const output = await readAnimation(join(temporaryDirectory, `a@2.5x.${format}`));
    expect(output).toMatchObject({ delays: input.delays, loopCount: 3 });
    for (const [i, frame] of input.frames.entries()) {
      const expected = await engine.upscaleRaster(frame, 2.5);
      const actual = output.frames[i];
      // A GIF has 1-bit alpha.
      if (format === 'gif')
        expected.data.forEach(
          (value, index, samples) => index % 4 === 3 && (samples[index] = value < 128 ? 0 : 255),
        );
      expect(
        getMaxDifference(await flattenOnGrey(0, actual), await flattenOnGrey(0, expected)),
      ).toBeLessThanOrEqual(format === 'gif' ? 30 : 1);
    }
  },
);

test('an animated PNG stays animated', async ({ temporaryDirectory }) => {
  await writeFiles(temporaryDirectory, { 'a.gif': createRecording('gif') });
  await runUpscale(temporaryDirectory, 'a.gif', '--scale', '1', '-o', 'b.png');
  expect(await runUpscale(temporaryDirectory, 'b.png', '--scale', '1')).toMatchObject({
    stdout: 'b@1x.png\n',
  });
  const [input, output] = await Promise.all(
    ['a.gif', 'b@1x.png'].map((name) => readAnimation(join(temporaryDirectory, name))),
  );
  expect(output.delays).toEqual(input.delays);
  for (const [i, frame] of input.frames.entries())
    expect(getMaxDifference(output.frames[i], frame)).toBe(0);
});

test('every page of a TIFF is kept, each with its own size, depth and density', async ({
  temporaryDirectory,
  engine,
}) => {
  const pages = [
    createSharpImage(textRaster).withDensity(100),
    createSolidImage([51234, 301, 22222], Uint16Array).toColourspace('rgb16').withDensity(300),
    cropSample(30, 300 - 76).withDensity(50),
  ];
  const files = await Promise.all(
    pages.map((page) => page.tiff({ compression: 'lzw' }).toBuffer()),
  );
  await writeFiles(temporaryDirectory, { 'a.tiff': joinTiffPages(files) });
  expect(await runUpscale(temporaryDirectory, 'a.tiff')).toMatchObject({
    status: 0,
    stdout: 'a@2x.tif\n',
  });
  for (const [page, file] of files.entries()) {
    const actual = sharp(join(temporaryDirectory, 'a@2x.tif'), { page });
    const { density, depth } = await sharp(file).metadata();
    expect(await actual.metadata()).toMatchObject({ pages: 3, density: 2 * density, depth });
    const expected = await engine.upscaleRaster(await readRaster(file, page === 1), 2);
    expect(getMaxDifference(await toRaster(actual, page === 1), expected)).toBe(0);
  }
  expect((await runUpscale(temporaryDirectory, 'a.tiff', '--format', 'png')).stderr).toContain(
    'has 3 pages',
  );
});
