import { getBoundingRect, intersectRects, padRect, type Rect } from '../shared/geometry.ts';
import { getPixelOffset, type RasterRegion } from '../shared/raster.ts';

/** Changes that are this close belong to one rectangle, as the letters of a word or the dot of an i do. */
const [MAX_COLUMN_GAP, MAX_ROW_GAP] = [24, 5];
/** More rectangles than this are the noise of a video. */
const MAX_RECT_COUNT = 64;

function getRowPixels(region: RasterRegion, { x, width }: Rect, y: number): Int32Array {
  const { buffer, byteOffset } = region.data;
  return new Int32Array(buffer, byteOffset + getPixelOffset(region, x, y), width);
}

function addRun(rects: Rect[], run: Rect): Rect[] {
  const padded = padRect(run, MAX_ROW_GAP);
  const isNear = (rect: Rect): boolean => Boolean(intersectRects(rect, padded));
  return [
    ...rects.filter((rect) => !isNear(rect)),
    rects.filter(isNear).reduce(getBoundingRect, run),
  ];
}

/**
 * Returns the bounds of each cluster of pixels in which after differs from before, which contains it.
 * Both are RGBA. Returns none if there are more than MAX_RECT_COUNT.
 */
export function findChangedRects(before: RasterRegion, after: RasterRegion): Rect[] {
  let rects: Rect[] = [];
  for (let y = after.y; y < after.y + after.height; y++) {
    const [beforeRow, afterRow] = [getRowPixels(before, after, y), getRowPixels(after, after, y)];
    for (let x = 0; x < afterRow.length; x++) {
      if (beforeRow[x] === afterRow[x]) continue;
      const start = x;
      let last = x;
      for (; x < afterRow.length && x - last <= MAX_COLUMN_GAP; x++)
        if (beforeRow[x] !== afterRow[x]) last = x;
      x = last;
      rects = addRun(rects, { x: after.x + start, y, width: last - start + 1, height: 1 });
      if (rects.length > MAX_RECT_COUNT) return [];
    }
  }
  return rects;
}
