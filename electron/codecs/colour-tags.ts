/** The colour tags that sharp ignores: PNG's chunks, and the nclx box of AVIF. */
import type { Metadata } from 'sharp';
import {
  createCicpSpace,
  createGammaSpace,
  VIDEO_TRANSFERS,
  type ColourSpace,
} from './colour-conversion.ts';
import { findNclx } from './containers/heif.ts';
import { parseChunks, type Chunk } from './containers/png.ts';

/** Code points of ITU-T H.273. */
export interface Cicp {
  primaries: number;
  transfer: number;
}

export interface ColourTags {
  /** The tags as a PNG holds them. */
  chunks: Chunk[];
  cicp?: Cicp;
  /** Set if the tags, and not a profile or sRGB, define the colours. */
  space?: ColourSpace;
}

const COLOUR_CHUNKS = ['cICP', 'mDCV', 'cLLI', 'sRGB', 'gAMA', 'cHRM'];
const UNSPECIFIED = 2;
const SRGB: Cicp = { primaries: 1, transfer: 13 };
const DISPLAY_P3: Cicp = { primaries: 12, transfer: 13 };
const PNG_FIXED_POINT = 100_000;

/** Returns no chunk for sRGB or without an nclx box. PNG requires matrix 0 and the full range. */
export function convertNclxToChunks(file: Buffer): Chunk[] {
  const nclx = findNclx(file);
  if (!nclx) return [];
  const [primaries, transfer] = [0, 2].map((offset) => nclx.readUInt16BE(offset));
  const hasSrgbCurve = transfer === UNSPECIFIED || VIDEO_TRANSFERS.includes(transfer);
  const codes = [
    primaries === UNSPECIFIED ? SRGB.primaries : primaries,
    hasSrgbCurve ? SRGB.transfer : transfer,
  ] as const;
  return createCicpSpace(...codes) ? [{ type: 'cICP', data: Buffer.of(...codes, 0, 1) }] : [];
}

/** In the order of precedence of the PNG specification: cICP, a profile, sRGB, gAMA with cHRM. */
export function readColourTags(file: Buffer, { format, icc }: Metadata): ColourTags {
  let chunks: Chunk[] = format === 'heif' && !icc ? convertNclxToChunks(file) : [];
  if (format === 'png')
    chunks = parseChunks(file).filter(({ type }) => COLOUR_CHUNKS.includes(type));
  const findData = (type: string, length: number): Buffer | undefined =>
    chunks.find((chunk) => chunk.type === type && chunk.data.length === length)?.data;

  const [primaries, transfer] = findData('cICP', 4) ?? [];
  // macOS tags a screenshot both ways, and more formats can hold the profile.
  const isRedundant = icc && primaries === DISPLAY_P3.primaries && transfer === DISPLAY_P3.transfer;
  if (primaries !== undefined && !isRedundant) {
    return { chunks, cicp: { primaries, transfer }, space: createCicpSpace(primaries, transfer) };
  }
  const gamma = findData('gAMA', 4)?.readUInt32BE(0);
  if (icc || findData('sRGB', 1) || !gamma) return { chunks };
  const coordinates = findData('cHRM', 32);
  const chromaticities =
    coordinates &&
    Array.from({ length: 8 }, (_, i) => coordinates.readUInt32BE(4 * i) / PNG_FIXED_POINT);
  return { chunks, space: createGammaSpace(PNG_FIXED_POINT / gamma, chromaticities) };
}
