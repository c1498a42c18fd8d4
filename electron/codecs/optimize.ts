/** Finds the smallest file that looks the same as the default one. docs/batch.md has the rules. */
import type { Sharp } from 'sharp';
import { hasQualitySetting, type Format } from '../shared/formats.ts';
import { createCompactCopy, is16Bit, type Raster } from '../shared/raster.ts';
import type { EncoderInput } from './decode.ts';
import { encodeIndexedPng } from './palette/indexed-png.ts';
import { computePsnr, expandIndexedImage, quantiseRaster } from './palette/quantise.ts';
import { toRaster } from './pixels.ts';
import { sharp } from './sharp.ts';

/** Higher than a palette's minimum, since a lossy encoder's errors gather around text. */
const MIN_LOSSY_PSNR_DB = 45;

/** Encodes raster with the input's metadata. configure changes the format's default options. */
export type RasterEncoder = (
  raster: Raster,
  configure?: (image: Sharp) => Sharp,
) => Promise<Buffer>;

interface OptimizerInput {
  raster: Raster;
  /** Whether the pixels may change. */
  allowsLoss: boolean;
  defaultFile: Buffer;
  encodeRaster: RasterEncoder;
}

async function measurePsnr(file: Buffer, expected: Raster): Promise<number> {
  const { data } = await toRaster(sharp(file, { ignoreIcc: true, limitInputPixels: false }));
  let squaredErrorSum = 0;
  for (let i = 0; i < data.length; i++) squaredErrorSum += (data[i] - expected.data[i]) ** 2;
  return computePsnr(squaredErrorSum, expected);
}

/** Returns the first of qualities that reaches MIN_LOSSY_PSNR_DB, with its file. */
async function findLowestQuality(
  { raster, encodeRaster, allowsLoss }: OptimizerInput,
  qualities: number[],
  configure: (image: Sharp, quality: number) => Sharp,
): Promise<{ quality?: number; file?: Buffer }> {
  for (const quality of allowsLoss ? qualities : []) {
    const file = await encodeRaster(raster, (image) => configure(image, quality));
    if ((await measurePsnr(file, raster)) >= MIN_LOSSY_PSNR_DB) return { quality, file };
  }
  return {};
}

/** Each yields the files that may be smaller than the default one. */
const OPTIMIZERS: Partial<Record<Format, (input: OptimizerInput) => AsyncGenerator<Buffer>>> = {
  async *png({ raster, allowsLoss, defaultFile, encodeRaster }) {
    const indexed = allowsLoss && quantiseRaster(raster);
    if (indexed) {
      yield encodeIndexedPng(indexed, defaultFile);
      return;
    }
    // Filters suit photographs, and harm text.
    for (const adaptiveFiltering of [false, true])
      yield encodeRaster(raster, (image) => image.png({ compressionLevel: 9, adaptiveFiltering }));
  },
  async *jpeg(input) {
    const { quality } = await findLowestQuality(input, [80, 90], (image, quality) =>
      image.jpeg({ quality }),
    );
    yield input.encodeRaster(input.raster, (image) => image.jpeg({ quality, optimiseScans: true }));
  },
  async *webp({ raster, allowsLoss, encodeRaster }) {
    // The lossless encoder stores an image of at most 256 colours with a palette.
    const indexed = allowsLoss && quantiseRaster(raster);
    const pixels = indexed ? expandIndexedImage(indexed) : raster;
    yield encodeRaster(pixels, (image) => image.webp({ effort: 5 }));
  },
  async *avif(input) {
    const { file } = await findLowestQuality(input, [70, 90], (image, quality) =>
      image.avif({ quality, lossless: false, effort: 2 }),
    );
    yield file ?? input.encodeRaster(input.raster, (image) => image.avif({ effort: 2 }));
  },
  async *tiff({ raster, encodeRaster }) {
    yield encodeRaster(raster, (image) => image.tiff({ predictor: 'none' }));
  },
};

export async function encodeSmallestFile(
  { raster, quality, isFrame }: EncoderInput,
  format: Format,
  encodeRaster: RasterEncoder,
): Promise<Buffer> {
  // All frames have the channels of the first, and each is a difference from the exact previous one.
  const pixels = isFrame || raster.channels === 3 ? raster : createCompactCopy(raster);
  const allowsLoss = !isFrame && !is16Bit(raster.data) && !(quality && hasQualitySetting(format));
  const defaultFile = await encodeRaster(pixels);
  const input = { raster: pixels, allowsLoss, defaultFile, encodeRaster };
  let smallestFile = defaultFile;
  for await (const file of OPTIMIZERS[format]?.(input) ?? [])
    if (file.length < smallestFile.length) smallestFile = file;
  return smallestFile;
}
