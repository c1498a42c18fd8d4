/** Removes the codec's noise from frame to frame, so that unchanged content is exactly equal. */
import { CellGrid, ZERO_OFFSET } from '../../engine/cell-grid.ts';
import { expandRect, getBoundingRect, type Point } from '../../shared/geometry.ts';
import {
  copyRect,
  createSharedRaster,
  toRasterRegion,
  type Raster,
  type RasterRegion,
} from '../../shared/raster.ts';
import { CELL_SIDE, FrameComparison } from './cell-changes.ts';
import { findScrollOffset } from './scroll-search.ts';

/** The background this many cells around scrolled content moves with it, so that its context is unchanged. */
const SCROLL_MARGIN_CELL_COUNT = 1;

/** The rasters are valid until the next frame. */
export interface FrameChange {
  previous: Raster;
  current: Raster;
  scrollOffset?: Point;
}

/**
 * Returns the cells to take from the moved reference, and clears them in changed. Background
 * matches both in place and moved, and moves only near content that has scrolled.
 */
function extractMovedCells(changed: CellGrid, changedAfterMove: CellGrid): CellGrid {
  const moved = new CellGrid(changed.imageSize, CELL_SIDE);
  moved.flags.set(changed.flags.map((flag, i) => flag & ~changedAfterMove.flags[i]));
  const runs = moved.listRuns();
  if (runs.length === 0) return moved;
  const gridSize = { width: moved.columnCount, height: moved.rowCount };
  moved.flagCells(expandRect(runs.reduce(getBoundingRect), SCROLL_MARGIN_CELL_COUNT, gridSize));
  for (let i = 0; i < moved.flags.length; i++) {
    moved.flags[i] &= ~changedAfterMove.flags[i];
    changed.flags[i] &= ~moved.flags[i];
  }
  return moved;
}

/** Keeps a reference frame, and copies into it only the cells whose content changes. Frames are 8-bit RGB. */
export class Stabiliser {
  readonly #previousFrame: RasterRegion;
  readonly #unsettledFlags: Uint8Array;
  #reference: RasterRegion;
  #spare: RasterRegion;

  constructor(firstFrame: Raster) {
    this.#unsettledFlags = new CellGrid(firstFrame, CELL_SIDE).flags;
    // The engine's threads read shared memory without a copy.
    [this.#previousFrame, this.#reference, this.#spare] = Array.from({ length: 3 }, () => {
      const raster = createSharedRaster(firstFrame, 3, firstFrame.data);
      raster.data.set(firstFrame.data);
      return toRasterRegion(raster);
    });
  }

  /** Returns the reference before and after frame, or undefined if frame differs only by noise. */
  addFrame(frame: Raster, { findsScrolling = true } = {}): FrameChange | undefined {
    if (Buffer.compare(frame.data as Uint8Array, this.#previousFrame.data as Uint8Array) === 0)
      return undefined;
    const [previous, current] = [this.#reference, this.#spare];
    const comparison = new FrameComparison(
      frame,
      this.#previousFrame,
      previous,
      this.#unsettledFlags,
    );
    const changed = comparison.findChangedCells(ZERO_OFFSET);
    const hasChanged = changed.flags.includes(1);
    const scrollOffset =
      hasChanged && findsScrolling
        ? findScrollOffset(this.#previousFrame, frame, changed)
        : undefined;
    const moved =
      scrollOffset && extractMovedCells(changed, comparison.findChangedCells(scrollOffset));
    this.#previousFrame.data.set(frame.data);
    if (!hasChanged) return undefined;
    const copyCells = (source: RasterRegion, cells: CellGrid): void =>
      cells.listRuns().forEach((run) => copyRect(source, current, cells.toPixelRect(run)));
    current.data.set(previous.data);
    if (moved) copyCells({ ...previous, ...scrollOffset }, moved);
    copyCells(toRasterRegion(frame), changed);
    [this.#reference, this.#spare] = [current, previous];
    return { previous, current, scrollOffset };
  }
}
