import type { Sharp } from 'sharp';
import { FORMATS, type Format } from '../shared/formats.ts';
import { is16Bit, type Raster } from '../shared/raster.ts';
import { encodeInChildProcess } from './child-encoder.ts';
import { findNclx } from './containers/heif.ts';
import { insertChunks } from './containers/png.ts';
import type { EncoderInput } from './decode.ts';
import { applyDensityRatio } from './density.ts';
import { createSharpImage, flattenOnWhite, getColourSpaceName, toBytes } from './pixels.ts';
import { sharp } from './sharp.ts';

/** The highest density that sharp accepts, in pixels per inch. */
const MAX_DENSITY = 100_000;
/** Above this, sharp's WebAssembly build is slower than starting a process for the native one. */
const MAX_WEBASSEMBLY_PIXEL_COUNT = 16_000_000;

const DEFAULT_JPEG_QUALITY = 95;

const ENCODERS: Record<Format, (image: Sharp, is16Bit: boolean, quality?: number) => Sharp> = {
  // Level 6 takes 40% longer, for a file that is 2% smaller.
  png: (image) => image.png({ compressionLevel: 3 }),
  // Subsampled colour would smear the edges of coloured text.
  jpeg: (image, _, quality = DEFAULT_JPEG_QUALITY) =>
    image.jpeg({ quality, chromaSubsampling: '4:4:4' }),
  // More effort makes a lossless screenshot no smaller. Lossy WebP always subsamples colour.
  webp: (image, _, quality) =>
    image.webp(quality ? { quality, smartSubsample: true } : { lossless: true, effort: 1 }),
  // AVIF supports at most 12 bits a sample.
  avif: (image, is16Bit, quality) =>
    image.avif({ quality, lossless: !quality, effort: 1, bitdepth: is16Bit ? 12 : 8 }),
  tiff: (image) => image.tiff({ compression: 'deflate' }),
  // Dithering would speckle the edges of text.
  gif: (image) => image.gif({ dither: 0 }),
};

/**
 * sharp can convert raw pixels to a profile, but can't tag them with one or with a file's EXIF.
 * So the pixels are ORed onto a black image that is made from metadataPng.
 */
async function createImageWithMetadata(
  { data, ...raw }: Raster,
  metadataPng: Buffer,
): Promise<Sharp> {
  const blackPixel = sharp(metadataPng).keepIccProfile().keepExif().linear(0, 0).removeAlpha();
  if (raw.channels === 4) blackPixel.ensureAlpha(0);
  const blackPixelPng = await toBytes(blackPixel.toColourspace(getColourSpaceName(is16Bit(data))));
  // sharp takes any typed array and any input option here, though its typings name fewer.
  const options = { raw, limitInputPixels: false };
  return sharp(blackPixelPng)
    .keepIccProfile()
    .keepExif()
    .extend({ right: raw.width - 1, bottom: raw.height - 1, extendWith: 'copy' })
    .boolean(data as Buffer, 'or', options);
}

async function encodeWithSharp(
  {
    raster,
    density,
    densityRatio = 1,
    metadataPng,
    colourChunks = [],
    cicp,
    xmp,
    quality,
  }: EncoderInput,
  format: Format,
  configure = (image: Sharp): Sharp => image,
): Promise<Buffer> {
  const keeps16Bits = FORMATS[format].has16Bits && is16Bit(raster.data);
  const image = metadataPng
    ? await createImageWithMetadata(raster, metadataPng)
    : createSharpImage(raster);
  if (density) image.withDensity(Math.min(density, MAX_DENSITY));
  if (xmp) image.withXmp(xmp);
  configure(ENCODERS[format](image, keeps16Bits, quality));
  const encoded = await toBytes(image.toColourspace(getColourSpaceName(keeps16Bits)));
  const file = applyDensityRatio(encoded, format, densityRatio);
  if (format === 'avif' && cicp) findNclx(file)!.set([0, cicp.primaries, 0, cicp.transfer]);
  return format === 'png' ? insertChunks(file, colourChunks) : file;
}

async function encodeInProcess(input: EncoderInput, format: Format): Promise<Buffer> {
  const needsFlattening = input.raster.channels === 4 && !FORMATS[format].hasAlpha;
  const image = needsFlattening
    ? { ...input, raster: await flattenOnWhite(createSharpImage(input.raster)) }
    : input;
  if (!image.optimize) return encodeWithSharp(image, format);
  const { encodeSmallestFile } = await import('./optimize.ts');
  return encodeSmallestFile(image, format, (raster, configure) =>
    encodeWithSharp({ ...image, raster }, format, configure),
  );
}

export function encodeImage(image: EncoderInput, format: Format): Promise<Buffer> {
  const isLarge = image.raster.width * image.raster.height > MAX_WEBASSEMBLY_PIXEL_COUNT;
  const needsNative = isLarge && 'emscripten' in sharp.versions;
  return (needsNative ? encodeInChildProcess : encodeInProcess)(image, format);
}
