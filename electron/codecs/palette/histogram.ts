/** Counts the colours of an 8-bit raster. A colour is packed as ABGR in a signed 32-bit integer. */
import type { Raster } from '../../shared/raster.ts';

/** Every flat area with sides of 15 pixels contains an aligned block with sides of 8. */
const FLAT_BLOCK_SIDE = 8;
/** An image with more colours is a photograph, which no palette reproduces. */
const MAX_COLOUR_COUNT = 500_000;

export interface Histogram {
  /** The keys are in the order of their indices. */
  indexByColour: Map<number, number>;
  pixelCounts: number[];
}

function readColour({ data, channels }: Raster, pixelIndex: number): number {
  const offset = pixelIndex * channels;
  const alpha = channels === 4 ? data[offset + 3] : 255;
  return data[offset] | (data[offset + 1] << 8) | (data[offset + 2] << 16) | (alpha << 24);
}

/** Calls callback for each run of equal pixels, until it returns false. Returns whether it never did. */
export function visitRuns(
  raster: Raster,
  callback: (colour: number, start: number, end: number) => boolean,
): boolean {
  const pixelCount = raster.width * raster.height;
  for (let start = 0, end = 1; start < pixelCount; start = end++) {
    const colour = readColour(raster, start);
    while (end < pixelCount && readColour(raster, end) === colour) end++;
    if (!callback(colour, start, end)) return false;
  }
  return true;
}

/** Returns undefined if raster has over MAX_COLOUR_COUNT colours. */
export function countColours(raster: Raster): Histogram | undefined {
  const indexByColour = new Map<number, number>();
  const pixelCounts: number[] = [];
  const isComplete = visitRuns(raster, (colour, start, end) => {
    const index = indexByColour.get(colour);
    if (index === undefined) indexByColour.set(colour, pixelCounts.push(end - start) - 1);
    else pixelCounts[index] += end - start;
    return pixelCounts.length <= MAX_COLOUR_COUNT;
  });
  return isComplete ? { indexByColour, pixelCounts } : undefined;
}

function isFlatBlock(raster: Raster, firstIndex: number): boolean {
  const colour = readColour(raster, firstIndex);
  for (let y = 0; y < FLAT_BLOCK_SIDE; y++) {
    for (let x = 0; x < FLAT_BLOCK_SIDE; x++)
      if (readColour(raster, firstIndex + y * raster.width + x) !== colour) return false;
  }
  return true;
}

export function findFlatColours(raster: Raster): Set<number> {
  const colours = new Set<number>();
  for (let y = 0; y + FLAT_BLOCK_SIDE <= raster.height; y += FLAT_BLOCK_SIDE) {
    for (let x = 0; x + FLAT_BLOCK_SIDE <= raster.width; x += FLAT_BLOCK_SIDE) {
      const firstIndex = y * raster.width + x;
      const colour = readColour(raster, firstIndex);
      if (!colours.has(colour) && isFlatBlock(raster, firstIndex)) colours.add(colour);
    }
  }
  return colours;
}
