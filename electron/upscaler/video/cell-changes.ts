/** Tells changes of content from codec noise, which has no consistent sign and grows with contrast. */
import { CellGrid, findUnequalCells, ZERO_OFFSET } from '../../engine/cell-grid.ts';
import type { Point, Rect } from '../../shared/geometry.ts';
import type { Raster } from '../../shared/raster.ts';
import { measureDifference, measureRange, type Difference } from './block-measures.ts';

export const CELL_SIDE = 8;

/** Noise in one pixel is below this many levels, plus a fraction of the contrast around it. */
const BASE_PEAK_NOISE = 5;
const PEAK_NOISE_PER_CONTRAST = 0.22;
/** The same for the mean of a cell. */
const BASE_MEAN_NOISE = 2.5;
const MEAN_NOISE_PER_CONTRAST = 0.025;
/**
 * certainRatio is the multiple of the noise from which a cell has changed, whatever its neighbours
 * do, and consistentRatio the same for a difference with a consistent sign. A fainter change must
 * cover faintCellCount connected cells.
 */
const QUIET_THRESHOLDS = { certainRatio: 1, consistentRatio: 0.4, faintCellCount: 2 };
const NOISY_THRESHOLDS = { certainRatio: 1.5, consistentRatio: 1, faintCellCount: 6 };
const CERTAIN_PEAK =
  NOISY_THRESHOLDS.certainRatio * (BASE_PEAK_NOISE + 255 * PEAK_NOISE_PER_CONTRAST);
/** A 1 px line of 5 levels across a cell has this sum. */
const FAINT_SUM = 40;
/** A frame is noisy, as a key frame is, if it scrolls or if this fraction of its cells differ from the previous frame's. */
const NOISY_FRACTION = 0.1;

type Evidence = 'none' | 'faint' | 'certain';

/** Compares one decoded frame with the frame before it, and with the pixels that were last upscaled. */
export class FrameComparison {
  readonly #frame: Raster;
  readonly #previous: Raster;
  readonly #reference: Raster;
  readonly #unsettledFlags: Uint8Array;
  readonly #grid: CellGrid;
  /** -1 until it is measured. */
  readonly #ranges: Int16Array;

  /** unsettledFlags marks the cells with a local change since the last key frame, and is updated. */
  constructor(frame: Raster, previous: Raster, reference: Raster, unsettledFlags: Uint8Array) {
    this.#unsettledFlags = unsettledFlags;
    this.#frame = frame;
    this.#previous = previous;
    this.#reference = reference;
    this.#grid = new CellGrid(frame, CELL_SIDE);
    this.#ranges = new Int16Array(this.#grid.flags.length).fill(-1);
  }

  /** Flags the cells whose content isn't that of the earlier rasters, after those are moved by offset. */
  findChangedCells(offset: Point): CellGrid {
    const unequal = findUnequalCells(this.#previous, this.#frame, CELL_SIDE, offset).flags;
    const seeds: number[] = [];
    const faintCells = new Set<number>();
    const maxLocalCount = NOISY_FRACTION * unequal.length;
    const isNoisy = offset !== ZERO_OFFSET || unequal.reduce((a, b) => a + b, 0) > maxLocalCount;
    const thresholds = isNoisy ? NOISY_THRESHOLDS : QUIET_THRESHOLDS;
    for (let cell = 0; (cell = unequal.indexOf(1, cell)) >= 0; cell++) {
      const evidence = this.#weighEvidence(cell, offset, thresholds);
      if (evidence === 'certain') seeds.push(cell);
      else if (evidence === 'faint') faintCells.add(cell);
    }
    for (const cell of faintCells) {
      faintCells.delete(cell);
      const group = this.#growGroup([cell], (other) => faintCells.delete(other));
      if (group.length >= thresholds.faintCellCount) group.forEach((member) => seeds.push(member));
    }
    const changed = new CellGrid(this.#frame, CELL_SIDE);
    for (const cell of seeds) changed.flags[cell] = 1;
    // A change spreads to neighbours that differ less, so that a fade leaves no cell behind.
    const isVisited = changed.flags.slice();
    const isLocalChange = offset === ZERO_OFFSET && seeds.length <= maxLocalCount;
    const changedCells = this.#growGroup(seeds, (cell) => {
      if (isVisited[cell]) return false;
      isVisited[cell] = 1;
      const { peak, mean, consistentSum } = this.#compareCell(this.#reference, cell, offset)!;
      // The fringe of a glyph may be all that lies in a cell.
      if (isLocalChange && unequal[cell] && peak > BASE_PEAK_NOISE) changed.flags[cell] = 1;
      return mean > BASE_MEAN_NOISE || consistentSum >= FAINT_SUM;
    });
    for (const cell of changedCells) changed.flags[cell] = 1;
    if (isLocalChange) this.#settleCells(changed.flags, isNoisy ? unequal : undefined);
    return changed;
  }

