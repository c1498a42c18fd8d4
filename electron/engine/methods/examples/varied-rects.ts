import {
  expandRect,
  splitIntoTiles,
  translateRect,
  type Rect,
  type Size,
} from '../../../shared/geometry.ts';
import { getPixelOffset, type RasterRegion } from '../../../shared/raster.ts';

const CELL_SIDE = 16;

function isUniform(source: RasterRegion, { x, y, width, height }: Rect): boolean {
  const { data, channels } = source;
  const firstOffset = getPixelOffset(source, x, y);
  for (let row = y; row < y + height; row++) {
    const start = getPixelOffset(source, x, row);
    for (let c = 0; c < channels; c++) if (data[start + c] !== data[firstOffset + c]) return false;
    const end = start + width * channels;
    for (let i = start + channels; i < end; i++) if (data[i] !== data[i - channels]) return false;
  }
  return true;
}

/** Returns rectangles that cover tile, except for cells that have one colour within margin. */
export function findVariedRects(
  source: RasterRegion,
  tile: Rect,
  imageSize: Size,
  margin: number,
): Rect[] {
  const rects: Rect[] = [];
  for (const localCell of splitIntoTiles(tile, CELL_SIDE)) {
    const cell = translateRect(localCell, tile);
    if (isUniform(source, expandRect(cell, margin, imageSize))) continue;
    const previous = rects.at(-1);
    if (previous?.y === cell.y && previous.x + previous.width === cell.x)
      previous.width += cell.width;
    else rects.push(cell);
  }
  return rects;
}
