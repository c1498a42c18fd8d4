import { getPixelCount } from '../shared/geometry.ts';
import type { Cell } from './tile-source.ts';

/** The encoder takes about as long for one source pixel as the decoder for this many output pixels. */
const ENCODER_COST = 12;
/** Twelve cells at ×2. Larger blocks spend less on margins and calls; smaller ones finish sooner. */
const MAX_BLOCK_COST = 200_000;

/**
 * Groups cells, which are in row order, into rectangles of at most maxCellCount that are as square as
 * possible. A block's first and last cells are its opposite corners.
 */
export function groupIntoBlocks(cells: Cell[], zoom: number, maxCellCount: number): Cell[][] {
  const freeCells = new Map(cells.map((cell) => [`${cell.x},${cell.y}`, cell]));
  const findRight = ({ x, y, width, height }: Cell): Cell | undefined => {
    const cell = freeCells.get(`${x + width},${y}`);
    return cell?.height === height ? cell : undefined;
  };
  const findBelow = ({ x, y, width, height }: Cell): Cell | undefined => {
    const cell = freeCells.get(`${x},${y + height}`);
    return cell?.width === width ? cell : undefined;
  };
  const blocks: Cell[][] = [];
  for (const first of freeCells.values()) {
    const cellCost = getPixelCount(first) * (ENCODER_COST + zoom ** 2);
    const maxCount = Math.min(maxCellCount, MAX_BLOCK_COST / cellCost);
    const rows = [[first]];
    for (;;) {
      const fits = (added: (Cell | undefined)[]): added is Cell[] =>
        added.every(Boolean) && rows.length * rows[0].length + added.length <= maxCount;
      const column = rows.map((row) => findRight(row.at(-1)!));
      const row = rows.at(-1)!.map(findBelow);
      if (fits(row) && (rows.length < row.length || !fits(column))) rows.push(row);
      else if (fits(column)) column.forEach((cell, index) => rows[index].push(cell));
      else break;
    }
    blocks.push(rows.flat());
    for (const { x, y } of blocks.at(-1)!) freeCells.delete(`${x},${y}`);
  }
  return blocks;
}