  /** A codec stores a local change coarsely, so its cells are taken once more from the next key frame. */
  #settleCells(changedFlags: Uint8Array, refreshedFlags?: Uint8Array): void {
    for (let cell = 0; cell < changedFlags.length; cell++) {
      if (changedFlags[cell]) this.#unsettledFlags[cell] = 1;
      else if (refreshedFlags?.[cell] && this.#unsettledFlags[cell]) {
        changedFlags[cell] = 1;
        this.#unsettledFlags[cell] = 0;
      }
    }
  }

  /** Appends to group each neighbour that acceptsCell accepts. */
  #growGroup(group: number[], acceptsCell: (cell: number) => boolean): number[] {
    for (const member of group) {
      for (const cell of this.#listNeighbourhood(member)) {
        if (acceptsCell(cell)) group.push(cell);
      }
    }
    return group;
  }

  /** Returns the largest range of a channel in a cell of the frame. */
  #getRange(cell: number): number {
    if (this.#ranges[cell] < 0) {
      const { x, y, width, height } = this.#getPixelRect(cell);
      const stride = 3 * this.#frame.width;
      this.#ranges[cell] = measureRange(
        this.#frame.data,
        y * stride + 3 * x,
        width,
        height,
        stride,
      );
    }
    return this.#ranges[cell];
  }

  #weighEvidence(cell: number, offset: Point, thresholds: typeof QUIET_THRESHOLDS): Evidence {
    // A drift is measured from the reference, so small steps add up until they count.
    const drift = this.#compareCell(this.#reference, cell, offset);
    if (!drift || drift.peak > CERTAIN_PEAK) return 'certain';
    if (drift.peak <= BASE_MEAN_NOISE) return 'none';
    const contrast = Math.max(
      ...this.#listNeighbourhood(cell).map((other) => this.#getRange(other)),
    );
    const ratio = Math.max(
      drift.peak / (BASE_PEAK_NOISE + contrast * PEAK_NOISE_PER_CONTRAST),
      drift.mean / (BASE_MEAN_NOISE + contrast * MEAN_NOISE_PER_CONTRAST),
    );
    if (ratio > thresholds.certainRatio) return 'certain';
    // Noise since the reference would hide a faint change, which the previous frame still shows.
    const isFaint = ({ peak, mean, consistentSum }: Difference): boolean =>
      consistentSum >= FAINT_SUM && (peak > BASE_PEAK_NOISE || mean > BASE_MEAN_NOISE);
    const isConsistent =
      isFaint(drift) || isFaint(this.#compareCell(this.#previous, cell, offset)!);
    if (isConsistent && ratio > thresholds.consistentRatio) return 'certain';
    return isConsistent || ratio > 1 ? 'faint' : 'none';
  }

  /** Returns undefined if offset moves pixels from outside earlier into the cell. */
  #compareCell(earlier: Raster, cell: number, offset: Point): Difference | undefined {
    const { x, y, width, height } = this.#getPixelRect(cell);
    const [left, top] = [x - offset.x, y - offset.y];
    if (left < 0 || top < 0 || left + width > earlier.width || top + height > earlier.height) {
      return undefined;
    }
    const stride = 3 * earlier.width;
    const distance = offset.y * stride + 3 * offset.x;
    return measureDifference(
      this.#frame.data,
      earlier.data,
      y * stride + 3 * x,
      distance,
      width,
      height,
      stride,
      CERTAIN_PEAK,
    );
  }

  #getPixelRect(cell: number): Rect {
    const { columnCount } = this.#grid;
    return this.#grid.toPixelRect({
      x: cell % columnCount,
      y: Math.floor(cell / columnCount),
      width: 1,
      height: 1,
    });
  }

  /** Returns cell and its neighbours. */
  #listNeighbourhood(cell: number): number[] {
    const { columnCount, rowCount } = this.#grid;
    const [x, y] = [cell % columnCount, Math.floor(cell / columnCount)];
    const cells: number[] = [];
    for (let row = Math.max(0, y - 1); row < Math.min(rowCount, y + 2); row++) {
      for (let column = Math.max(0, x - 1); column < Math.min(columnCount, x + 2); column++) {
        cells.push(row * columnCount + column);
      }
    }
    return cells;
  }
}
