/** Chooses the fewest rows from which the encoder gives exact features for some points. */
import { createScratch } from '../../pixels/scratch.ts';
import type { PointClasses } from './point-classes.ts';

/** Valid until the thread's next call of selectEncoderRows. */
export interface EncoderRows {
  /** The point of each row. Row 0 is the null point, and the requested points follow it. */
  points: Int32Array;
  /** The 3×3 neighbouring rows of each row. */
  neighbours: Int32Array;
}

const getPointBuffer = createScratch(Int32Array);
const getNeighbourBuffer = createScratch(Int32Array);
/** Each call leaves it filled with zeros. */
const getRowsByClass = createScratch(Int32Array);

/** Sets the entry of each row's class to that row times factor, which is 1 or 0. */
function indexRows(
  rowPoints: Int32Array,
  rowCount: number,
  classes: Int32Array,
  rowsByClass: Int32Array,
  factor: number,
): void {
  for (let row = 1; row < rowCount; row++) rowsByClass[classes[rowPoints[row]]] = row * factor;
}

/**
 * Links rows from start on to their neighbours, for which any row of the same class will do, and
 * appends a row for each class that has none. Returns the new row count.
 */
function linkRows(
  rowPoints: Int32Array,
  rowNeighbours: Int32Array,
  start: number,
  end: number,
  neighbours: Int32Array,
  classes: Int32Array,
  rowsByClass: Int32Array,
): number {
  let rowCount = end;
  for (let row = start; row < end; row++) {
    for (let i = 0; i < 9; i++) {
      const neighbour = neighbours[rowPoints[row] * 9 + i];
      const pointClass = classes[neighbour];
      if (rowsByClass[pointClass] === 0 && neighbour !== 0) {
        rowPoints[rowCount] = neighbour;
        rowsByClass[pointClass] = rowCount++;
      }
      rowNeighbours[row * 9 + i] = rowsByClass[pointClass];
    }
  }
  return rowCount;
}

/** A row that is n links from targets is read by n more layers, so it may differ in the last n levels. */
export function selectEncoderRows(
  targets: Int32Array,
  neighbours: Int32Array,
  levels: PointClasses,
): EncoderRows {
  const pointCount = levels[0].length;
  const [rowPoints, rowsByClass] = [getPointBuffer(pointCount), getRowsByClass(pointCount)];
  const rowNeighbours = getNeighbourBuffer(neighbours.length).fill(0, 0, 9);
  rowPoints.set(targets, 1);
  let [start, end] = [1, targets.length + 1];
  let indexedClasses: Int32Array | undefined;
  for (let level = levels.length - 2; level >= 0 && start < end; level--) {
    const classes = levels[level];
    if (classes !== indexedClasses) {
      if (indexedClasses) indexRows(rowPoints, end, indexedClasses, rowsByClass, 0);
      indexRows(rowPoints, end, (indexedClasses = classes), rowsByClass, 1);
    }
    [start, end] = [
      end,
      linkRows(rowPoints, rowNeighbours, start, end, neighbours, classes, rowsByClass),
    ];
  }
  if (indexedClasses) indexRows(rowPoints, end, indexedClasses, rowsByClass, 0);
  // No layer reads the neighbours of the outermost rows.
  rowNeighbours.fill(0, start * 9, end * 9);
  return { points: rowPoints.subarray(0, end), neighbours: rowNeighbours.subarray(0, end * 9) };
}
