/** The densities that sharp doesn't handle: a BMP's, and unequal ones on the two axes, as faxes have. */
import type { Metadata } from 'sharp';
import type { Format } from '../shared/formats.ts';
import { buildPng, parseChunks } from './containers/png.ts';
import { TAGS, TiffDirectories } from './containers/tiff-directory.ts';

const EXIF_PREFIX = 'Exif\0\0';
const JFIF_DENSITY_OFFSET = 14;
const BMP_DENSITY_OFFSET = 38;
const METRES_PER_INCH = 0.0254;

const hasJfif = (file: Buffer): boolean => file.toString('latin1', 6, 11) === 'JFIF\0';
const findPhysicalChunk = (chunks: ReturnType<typeof parseChunks>): Buffer | undefined =>
  chunks.find(({ type, data }) => type === 'pHYs' && data.length === 9)?.data;

function readTiffRatio(tiff: Buffer): number {
  const directories = new TiffDirectories(tiff);
  const [firstDirectory] = directories.listDirectories();
  const readResolution = (tag: number): number => directories.readTag(firstDirectory, tag) ?? NaN;
  return readResolution(TAGS.yResolution) / readResolution(TAGS.xResolution);
}

function readStoredRatio(file: Buffer, { format, exif }: Metadata): number {
  const physicalChunk = format === 'png' && findPhysicalChunk(parseChunks(file));
  if (physicalChunk) return physicalChunk.readUInt32BE(4) / physicalChunk.readUInt32BE(0);
  if (format === 'tiff') return readTiffRatio(file);
  const prefixLength = exif?.indexOf(EXIF_PREFIX) === 0 ? EXIF_PREFIX.length : 0;
  const exifRatio = exif && readTiffRatio(exif.subarray(prefixLength));
  if (exifRatio || !hasJfif(file)) return exifRatio ?? NaN;
  return file.readUInt16BE(JFIF_DENSITY_OFFSET + 2) / file.readUInt16BE(JFIF_DENSITY_OFFSET);
}

/** Returns the horizontal density, and the vertical over the horizontal, once oriented. */
export function readDensity(
  file: Buffer,
  header: Metadata,
): { density?: number; densityRatio: number } {
  let ratio = NaN;
  try {
    ratio = readStoredRatio(file, header);
  } catch {
    // Damaged EXIF doesn't make the pixels unreadable.
  }
  const { density, orientation = 1 } = header;
  if (!(ratio > 0 && Number.isFinite(ratio))) return { density, densityRatio: 1 };
  if (orientation < 5) return { density, densityRatio: ratio };
  return { density: density && density * ratio, densityRatio: 1 / ratio };
}

/** An OS/2 header, of under 40 bytes, has no density. */
export function readBmpDensity(head: Buffer): number | undefined {
  if (head[14] < 40 || head.length < BMP_DENSITY_OFFSET + 4) return undefined;
  return Math.round(head.readInt32LE(BMP_DENSITY_OFFSET) * METRES_PER_INCH);
}

/** Multiplies the vertical density of a still that sharp has encoded. It may change file. */
export function applyDensityRatio(file: Buffer, format: Format, ratio: number): Buffer {
  if (ratio === 1 || format === 'gif') return file;
  if (format === 'png') {
    const chunks = parseChunks(file).slice(0, -1);
    const physicalChunk = findPhysicalChunk(chunks);
    physicalChunk?.writeUInt32BE(
      Math.min(Math.round(physicalChunk.readUInt32BE(0) * ratio), 2 ** 31 - 1),
      4,
    );
    return buildPng(chunks);
  }
  if (hasJfif(file)) {
    const density = Math.round(file.readUInt16BE(JFIF_DENSITY_OFFSET) * ratio);
    file.writeUInt16BE(Math.min(density, 0xffff), JFIF_DENSITY_OFFSET + 2);
  }
  // With a byte order, since the prefix alone also occurs in an AVIF's index.
  const exifOffset = Math.max(
    ...['II*\0', 'MM\0*'].map((magic) => file.indexOf(EXIF_PREFIX + magic)),
  );
  const tiff =
    format === 'tiff' ? file : exifOffset >= 0 && file.subarray(exifOffset + EXIF_PREFIX.length);
  if (!tiff) return file;
  const directories = new TiffDirectories(tiff);
  const [firstDirectory] = directories.listDirectories();
  const density = directories.readTag(firstDirectory, TAGS.xResolution) ?? 0;
  directories.writeRational(firstDirectory, TAGS.yResolution, density * ratio);
  return file;
}
