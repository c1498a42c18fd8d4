/**
 * Finds the points whose features must be equal, by colour refinement. At level 0, a class is the
 * points with one window. At each further level, their neighbours also have the same classes, so
 * they have the same features after that many convolutions.
 *
 * A class is named by its first point. Hashes only find candidates, which are then compared.
 */
import type { PaddedTile } from '../../pixels/padded-tile.ts';
import type { PointGraph } from '../../pixels/points.ts';
import { createScratch } from '../../pixels/scratch.ts';

/** For each level, the class of each point. */
export type PointClasses = Int32Array[];

/** If fewer of a large tile's first points share a window, as in a photo, classes cost more than they save. */
const MIN_SHARED_FRACTION = 0.05;
const SAMPLE_POINT_COUNT = 4096;
const HASH_MULTIPLIER = 0x9e3779b1 | 0;

const getTableBuffer = createScratch(Int32Array);

/** An open-addressing table of points, with their hashes. */
function createTable(pointCount: number): Int32Array {
  return getTableBuffer(2 * 2 ** (32 - Math.clz32(1.5 * pointCount + 1))).fill(0);
}

/** Returns the class of point: a new one if slot is empty, else that in slot, which it marks in isShared. */
function assignClass(
  table: Int32Array,
  slot: number,
  point: number,
  hash: number,
  isShared: Uint8Array,
): number {
  if (table[slot] === 0) {
    table[slot] = point;
    table[slot + 1] = hash;
  } else isShared[table[slot]] = 1;
  return table[slot];
}

function hashWindow(colours: Float64Array, start: number, side: number, stride: number): number {
  let hash = 0;
  for (let row = start; row < start + side * stride; row += stride) {
    let sum = 0;
    for (let i = row; i < row + side; i++) sum = sum * 1.7 + colours[i];
    // A packed colour has more than 32 bits.
    hash = Math.imul(hash ^ sum ^ (sum / 0x1000000), HASH_MULTIPLIER);
    hash ^= hash >>> 15;
  }
  return hash;
}

function isSameWindow(
  colours: Float64Array,
  a: number,
  b: number,
  side: number,
  stride: number,
): boolean {
  for (let row = 0; row < side * stride; row += stride) {
    for (let i = row; i < row + side; i++) if (colours[a + i] !== colours[b + i]) return false;
  }
  return true;
}

/** starts has the index in colours of each point's window. Sets isShared for each class of several points. */
function classifyWindows(
  colours: Float64Array,
  starts: Int32Array,
  side: number,
  stride: number,
  isShared: Uint8Array,
  hashMask: number,
): Int32Array {
  const classes = new Int32Array(starts.length);
  const table = createTable(starts.length);
  const slotMask = table.length - 2;
  for (let point = 1; point < starts.length; point++) {
    const hash = hashWindow(colours, starts[point], side, stride) & hashMask;
    let slot = hash & slotMask;
    while (
      table[slot] !== 0 &&
      !(
        table[slot + 1] === hash &&
        isSameWindow(colours, starts[point], starts[table[slot]], side, stride)
      )
    ) {
      slot = (slot + 2) & slotMask;
    }
    classes[point] = assignClass(table, slot, point, hash, isShared);
  }
  return classes;
}

function hasSameNeighbours(
  classes: Int32Array,
  neighbours: Int32Array,
  a: number,
  b: number,
): boolean {
  for (let i = 0; i < 9; i++) {
    if (classes[neighbours[a * 9 + i]] !== classes[neighbours[b * 9 + i]]) return false;
  }
  return true;
}

/** Returns the next level. Only candidates can share a class. Sets isShared as classifyWindows does. */
function refineClasses(
  previous: Int32Array,
  neighbours: Int32Array,
  candidates: Int32Array,
  isShared: Uint8Array,
  hashMask: number,
): Int32Array {
  const classes = previous.slice();
  const table = createTable(candidates.length);
  const slotMask = table.length - 2;
  for (let candidate = 0; candidate < candidates.length; candidate++) {
    const point = candidates[candidate];
    let hash = 0;
    for (let i = point * 9; i < point * 9 + 9; i++) {
      hash = Math.imul(hash + previous[neighbours[i]], HASH_MULTIPLIER);
    }
    hash = (hash ^ (hash >>> 15)) & hashMask;
    let slot = hash & slotMask;
    while (
      table[slot] !== 0 &&
      !(table[slot + 1] === hash && hasSameNeighbours(previous, neighbours, point, table[slot]))
    ) {
      slot = (slot + 2) & slotMask;
    }
    classes[point] = assignClass(table, slot, point, hash, isShared);
  }
  return classes;
}

/** Writes the points whose class is shared to buffer. Returns their count. */
function listSharedPoints(classes: Int32Array, isShared: Uint8Array, buffer: Int32Array): number {
  let count = 0;
  for (let point = 1; point < classes.length; point++) {
    buffer[count] = point;
    count += isShared[classes[point]];
  }
  return count;
}

function getWindowStarts(
  xs: Int32Array,
  ys: Int32Array,
  origin: number,
  stride: number,
): Int32Array {
  const starts = new Int32Array(xs.length + 1);
  for (let i = 0; i < xs.length; i++) starts[i + 1] = origin + ys[i] * stride + xs[i];
  return starts;
}

function createSingletons(pointCount: number): Int32Array {
  const classes = new Int32Array(pointCount);
  for (let point = 0; point < pointCount; point++) classes[point] = point;
  return classes;
}

/** Returns levels 0 to depth. A test passes hashMask 0, to make every hash collide. */
export function classifyPoints(
  { colours, width: stride, x, y }: PaddedTile,
  { neighbours, xs, ys }: PointGraph,
  { window, depth }: { window: number; depth: number },
  hashMask = -1,
): PointClasses {
  const radius = window >> 1;
  const starts = getWindowStarts(xs, ys, -(y + radius) * stride - x - radius, stride);
  const isShared = new Uint8Array(starts.length);
  const buffer = new Int32Array(starts.length);
  const listCandidates = (classes: Int32Array): Int32Array =>
    buffer.subarray(0, listSharedPoints(classes, isShared, buffer));
  const classifyFirst = (pointCount: number): Int32Array =>
    classifyWindows(
      colours,
      starts.subarray(0, pointCount),
      window,
      stride,
      isShared.fill(0),
      hashMask,
    );
  if (
    starts.length > 4 * SAMPLE_POINT_COUNT &&
    listCandidates(classifyFirst(SAMPLE_POINT_COUNT)).length <
      MIN_SHARED_FRACTION * SAMPLE_POINT_COUNT
  ) {
    // Each point in a class of its own is exact too.
    const singletons = createSingletons(starts.length);
    return Array.from({ length: depth + 1 }, () => singletons);
  }
  const levels = [classifyFirst(starts.length)];
  while (levels.length <= depth) {
    const previous = levels.at(-1)!;
    const candidates = listCandidates(previous);
    levels.push(refineClasses(previous, neighbours, candidates, isShared.fill(0), hashMask));
  }
  return levels;
}
