/** Detects a file's format from its first bytes. A file of any other format reaches no decoder. */
import { createReadStream } from 'node:fs';
import { extname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { INPUT_EXTENSIONS } from '../shared/formats.ts';

const HEAD_BYTES = 64;

/* eslint-disable no-control-regex */
const SIGNATURES = {
  png: /^\x89PNG\r\n\x1a\n/,
  jpeg: /^\xff\xd8\xff/,
  webp: /^RIFF.{4}WEBP/s,
  'animated AVIF': /^.{4}ftyp(.{4})*avis/s,
  avif: /^.{4}ftyp(.{4})*avif/s,
  HEIC: /^.{4}ftyp(heic|heix|hevc|mif1|msf1)/s,
  'JPEG XL': /^(\xff\x0a|\0\0\0\x0cJXL )/,
  tiff: /^(II[*+]\0|MM\0[*+])/,
  gif: /^GIF8[79]a/,
  bmp: /^BM.{12}[\x0c\x10\x28\x34\x38\x40\x6c\x7c]\0\0\0/s,
  ico: /^\0\0\x01\0[^\0]\0.{3}[\0\xff][\0\x01]\0/s,
};
/* eslint-enable no-control-regex */

export type InputFormat = keyof typeof SIGNATURES;

export const INPUT_FORMAT_LIST = 'PNG, JPEG, WebP, AVIF, TIFF, GIF, BMP, ICO, HEIC or JPEG XL';
export const NOT_AN_IMAGE_MESSAGE = `not an image: expected a ${INPUT_FORMAT_LIST} file`;

export function detectFormat(bytes: Buffer): InputFormat | undefined {
  const head = bytes.toString('latin1', 0, HEAD_BYTES);
  return (Object.keys(SIGNATURES) as InputFormat[]).find((format) => SIGNATURES[format].test(head));
}

export function hasImageExtension(path: string): boolean {
  return INPUT_EXTENSIONS.includes(extname(path).toLowerCase());
}

/** Reads the first byteCount bytes. The default is enough for detectFormat. */
export function readFileHead(path: string, byteCount = HEAD_BYTES): Promise<Buffer> {
  return buffer(createReadStream(path, { end: byteCount - 1 }));
}

/** Throws if path is an image, so that a dictionary never replaces one. */
export async function assertNotImageFile(path: string): Promise<void> {
  if (await readFileHead(path).then(detectFormat, () => undefined)) {
    throw new Error(`${path} is an image: choose another path for the dictionary`);
  }
}
