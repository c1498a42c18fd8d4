import { crc32 } from 'node:zlib';
import { intersectRects, type Rect } from '../shared/geometry.ts';
import { getPixelOffset, type RasterRegion } from '../shared/raster.ts';

/** Only this many columns are compared, so that a sidebar or a scroll bar doesn't affect the result. */
const COLUMN_COUNT = 96;

/** Returns how far down the content at the centre of focus has moved, by a vote of its rows, or 0. */
export function estimateScrollOffset(
  before: RasterRegion,
  after: RasterRegion,
  focus: Rect,
): number {
  const columns = {
    ...after,
    x: focus.x + ((focus.width - COLUMN_COUNT) >> 1),
    width: COLUMN_COUNT,
  };
  const overlap = intersectRects(before, after);
  const band = overlap && intersectRects(overlap, columns);
  if (!band) return 0;
  const indexRowsByHash = (region: RasterRegion): Map<number, number | undefined> => {
    const rows = new Map<number, number | undefined>();
    for (let y = band.y; y < band.y + band.height; y++) {
      const offset = getPixelOffset(region, band.x, y);
      const rowHash = crc32(region.data.subarray(offset, offset + band.width * region.channels));
      // A row that occurs twice, as a blank one does, gets no vote.
      rows.set(rowHash, rows.has(rowHash) ? undefined : y);
    }
    return rows;
  };
  const previousRows = indexRowsByHash(before);
  const votes = new Map([[0, 0]]);
  for (const [rowHash, y] of indexRowsByHash(after)) {
    const previousY = previousRows.get(rowHash);
    if (y === undefined || previousY === undefined) continue;
    votes.set(y - previousY, (votes.get(y - previousY) ?? 0) + 1);
  }
  return [...votes].reduce((best, vote) => (vote[1] > best[1] ? vote : best))[0];
}
