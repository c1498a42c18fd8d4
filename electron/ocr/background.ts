/** Estimates the colour behind each pixel of a screen, which may have light and dark panels. */
import type { Raster } from '../shared/raster.ts';

/** The maximum range of a channel over 3×3 flat pixels. It allows for codec noise. */
const FLAT_RANGE = 12;
/** A flat region whose longest row has fewer pixels is never a background. */
const MIN_BACKGROUND_RUN = 16;
/** No glyph has a horizontal stroke this long, or is twice this high. */
const MAX_GLYPH_RUN = 100;
/** No glyph's longest horizontal stroke exceeds this multiple of its height. */
const MAX_GLYPH_ASPECT = 1.3;
/** A line of text shares a background with what is beside it, more than with what is above it. */
const VERTICAL_DISTANCE_WEIGHT = 3;

function findFlatPixels({ width, height, data }: Raster): Uint8Array {
  const isFlat = new Uint8Array(width * height).fill(1);
  for (let y = 0; y < height; y++) {
    const [top, bottom] = [Math.max(0, y - 1), Math.min(height - 1, y + 1)];
    for (let x = 0; x < width; x++) {
      const [left, right] = [Math.max(0, x - 1), Math.min(width - 1, x + 1)];
      const offset = (y * width + x) * 3;
      let range = 0;
      for (let row = top; row <= bottom && range <= FLAT_RANGE; row++) {
        for (let other = (row * width + left) * 3; other <= (row * width + right) * 3; other += 3) {
          range = Math.max(
            range,
            Math.abs(data[other] - data[offset]),
            Math.abs(data[other + 1] - data[offset + 1]),
            Math.abs(data[other + 2] - data[offset + 2]),
          );
        }
      }
      if (range > FLAT_RANGE) isFlat[y * width + x] = 0;
    }
  }
  return isFlat;
}

/** Returns a mask of the connected flat regions that are too wide or too high to be in a glyph. */
function findBackgroundPixels(raster: Raster): Uint8Array {
  const { width } = raster;
  const isUnvisited = findFlatPixels(raster);
  const isBackground = new Uint8Array(isUnvisited.length);
  for (let seed = isUnvisited.indexOf(1); seed >= 0; seed = isUnvisited.indexOf(1, seed)) {
    const runs: { start: number; end: number }[] = [];
    const visitRun = (index: number): void => {
      const rowStart = index - (index % width);
      let [start, end] = [index, index + 1];
      while (start > rowStart && isUnvisited[start - 1]) start--;
      while (end < rowStart + width && isUnvisited[end]) end++;
      isUnvisited.fill(0, start, end);
      runs.push({ start, end });
    };
    visitRun(seed);
    let [maxRunLength, lastIndex] = [0, seed];
    for (const { start, end } of runs) {
      maxRunLength = Math.max(maxRunLength, end - start);
      lastIndex = Math.max(lastIndex, start);
      for (let index = start; index < end; index++) {
        if (index >= width && isUnvisited[index - width]) visitRun(index - width);
        if (index + width < isUnvisited.length && isUnvisited[index + width])
          visitRun(index + width);
      }
    }
    const rowCount = Math.floor(lastIndex / width) - Math.floor(seed / width) + 1;
    const minRunLength = Math.max(MIN_BACKGROUND_RUN, MAX_GLYPH_ASPECT * (rowCount + 2));
    if (maxRunLength >= Math.min(MAX_GLYPH_RUN, minRunLength) || rowCount > 2 * MAX_GLYPH_RUN) {
      for (const { start, end } of runs) isBackground.fill(1, start, end);
    }
  }
  return isBackground;
}

/** Returns the index of a pixel whose green is the commonest. */
function findCommonestPixel({ data }: Raster): number {
  const counts = new Uint32Array(256);
  let commonest = 1;
  for (let offset = 1; offset < data.length; offset += 3) {
    if (++counts[data[offset]] > counts[data[commonest]]) commonest = offset;
  }
  return (commonest - 1) / 3;
}

/** Returns the index of each pixel's nearest background pixel. raster is 8-bit RGB. */
export function mapBackground(raster: Raster): Uint32Array {
  const { width, height } = raster;
  const isBackground = findBackgroundPixels(raster);
  const nearest = new Uint32Array(isBackground.length);
  if (!isBackground.includes(1)) return nearest.fill(findCommonestPixel(raster));
  const distances = new Uint32Array(nearest.length).fill(2 ** 30);
  const adoptNeighbour = (index: number, neighbour: number, cost: number): void => {
    if (distances[neighbour] + cost >= distances[index]) return;
    distances[index] = distances[neighbour] + cost;
    nearest[index] = nearest[neighbour];
  };
  // A two-pass chamfer distance transform.
  for (let y = 0, index = 0; y < height; y++) {
    for (let x = 0; x < width; x++, index++) {
      if (isBackground[index]) [distances[index], nearest[index]] = [0, index];
      if (x > 0) adoptNeighbour(index, index - 1, 1);
      if (y > 0) adoptNeighbour(index, index - width, VERTICAL_DISTANCE_WEIGHT);
    }
  }
  for (let y = height - 1, index = nearest.length - 1; y >= 0; y--) {
    for (let x = width - 1; x >= 0; x--, index--) {
      if (x < width - 1) adoptNeighbour(index, index + 1, 1);
      if (y < height - 1) adoptNeighbour(index, index + width, VERTICAL_DISTANCE_WEIGHT);
    }
  }
  return nearest;
}
