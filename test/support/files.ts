/** Generates image files for tests. */
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { packIntegers } from '../../electron/codecs/containers/frame.ts';
import { collectBytes } from '../../electron/codecs/containers/sink.ts';
import { writeTiffPages } from '../../electron/codecs/containers/tiff.ts';
import { openImage } from '../../electron/codecs/open-image.ts';
import { createSharpImage } from '../../electron/codecs/pixels.ts';
import { createRaster, cropSample, getPixel, readRaster } from './images.ts';

export async function writeFiles(directory, files) {
  for (const [name, bytes] of Object.entries(files)) {
    await mkdir(dirname(join(directory, name)), { recursive: true });
    await writeFile(join(directory, name), await bytes);
  }
}

/** Writes a 40×20 image under each name: a JPEG if the name has that extension, or else a PNG. */
export function writeSampleImages(directory, ...names) {
  const encodeSample = (name) =>
    cropSample(40, 20)
      .toFormat(/\.jpe?g$/i.test(name) ? 'jpeg' : 'png')
      .toBuffer();
  return writeFiles(directory, Object.fromEntries(names.map((name) => [name, encodeSample(name)])));
}

/** Encodes a 24-bit BMP, as Paint does. The width must be a multiple of 4. */
export function encodeBmp(raster) {
  const { width, height } = raster;
  const { data } = createRaster(width, height, (x, y) =>
    getPixel(raster, x, height - 1 - y)
      .slice(0, 3)
      .reverse(),
  );
  const toUint32Fields = (...values) => values.map((value) => [value, 4]);
  const header = [
    ...toUint32Fields(54 + data.length, 0, 54, 40, width, height),
    [1, 2],
    [24, 2],
    ...toUint32Fields(0, data.length, 3780, 3780, 0, 0),
  ];
  return Buffer.concat([Buffer.from('BM'), packIntegers('LE', ...header), data]);
}

/** Copies the files first, since writeTiffPages modifies them. */
export const joinTiffPages = (files) =>
  collectBytes((sink) =>
    writeTiffPages(
      sink,
      files.map((encodeSample) => Buffer.from(encodeSample)),
    ),
  );

export const DELAYS_MS = [100, 40, 250, 70, 1000];
const textRaster = await readRaster(
  await cropSample(150, 60).greyscale().png({ colours: 16 }).toBuffer(),
);

/** A cursor moves over text, and pauses once. If hasTransparency is true, it is transparent. */
function createRecordingFrames(hasTransparency = false) {
  return [5, 30, 30, 97, 140].map((left) =>
    createRaster(150, 60, (x, y) => {
      const isCursor = x >= left && x < left + 7 && y > 20 && y < 33;
      if (isCursor) return hasTransparency ? [0, 0, 0, 0] : [220, 0, 0, 255];
      return [...getPixel(textRaster, x, y).slice(0, 3), 255];
    }),
  );
}

/** libwebp merges equal frames, so a WebP has four. */
export async function createRecording(format, hasTransparency = false) {
  const stills = await Promise.all(
    createRecordingFrames(hasTransparency).map((frame) => createSharpImage(frame).png().toBuffer()),
  );
  return sharp(stills, { join: { animated: true } })
    .toFormat(format, {
      delay: DELAYS_MS,
      loop: 3,
      lossless: true,
      dither: 0,
      keepDuplicateFrames: true,
    })
    .toBuffer();
}

export async function readAnimation(path) {
  const { animation } = await openImage(await readFile(path));
  const frames = [];
  for await (const frame of animation.decodeFrames({})) frames.push(frame);
  return { frames, delays: animation.delaysMs, loopCount: animation.loopCount };
}
