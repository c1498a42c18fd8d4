import { clampNumber, createRectAtOrigin, expandRect, intersectRects } from '../shared/geometry.ts';
import type { Raster } from '../shared/raster.ts';
import { isValidScale } from '../shared/scale-mapping.ts';
import { getSourceRect, type View } from '../shared/view.ts';
import { createSourceFrame } from './changing-cells.ts';
import type { Cell, SourceFrame, TileSource } from './tile-source.ts';

/** In output pixels. Smaller tiles would spend most of their time on their margins. */
const TILE_SIDE = 384;

/** A raster that never changes, so that a cell's position and zoom identify its output. */
export class DocumentTileSource implements TileSource {
  frame?: SourceFrame;
  readonly isStale = false;
  readonly isBlocked = false;
  readonly #raster: Raster;

  constructor(raster: Raster) {
    this.#raster = raster;
  }

  getMsUntilRead(): number {
    return this.frame ? Infinity : 0;
  }

  readFrame(): Promise<SourceFrame> {
    return Promise.resolve((this.frame = createSourceFrame(this.#raster)));
  }

  listCells(view: View): Cell[] {
    const { zoom } = view;
    if (!isValidScale(zoom)) throw new RangeError(`expected view.zoom to be a scale, got ${zoom}`);
    const bounds = createRectAtOrigin(this.#raster);
    const side = clampNumber(Math.floor(TILE_SIDE / zoom), 1, TILE_SIDE / 2);
    const { x, y, width, height } = expandRect(
      getSourceRect(view),
      Math.ceil(TILE_SIDE / zoom),
      bounds,
    );
    const cells: Cell[] = [];
    for (let top = y - (y % side); top < y + height; top += side) {
      for (let left = x - (x % side); left < x + width; left += side) {
        const rect = intersectRects({ x: left, y: top, width: side, height: side }, bounds)!;
        const positionKey = `${left},${top}`;
        cells.push({ ...rect, positionKey, cacheKey: `${zoom} ${positionKey}` });
      }
    }
    return cells;
  }
}
