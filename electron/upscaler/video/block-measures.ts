/** Measures blocks of 8-bit RGB pixels. start is a block's first sample, and stride the length of a row. */
import type { Samples } from '../../shared/raster.ts';

/** A difference has a consistent sign if its sum is this fraction of the sum of its magnitudes. */
const MIN_CONSISTENCY = 0.9;

export interface Difference {
  /** In levels of luma or chroma, whichever differs most. */
  peak: number;
  mean: number;
  /** The magnitude of the sum of the luma's differences if their sign is consistent, or else 0. */
  consistentSum: number;
}

/** Compares a block of a with the block that is distance samples earlier in b. Stops past maxPeak. */
export function measureDifference(
  a: Samples,
  b: Samples,
  start: number,
  distance: number,
  width: number,
  height: number,
  stride: number,
  maxPeak: number,
): Difference {
  let lumaSum = 0;
  let magnitudeSum = 0;
  let blueSum = 0;
  let redSum = 0;
  let peak = 0;
  for (let rowStart = start; rowStart < start + height * stride; rowStart += stride) {
    for (let i = rowStart; i < rowStart + 3 * width; i += 3) {
      const red = a[i] - b[i - distance];
      const blue = a[i + 2] - b[i + 2 - distance];
      // All of these have 8 fractional bits.
      const luma = 54 * red + 183 * (a[i + 1] - b[i + 1 - distance]) + 19 * blue;
      const blueChroma = (256 * blue - luma) >> 1;
      const redChroma = (256 * red - luma) >> 1;
      lumaSum += luma;
      magnitudeSum += Math.abs(luma);
      blueSum += blueChroma;
      redSum += redChroma;
      peak = Math.max(peak, Math.abs(luma), Math.abs(blueChroma), Math.abs(redChroma));
    }
    if (peak > 256 * maxPeak) break;
  }
  const sum = Math.abs(lumaSum);
  return {
    peak: peak / 256,
    mean: Math.max(sum, Math.abs(blueSum), Math.abs(redSum)) / (256 * width * height),
    consistentSum: sum >= MIN_CONSISTENCY * magnitudeSum ? sum / 256 : 0,
  };
}

/** Returns the largest range of a channel in a block of RGB pixels. */
export function measureRange(
  data: Samples,
  start: number,
  width: number,
  height: number,
  stride: number,
): number {
  let range = 0;
  for (let c = 0; c < 3; c++) {
    let min = 255;
    let max = 0;
    for (let rowStart = start + c; rowStart < start + height * stride; rowStart += stride) {
      for (let i = rowStart; i < rowStart + 3 * width; i += 3) {
        min = Math.min(min, data[i]);
        max = Math.max(max, data[i]);
      }
    }
    range = Math.max(range, max - min);
  }
  return range;
}
