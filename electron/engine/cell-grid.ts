import type { Point, Rect, Size } from '../shared/geometry.ts';
import type { Raster } from '../shared/raster.ts';

export const ZERO_OFFSET: Point = { x: 0, y: 0 };

/** One flag for each square cell of an image. Cells at the right and bottom edges may be smaller. */
export class CellGrid {
  readonly imageSize: Size;
  readonly cellSide: number;
  readonly columnCount: number;
  readonly rowCount: number;
  /** In row-major order. */
  readonly flags: Uint8Array;

  constructor(imageSize: Size, cellSide: number) {
    this.imageSize = imageSize;
    this.cellSide = cellSide;
    this.columnCount = Math.ceil(imageSize.width / cellSide);
    this.rowCount = Math.ceil(imageSize.height / cellSide);
    this.flags = new Uint8Array(this.columnCount * this.rowCount);
  }

  /** Returns the pixels of a rectangle of cells. */
  toPixelRect(cells: Rect): Rect {
    const { cellSide, imageSize } = this;
    const [x, y] = [cells.x * cellSide, cells.y * cellSide];
    const width = Math.min(cells.width * cellSide, imageSize.width - x);
    return { x, y, width, height: Math.min(cells.height * cellSide, imageSize.height - y) };
  }

  /** Returns the horizontal runs of flagged cells, in row-major order. */
  listRuns(): Rect[] {
    const runs: Rect[] = [];
    for (let start = 0; (start = this.flags.indexOf(1, start)) >= 0;) {
      const y = Math.floor(start / this.columnCount);
      const rowEnd = (y + 1) * this.columnCount;
      let end = start;
      while (end < rowEnd && this.flags[end]) end++;
      runs.push({ x: start % this.columnCount, y, width: end - start, height: 1 });
      start = end;
    }
    return runs;
  }

  /** Flags a rectangle of cells, which may extend past the grid. */
  flagCells({ x, y, width, height }: Rect): void {
    const [left, right] = [Math.max(0, x), Math.min(this.columnCount, x + width)];
    for (let row = Math.max(0, y); row < Math.min(this.rowCount, y + height); row++) {
      this.flags.fill(1, row * this.columnCount + left, row * this.columnCount + right);
    }
  }

  /** Also flags every cell that has a pixel within margin pixels of a flagged cell. */
  dilateFlags(margin: number): void {
    const radius = Math.ceil(margin / this.cellSide);
    for (const { x, y, width } of this.listRuns()) {
      this.flagCells({
        x: x - radius,
        y: y - radius,
        width: width + 2 * radius,
        height: 1 + 2 * radius,
      });
    }
  }
}

/** Compares the bytes from start to end of b with those that are distance earlier in a. */
function isEqualRun(
  a: DataView,
  b: DataView,
  start: number,
  end: number,
  distance: number,
): boolean {
  let i = start;
  for (; i + 12 <= end; i += 12) {
    const j = i - distance;
    const difference =
      (a.getInt32(j, true) ^ b.getInt32(i, true)) |
      (a.getInt32(j + 4, true) ^ b.getInt32(i + 4, true)) |
      (a.getInt32(j + 8, true) ^ b.getInt32(i + 8, true));
    if (difference !== 0) return false;
  }
  for (; i < end; i++) if (a.getUint8(i - distance) !== b.getUint8(i)) return false;
  return true;
}

/**
 * Flags the cells of current that differ from previous, after previous is moved by offset. A cell
 * that the move uncovers differs too. The rasters must have the same shape.
 */
export function findUnequalCells(
  previous: Raster,
  current: Raster,
  cellSide: number,
  offset = ZERO_OFFSET,
): CellGrid {
  const { width, height, channels, data } = current;
  const grid = new CellGrid(current, cellSide);
  const { flags, columnCount } = grid;
  const pixelBytes = channels * data.BYTES_PER_ELEMENT;
  const [stride, cellBytes] = [width * pixelBytes, cellSide * pixelBytes];
  const distance = offset.y * stride + offset.x * pixelBytes;
  const [a, b] = [previous.data, data].map(
    ({ buffer, byteOffset, byteLength }) => new DataView(buffer, byteOffset, byteLength),
  );
  const [aBytes, bBytes] = [a, b].map(({ buffer, byteOffset, byteLength }) =>
    Buffer.from(buffer, byteOffset, byteLength),
  );
  const firstColumn = Math.ceil(Math.max(0, offset.x) / cellSide);
  const endColumn = offset.x < 0 ? Math.floor((width + offset.x) / cellSide) : columnCount;
  for (let y = 0; y < height; y++) {
    const isUncovered = y < offset.y || y >= height + offset.y;
    const [rowStart, rowEnd] = [y * stride, (y + 1) * stride];
    // Most rows of a screen are unchanged, and a native comparison is far faster.
    if (distance === 0 && aBytes.compare(bBytes, rowStart, rowEnd, rowStart, rowEnd) === 0)
      continue;
    for (
      let column = 0, cell = Math.floor(y / cellSide) * columnCount;
      column < columnCount;
      column++, cell++
    ) {
      if (flags[cell] === 1) continue;
      const start = rowStart + column * cellBytes;
      const end = Math.min(start + cellBytes, rowEnd);
      const isEqual =
        !isUncovered &&
        column >= firstColumn &&
        column < endColumn &&
        isEqualRun(a, b, start, end, distance);
      if (!isEqual) flags[cell] = 1;
    }
  }
  return grid;
}
