import { containsRect, intersectRects, padRect, type Rect } from '../shared/geometry.ts';
import { copyRect, getPixelOffset, type RasterRegion } from '../shared/raster.ts';

/** In pixels. If this much around a covered strip is unchanged, the strip is taken to be unchanged. */
const SURROUNDING_WIDTH = 8;

/** a and b have 8-bit samples, and both contain rect. */
export function hasSamePixels(
  a: RasterRegion,
  b: RasterRegion,
  { x, y, width, height }: Rect,
): boolean {
  const length = width * a.channels;
  for (let row = y; row < y + height; row++) {
    const [aStart, bStart] = [getPixelOffset(a, x, row), getPixelOffset(b, x, row)];
    const aRow = a.data.subarray(aStart, aStart + length) as Uint8Array;
    if (Buffer.compare(aRow, b.data.subarray(bStart, bStart + length) as Uint8Array) !== 0)
      return false;
  }
  return true;
}

/** Returns whether more than half of the rows of rect differ between a and b. */
export function hasMostlyChanged(a: RasterRegion, b: RasterRegion, rect: Rect): boolean {
  if (!containsRect(a, rect) || !containsRect(b, rect)) return false;
  let changedRowCount = 0;
  for (let y = rect.y; y < rect.y + rect.height; y++)
    if (!hasSamePixels(a, b, { ...rect, y, height: 1 })) changedRowCount++;
  return changedRowCount > rect.height / 2;
}

/**
 * Overwrites the narrow strips of pixels that an outline covers with their pixels in previous. Returns
 * false if previous lacks them or may be outdated there, and the strips must then be cropped off.
 */
export function restoreCoveredStrips(
  pixels: RasterRegion,
  previous: RasterRegion,
  strips: Rect[],
): boolean {
  const overlaps = strips.flatMap((strip) => intersectRects(strip, pixels) ?? []);
  if (!overlaps.every((overlap) => containsRect(previous, overlap))) return false;
  for (const overlap of overlaps) copyRect(previous, pixels, overlap);
  return overlaps.every((overlap) => {
    const surroundings = intersectRects(padRect(overlap, SURROUNDING_WIDTH), pixels)!;
    return hasSamePixels(previous, pixels, intersectRects(surroundings, previous)!);
  });
}
