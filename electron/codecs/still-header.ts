/** Reads the header of a still image file without loading the file. */
import { resolve } from 'node:path';
import { getSize, type Size } from '../shared/geometry.ts';
import { parseChunks } from './containers/png.ts';
import { readHeader } from './decode.ts';
import { readBmpDensity } from './density.ts';
import { detectFormat, readFileHead, type InputFormat } from './detect-format.ts';
import type { ImageFile, ImageInfo } from './open-image.ts';

/** Enough for the metadata that precedes the pixels in nearly every file. */
const HEAD_BYTES = 1 << 18;

type HeaderFields = Pick<ImageFile, 'xmp' | 'density'>;

/** ImageMagick rejects the head of a BMP as truncated. A negative height means top-down rows. */
function parseBmpHeader(head: Buffer): (Size & HeaderFields) | undefined {
  const hasOs2Header = head[14] === 12;
  const [width, height] = hasOs2Header
    ? [head.readUInt16LE(18), head.readUInt16LE(20)]
    : [head.readInt32LE(18), Math.abs(head.readInt32LE(22))];
  return width > 0 && height > 0 ? { width, height, density: readBmpDensity(head) } : undefined;
}

async function readStillSize(
  path: string,
  head: Buffer,
  inputFormat: InputFormat,
): Promise<(Size & HeaderFields) | undefined> {
  if (inputFormat === 'bmp') return parseBmpHeader(head);
  if (inputFormat === 'HEIC' || inputFormat === 'JPEG XL') {
    return (await import('./magick.ts')).readSize(head, inputFormat);
  }
  if (inputFormat === 'png') {
    // sharp reports an APNG as a still. Its acTL chunk precedes the first IDAT chunk.
    const chunk = parseChunks(head).find(({ type }) => type === 'acTL' || type === 'IDAT');
    if (chunk?.type !== 'IDAT') return undefined;
  } else if (!['jpeg', 'webp', 'avif', 'tiff'].includes(inputFormat)) return undefined;
  // libvips parses a trailing `[...]` in a path as load options.
  if (path.trimEnd().endsWith(']')) return undefined;
  const { pages = 1, autoOrient, xmpAsString, density } = await readHeader(resolve(path));
  return pages === 1 ? { ...autoOrient, xmp: xmpAsString, density } : undefined;
}

/** Returns undefined if only openImage can describe the file: it has frames, pages or an error. */
export async function readStillHeader(
  path: string,
): Promise<({ info: ImageInfo } & HeaderFields) | undefined> {
  const head = await readFileHead(path, HEAD_BYTES);
  const inputFormat = detectFormat(head);
  if (!inputFormat) return undefined;
  const still = await readStillSize(path, head, inputFormat).catch(() => undefined);
  return (
    still && {
      info: { inputFormat, layout: 'still', sizes: [getSize(still)] },
      xmp: still.xmp,
      density: still.density,
    }
  );
}
