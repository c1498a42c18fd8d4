/** Finds the output to move or to compute again when an input changes, such as between two frames. */
import {
  getPixelCount,
  splitIntoTiles,
  splitRect,
  type Point,
  type Rect,
} from '../shared/geometry.ts';
import type { Raster } from '../shared/raster.ts';
import type { ScaleMapping } from '../shared/scale-mapping.ts';
import { findUnequalCells, type CellGrid } from './cell-grid.ts';

/** The granularity of change detection, in pixels. */
const CELL_SIDE = 4;
/** The fixed cost of a tile, as a number of pixels that take as long. */
const TILE_OVERHEAD_PIXEL_COUNT = 1024;

interface ChangeOptions {
  margin: number;
  tileSide: number;
  /** How far some of the content has moved, if any has. */
  offset?: Point;
}

export interface OutputChanges {
  /** Disjoint tiles to upscale again. */
  tiles: Rect[];
  /** The input's rectangles whose output exists at another position, in row-major order. */
  movedRects: Rect[];
}

/** Returns the bounding rectangle of the flagged cells in a rectangle of cells, and their number. */
function findFlaggedBounds(
  { flags, columnCount }: CellGrid,
  { x, y, width, height }: Rect,
): [Rect, number] {
  let [left, top, right, bottom, count] = [x + width, y + height, x, y, 0];
  for (let row = y; row < y + height; row++) {
    for (let column = x; column < x + width; column++) {
      if (flags[row * columnCount + column] === 0) continue;
      left = Math.min(left, column);
      right = Math.max(right, column + 1);
      top = Math.min(top, row);
      bottom = row + 1;
      count++;
    }
  }
  return [{ x: left, y: top, width: right - left, height: bottom - top }, count];
}

/** Covers the flagged cells of a rectangle with tiles. Splits it where that saves more than a margin costs. */
function coverFlaggedCells(grid: CellGrid, cells: Rect, margin: number): Rect[] {
  const [bounds, count] = findFlaggedBounds(grid, cells);
  if (count === 0) return [];
  const tile = grid.toPixelRect(bounds);
  if ((getPixelCount(bounds) - count) * CELL_SIDE ** 2 <= TILE_OVERHEAD_PIXEL_COUNT) return [tile];
  const estimateCost = ({ width, height }: Rect): number =>
    (width + 2 * margin) * (height + 2 * margin) + TILE_OVERHEAD_PIXEL_COUNT;
  const parts = splitRect(bounds).flatMap((half) => coverFlaggedCells(grid, half, margin));
  return parts.reduce((sum, part) => sum + estimateCost(part), 0) < estimateCost(tile)
    ? parts
    : [tile];
}

/** Flags the cells whose output differs from that of previous, after that is moved by offset. */
function findStaleCells(
  previous: Raster,
  current: Raster,
  margin: number,
  offset?: Point,
): CellGrid {
  const grid = findUnequalCells(previous, current, CELL_SIDE, offset);
  const { columnCount: width, rowCount: height } = grid;
  // Content that moves to an edge gets replicated pixels in place of its neighbours.
  if (offset?.x) grid.flagCells({ x: offset.x < 0 ? 0 : width - 1, y: 0, width: 1, height });
  if (offset?.y) grid.flagCells({ x: 0, y: offset.y < 0 ? 0 : height - 1, width, height: 1 });
  grid.dilateFlags(margin);
  return grid;
}

/** Returns offset in output pixels, or undefined if that isn't a whole number of them. */
export function scaleOffset(
  offset: Point,
  { inputSize, outputSize }: ScaleMapping,
): Point | undefined {
  const x = (offset.x * outputSize.width) / inputSize.width;
  const y = (offset.y * outputSize.height) / inputSize.height;
  return Number.isInteger(x) && Number.isInteger(y) ? { x, y } : undefined;
}

export function findOutputChanges(
  previous: Raster,
  current: Raster,
  { margin, tileSide, offset }: ChangeOptions,
): OutputChanges {
  const stale = findStaleCells(previous, current, margin);
  let movedRects: Rect[] = [];
  if (offset) {
    const moved = findStaleCells(previous, current, margin, offset);
    for (let i = 0; i < moved.flags.length; i++) {
      moved.flags[i] = stale.flags[i] & ~moved.flags[i];
      stale.flags[i] &= ~moved.flags[i];
    }
    movedRects = moved.listRuns().map((run) => moved.toPixelRect(run));
  }
  const gridSize = { width: stale.columnCount, height: stale.rowCount };
  const tiles = splitIntoTiles(gridSize, Math.max(1, Math.floor(tileSide / CELL_SIDE))).flatMap(
    (cells) => coverFlaggedCells(stale, cells, margin),
  );
  return { tiles, movedRects };
}
