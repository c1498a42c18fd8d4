import { deflateRawSync } from 'node:zlib';
import type { Raster } from '../shared/raster.ts';

/** About this many bytes are compressed, in bands that are spread over the raster. */
const SAMPLE_BYTE_COUNT = 600_000;
const BAND_HEIGHT = 8;

/** Estimates the size of a PNG of an 8-bit raster, in a few milliseconds. */
export function estimateCompressedSize({ data, width, height, channels }: Raster): number {
  const bandLength = Math.min(SAMPLE_BYTE_COUNT, Math.min(BAND_HEIGHT, height) * width * channels);
  const bandCount = Math.floor(Math.min(SAMPLE_BYTE_COUNT, data.length) / bandLength);
  const bands = Array.from({ length: bandCount }, (_, index) => {
    const start = Math.floor(((index + 0.5) * data.length) / bandCount - bandLength / 2);
    return data.subarray(start, start + bandLength) as Uint8Array;
  });
  const sample = Buffer.concat(bands);
  return (deflateRawSync(sample, { level: 3 }).length * data.length) / sample.length;
}
