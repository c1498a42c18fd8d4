/** Large inputs and outputs are read and written in parts. */
import { readdirSync, statSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, vi } from 'vitest';
import { inspectFile } from '../../electron/batch/inspect.ts';
import { getImageInfo, openImage } from '../../electron/codecs/open-image.ts';
import {
  computeDigest,
  readVerifiedStamp,
  SCAN_BLOCK_BYTES,
  scanInput,
} from '../../electron/upscaler/stamp.ts';
import { listFiles } from '../support/command.ts';
import { createRecording, encodeBmp, joinTiffPages } from '../support/files.ts';
import { test } from '../support/fixtures.ts';
import { cropSample, readRaster } from '../support/images.ts';

vi.mock('node:fs/promises', async (importOriginal) => {
  const original = await importOriginal();
  return { ...original, readFile: vi.fn(original.readFile) };
});

const PADDING_BYTES = 5_000_000;

const encodeStill = (format) =>
  cropSample(40, 20).withMetadata({ orientation: 6 }).toFormat(format).toBuffer();
const createPages = async (pageCount) =>
  joinTiffPages(Array(pageCount).fill(await cropSample(8, 8).tiff().toBuffer()));

async function encodePaddedBmp() {
  const bmp = encodeBmp(await readRaster(await encodeStill('png')));
  // The file size field.
  bmp.writeUInt32LE(bmp.length + PADDING_BYTES, 2);
  return bmp;
}

test.for([
  ['PNG', false, () => encodeStill('png')],
  ['JPEG', false, () => encodeStill('jpeg')],
  ['WebP', false, () => encodeStill('webp')],
  ['TIFF', false, () => encodeStill('tiff')],
  ['BMP', false, encodePaddedBmp],
  ['animated WebP', true, () => createRecording('webp')],
  [
    'animated PNG',
    true,
    async (upscaler) =>
      upscaler.upscaleBytes(await createRecording('gif'), { scale: 1, format: 'png' }),
  ],
  ['multi-page TIFF', true, () => createPages(3)],
])(
  'planning describes a large %s (read whole: %s)',
  async ([, isReadWhole, createFile], { temporaryDirectory, fastUpscaler }) => {
    const path = join(temporaryDirectory, 'large');
    const bytes = Buffer.concat([await createFile(fastUpscaler), Buffer.alloc(PADDING_BYTES)]);
    await writeFile(path, bytes);
    expect(await inspectFile(path, new Map())).toMatchObject({
      info: getImageInfo(await openImage(bytes)),
      contentHash: computeDigest(bytes),
    });
    expect(readFile.mock.calls.some(([readPath]) => readPath === path)).toBe(isReadWhole);
  },
);

test.for([-100, -86, -84, -40, -1, 0, 20])(
  'a stamp that starts %i bytes from a block boundary is verified',
  async (offset, { temporaryDirectory }) => {
    const path = join(temporaryDirectory, 'stamped');
    const [head, tail] = [Buffer.alloc(SCAN_BLOCK_BYTES + offset, 'ab'), Buffer.alloc(500, 'cd')];
    const stamp = { contentHash: 'a'.repeat(24), settingsHash: 'b'.repeat(24) };
    const checksum = computeDigest(Buffer.concat([head, tail]));
    const text = `Crispen 2 ${stamp.contentHash} ${stamp.settingsHash} ${checksum}`;
    const bytes = Buffer.concat([head, Buffer.from(`${text}CRC.`), tail]);
    await writeFile(path, bytes);
    expect(await readVerifiedStamp(path, bytes.length)).toMatchObject(stamp);
    expect(await scanInput(path, bytes.length)).toMatchObject({
      contentHash: computeDigest(bytes),
      stamp,
    });
    await writeFile(path, bytes.fill(0, head.length + text.length + 4, bytes.length - 499));
    expect(await readVerifiedStamp(path, bytes.length)).toBeUndefined();
  },
);

async function createAnimation(frameCount) {
  const raw = { width: 4, height: 4 * frameCount, channels: 3, pageHeight: 4 };
  const data = Buffer.alloc(48 * frameCount).map((_, index) => 5 * Math.floor(index / 48));
  return sharp(data, { raw }).webp({ lossless: true }).toBuffer();
}

test.for(['png', 'gif', 'webp', 'tif'])(
  'a .%s is written frame by frame, an abort deletes it, and a complete one is up to date',
  async (extension, { temporaryDirectory, fastUpscaler }) => {
    const [inputPath, outputPath] = ['a', `b.${extension}`].map((name) =>
      join(temporaryDirectory, name),
    );
    await writeFile(inputPath, await (extension === 'tif' ? createPages(20) : createAnimation(20)));
    const controller = new AbortController();
    function abortOncePartlyWritten(progress) {
      const name = readdirSync(temporaryDirectory).find((name) => name.endsWith('.partial'));
      if (progress < 1 && name && statSync(join(temporaryDirectory, name)).size > 0) {
        controller.abort(new Error('aborted'));
      }
    }
    const options = { signal: controller.signal, onProgress: abortOncePartlyWritten };
    await expect(fastUpscaler.upscaleFile(inputPath, outputPath, options)).rejects.toThrow(
      'aborted',
    );
    expect(await listFiles(temporaryDirectory)).toEqual(['a']);

    for (const status of ['converted', 'current']) {
      expect(await fastUpscaler.upscaleFile(inputPath, outputPath)).toMatchObject({ status });
    }
    expect(getImageInfo(await openImage(await readFile(outputPath))).sizes).toHaveLength(20);
  },
);
