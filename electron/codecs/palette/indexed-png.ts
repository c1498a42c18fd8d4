import { buildPng, parseChunks, type Chunk } from '../containers/png.ts';
import { toBytes } from '../pixels.ts';
import { sharp } from '../sharp.ts';
import type { IndexedImage } from './quantise.ts';

const COLOUR_TYPE_OFFSET = 9;
const INDEXED_COLOUR_TYPE = 3;

/** Returns a PNG that has the pixels of image and the metadata of png. */
export async function encodeIndexedPng(
  { width, height, palette, indices }: IndexedImage,
  png: Buffer,
): Promise<Buffer> {
  // A greyscale PNG stores its samples exactly as an indexed one stores its indices.
  const greyscale = sharp(indices, {
    raw: { width, height, channels: 1 },
    limitInputPixels: false,
  });
  const [header, ...chunks] = parseChunks(
    await toBytes(greyscale.toColourspace('b-w').png({ compressionLevel: 9 })),
  );
  header.data[COLOUR_TYPE_OFFSET] = INDEXED_COLOUR_TYPE;
  const isImageData = ({ type }: Chunk): boolean => type === 'IDAT';
  const metadataChunks = parseChunks(png)
    .slice(1, -1)
    .filter((chunk) => !isImageData(chunk));
  const alphas = Buffer.from(palette.filter((_, index) => index % 4 === 3));
  return buildPng([
    header,
    ...metadataChunks,
    { type: 'PLTE', data: Buffer.from(palette.filter((_, index) => index % 4 < 3)) },
    ...(alphas.some((alpha) => alpha < 255) ? [{ type: 'tRNS', data: alphas }] : []),
    { type: 'IDAT', data: Buffer.concat(chunks.filter(isImageData).map(({ data }) => data)) },
  ]);
}
