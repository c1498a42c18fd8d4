/** Decodes the formats that sharp can't. ImageMagick loads slowly, so import this module lazily. */
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import {
  ImageMagick,
  initializeImageMagick,
  MagickFormat,
  MagickImageInfo,
  MagickReadSettings,
} from '@imagemagick/magick-wasm';
import { getSize, type Size } from '../shared/geometry.ts';
import { convertNclxToChunks } from './colour-tags.ts';
import { buildPng, parseChunks } from './containers/png.ts';

await initializeImageMagick(
  await readFile(createRequire(import.meta.url).resolve('@imagemagick/magick-wasm/magick.wasm')),
);

/** An explicit format prevents ImageMagick from selecting one of its other decoders. */
const MAGICK_FORMATS = {
  bmp: MagickFormat.Bmp,
  ico: MagickFormat.Ico,
  HEIC: MagickFormat.Heic,
  'JPEG XL': MagickFormat.Jxl,
};
export type MagickInputFormat = keyof typeof MAGICK_FORMATS;

/** ImageMagick adds these to every PNG, and they would shift the colours. */
const DEFAULT_COLOUR_CHUNKS = ['gAMA', 'cHRM', 'sRGB', 'cICP'];
const BMP_LENGTH_OFFSET = 2;
const [ICO_HEADER_BYTES, ICO_ENTRY_BYTES] = [6, 16];

/** ImageMagick refuses a BMP that is longer than its header states. Browsers ignore that field. */
function correctBmpLength(bytes: Buffer, inputFormat: MagickInputFormat): Buffer {
  if (inputFormat !== 'bmp' || bytes.readUInt32LE(BMP_LENGTH_OFFSET) >= bytes.length) return bytes;
  const copy = Buffer.from(bytes);
  copy.writeUInt32LE(copy.length, BMP_LENGTH_OFFSET);
  return copy;
}

/** Returns the size after orientation, from the header alone. */
export function readSize(bytes: Buffer, inputFormat: MagickInputFormat): Size {
  const info = MagickImageInfo.create(
    correctBmpLength(bytes, inputFormat),
    new MagickReadSettings({ format: MAGICK_FORMATS[inputFormat] }),
  );
  return info.orientation < 5 ? getSize(info) : { width: info.height, height: info.width };
}

/** An old icon states only its colour count, where 0 means 256. */
function readIconBitCount(ico: Buffer, index: number): number {
  const entryOffset = ICO_HEADER_BYTES + index * ICO_ENTRY_BYTES;
  return ico.readUInt16LE(entryOffset + 6) || Math.log2(ico[entryOffset + 2] || 256);
}

/** For an icon, converts the largest image, and among equal sizes that of the highest bit depth. */
export function convertToPng(bytes: Buffer, inputFormat: MagickInputFormat): Buffer {
  const content = correctBmpLength(bytes, inputFormat);
  const png = ImageMagick.readCollection(content, MAGICK_FORMATS[inputFormat], (images) => {
    if (inputFormat === 'JPEG XL' && images.length > 1)
      throw new Error('animated JPEG XL is not supported');
    const getArea = (index: number): number => images[index].width * images[index].height;
    const indices = inputFormat === 'ico' ? [...images.keys()] : [0];
    indices.sort(
      (a, b) => getArea(b) - getArea(a) || readIconBitCount(bytes, b) - readIconBitCount(bytes, a),
    );
    const image = images[indices[0]];
    image.autoOrient();
    // The fastest compression, with no filter.
    image.quality = 10;
    return image.write(MagickFormat.Png, (data) => Buffer.from(data));
  });
  const [header, ...chunks] = parseChunks(png).slice(0, -1);
  const hasProfile = chunks.some(({ type }) => type === 'iCCP');
  return buildPng([
    header,
    ...(inputFormat === 'HEIC' && !hasProfile ? convertNclxToChunks(bytes) : []),
    ...chunks.filter(({ type }) => !DEFAULT_COLOUR_CHUNKS.includes(type)),
  ]);
}
