/** One frame of a live source. Its cells' cache keys are hashes of the pixels that they depend on. */
import { hash } from 'node:crypto';
import {
  containsRect,
  expandRect,
  getSize,
  intersectRects,
  translateRect,
  type Point,
  type Rect,
  type Size,
} from '../shared/geometry.ts';
import { getCellSide } from '../shared/magnifier.ts';
import { cropRaster, type RasterRegion } from '../shared/raster.ts';
import type { ScaleMapping } from '../shared/scale-mapping.ts';
import type { Cell, SourceFrame } from '../tiles/tile-source.ts';
import { hasSamePixels } from './frame-comparison.ts';

/** Expands a rectangle to the grid of cells, which has a corner at gridOrigin. */
export function alignToGrid({ x, y, width, height }: Rect, side: number, gridOrigin: Point): Rect {
  const snapCoordinate = (
    value: number,
    round: (cellCount: number) => number,
    origin: number,
  ): number => round((value - origin) / side) * side + origin;
  const [left, top] = [
    snapCoordinate(x, Math.floor, gridOrigin.x),
    snapCoordinate(y, Math.floor, gridOrigin.y),
  ];
  const right = snapCoordinate(x + width, Math.ceil, gridOrigin.x);
  const bottom = snapCoordinate(y + height, Math.ceil, gridOrigin.y);
  return { x: left, y: top, width: right - left, height: bottom - top };
}

const getRectKey = ({ x, y, width, height }: Rect): string => `${x},${y},${width},${height}`;

export class Snapshot implements SourceFrame {
  /** RGBA. */
  readonly pixels: RasterRegion;
  readonly area: Rect;
  /** The grid scrolls with the content, so that its cells stay the same and are found in the cache. */
  gridOrigin: Point = { x: 0, y: 0 };
  readonly #margin: number;
  /** The pixels that have the model's whole margin, or the area's edge, on every side. */
  readonly #usableRect: Rect;
  /** By zoom and position key. */
  readonly #cells = new Map<string, Cell | undefined>();
  /** By rectangle key. */
  readonly #contentHashes = new Map<string, string>();
  /** The previous frame's hashes, which hold for the rows of overlap that have only scrolled. */
  #inherited?: { hashes: Map<string, string>; offset: Point; overlap: Rect; isSameRow: boolean[] };

  constructor(pixels: RasterRegion, area: Rect, margin: number) {
    this.pixels = pixels;
    this.area = area;
    this.#margin = margin;
    const insetAxis = (axis: keyof Point, side: keyof Size): [start: number, length: number] => {
      const end = pixels[axis] + pixels[side];
      const start = pixels[axis] > 0 ? pixels[axis] + margin : 0;
      return [start, (end < area[side] ? end - margin : end) - start];
    };
    const [[x, width], [y, height]] = [insetAxis('x', 'width'), insetAxis('y', 'height')];
    this.#usableRect = { x, y, width, height };
  }

  /** The output size isn't rounded, so that a cell's output is independent of the area's size. */
  getMapping(zoom: number): ScaleMapping {
    const { width, height } = this.area;
    return {
      inputSize: getSize(this.area),
      outputSize: { width: width * zoom, height: height * zoom },
    };
  }

  /** Saves hashing the cells that previous also has, scrollOffset rows higher. */
  inheritHashes(previous: Snapshot, scrollOffset: number): void {
    const offset = { x: 0, y: scrollOffset };
    const scrolled = { ...previous.pixels, ...translateRect(previous.pixels, offset) };
    const overlap = intersectRects(scrolled, this.pixels);
    if (!overlap) return;
    const isSameRow = Array.from({ length: overlap.height }, (_, index) =>
      hasSamePixels(scrolled, this.pixels, { ...overlap, y: overlap.y + index, height: 1 }),
    );
    this.#inherited = { hashes: previous.#contentHashes, offset, overlap, isSameRow };
  }

  /** Returns the cells that intersect rect, row by row. */
  listCells(rect: Rect, zoom: number): Cell[] {
    const side = getCellSide(zoom);
    const { x, y, width, height } = alignToGrid(rect, side, this.gridOrigin);
    const cells: Cell[] = [];
    for (let top = y; top < y + height; top += side) {
      for (let left = x; left < x + width; left += side) {
        // The key scrolls with the content, so that the renderer can move its tile.
        const positionKey = `${left},${top - this.gridOrigin.y}`;
        const memoKey = `${zoom} ${positionKey}`;
        if (!this.#cells.has(memoKey)) {
          const square = { x: left, y: top, width: side, height: side };
          const cell = intersectRects(square, this.#usableRect);
          this.#cells.set(
            memoKey,
            cell && { ...cell, positionKey, cacheKey: this.#computeCacheKey(cell, zoom) },
          );
        }
        const cell = this.#cells.get(memoKey);
        if (cell) cells.push(cell);
      }
    }
    return cells;
  }

  #computeCacheKey(cell: Rect, zoom: number): string {
    const padded = expandRect(cell, this.#margin, this.area);
    const shape = [cell.x - padded.x, cell.y - padded.y, cell.width, cell.height, padded.width];
    // At a fractional zoom, the output also depends on where the cell starts in an output pixel.
    const phase = `${(cell.x * zoom) % 1},${(cell.y * zoom) % 1}`;
    const contentHash =
      this.#findInheritedHash(padded) ??
      hash('sha1', cropRaster(this.pixels, padded).data, 'base64');
    this.#contentHashes.set(getRectKey(padded), contentHash);
    return `${zoom} ${phase} ${shape.join()} ${contentHash}`;
  }

  #findInheritedHash(rect: Rect): string | undefined {
    if (!this.#inherited) return undefined;
    const { hashes, offset, overlap, isSameRow } = this.#inherited;
    const start = rect.y - overlap.y;
    const isSame =
      containsRect(overlap, rect) && !isSameRow.slice(start, start + rect.height).includes(false);
    return isSame ? hashes.get(getRectKey(translateRect(rect, offset, -1))) : undefined;
  }
}
