/** The cells of a sequence's current frame. A cell's cache key is a hash of the pixels that it depends on. */
import { hash } from 'node:crypto';
import { CellGrid, findUnequalCells } from '../engine/cell-grid.ts';
import { createRectAtOrigin, expandRect, getSize } from '../shared/geometry.ts';
import { getCellSide } from '../shared/magnifier.ts';
import { cropRaster, toRasterRegion, type Raster } from '../shared/raster.ts';
import { scaleSize } from '../shared/scale-mapping.ts';
import { getSourceRect, type View } from '../shared/view.ts';
import type { Cell, SourceFrame } from './tile-source.ts';

export interface ChangingCell extends Cell {
  /** Whether the cell's own pixels differ from the previous frame's, and not only its margin. */
  hasChanged: boolean;
  /** Whether the cell or its margin may differ. */
  isNearChange: boolean;
}

export function createSourceFrame(raster: Raster): SourceFrame {
  const inputSize = getSize(raster);
  return {
    pixels: toRasterRegion(raster),
    area: createRectAtOrigin(inputSize),
    getMapping: (zoom) => ({ inputSize, outputSize: scaleSize(inputSize, zoom) }),
  };
}

export class ChangingCells {
  readonly #margin: number;
  #state?: {
    frame: SourceFrame;
    changed: CellGrid;
    affected: CellGrid;
    hashes: (string | undefined)[];
  };

  constructor(margin: number) {
    this.#margin = margin;
  }

  /** Returns the cells in view, row by row. Only those near a change are hashed again. */
  listCells(frame: SourceFrame, view: View): ChangingCell[] {
    const side = getCellSide(view.zoom);
    this.#compareFrame(frame, side);
    const { changed, affected, hashes } = this.#state!;
    const { x, y, width, height } = getSourceRect(view);
    const cells: ChangingCell[] = [];
    for (let row = Math.floor(y / side); row * side < y + height; row++) {
      for (let column = Math.floor(x / side); column * side < x + width; column++) {
        const index = row * changed.columnCount + column;
        const rect = changed.toPixelRect({ x: column, y: row, width: 1, height: 1 });
        const contentHash = (hashes[index] ??= hash(
          'sha1',
          cropRaster(frame.pixels, expandRect(rect, this.#margin, frame.area)).data,
          'base64',
        ));
        const positionKey = `${rect.x},${rect.y}`;
        const cacheKey = `${view.zoom} ${positionKey} ${contentHash}`;
        cells.push({
          ...rect,
          positionKey,
          cacheKey,
          hasChanged: changed.flags[index] === 1,
          isNearChange: affected.flags[index] === 1,
        });
      }
    }
    return cells;
  }

  /** Call for a frame whose pixels are those of the previous one. */
  clearChanges(): void {
    this.#state?.changed.flags.fill(0);
    this.#state?.affected.flags.fill(0);
  }

  #compareFrame(frame: SourceFrame, side: number): void {
    const state = this.#state;
    const isComparable =
      state?.changed.cellSide === side && state.frame.pixels.channels === frame.pixels.channels;
    if (isComparable && state.frame === frame) return;
    const affected = new CellGrid(frame.area, side);
    const changed = isComparable
      ? findUnequalCells(state.frame.pixels, frame.pixels, side)
      : new CellGrid(frame.area, side);
    if (!isComparable) changed.flags.fill(1);
    affected.flags.set(changed.flags);
    affected.dilateFlags(this.#margin);
    const hashes = isComparable
      ? state.hashes.map((value, i) => (affected.flags[i] ? undefined : value))
      : [];
    this.#state = { frame, changed, affected, hashes };
  }
}
