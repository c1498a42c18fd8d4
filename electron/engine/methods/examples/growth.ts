/** Synthesizes the points' high patches in the order of growth, and each distinct one only once. */
import type { Dictionary } from '../../models/model.ts';
import type { Points } from '../../pixels/points.ts';
import { CandidateBlender, OVERLAPS } from './blend.ts';
import { KeyTable } from './key-table.ts';
import { sortByKey } from './ordering.ts';
import { PatchIndex } from './patch-index.ts';
import {
  BASIS_AXIS,
  BASIS_COLOUR,
  BASIS_LENGTH,
  BASIS_RESIDUAL,
  HIGH_PIXEL_COUNT,
  HIGH_SIDE,
  PASS_SCALE,
  PatchEncoder,
  projectColour,
  projectVector,
  WINDOW_LENGTH,
  WINDOW_SIDE,
} from './patches.ts';
import { WindowCache } from './window-cache.ts';

const [CANDIDATE_COUNT, PAPER_CANDIDATE_COUNT] = [32, 20];
/** The expected error, as a fraction of the maximum sample value, at which confidence is 1/e. */
const CONFIDENCE_ERROR_SCALE = 0.2;
/** In patches. The caches hold a few tiles of text, and are cleared when they are full. */
const MIN_CACHE_CAPACITY = 2 ** 17;
/** In a patch's key, in place of the row of a neighbour's patch. */
const [FLAT, UNFINISHED] = [-1, -2];

/**
 * A synthesized patch is its cells' shape values, and then these fields. A cell's RGB, from 0 to 1,
 * is the origin plus its shape value times the axis.
 */
export const ORIGIN_OFFSET = HIGH_PIXEL_COUNT;
export const AXIS_OFFSET = ORIGIN_OFFSET + 3;
export const CONFIDENCE_OFFSET = AXIS_OFFSET + 3;
const PATCH_LENGTH = CONFIDENCE_OFFSET + 1;

export interface SynthesizedPatches {
  /** Valid until the next synthesis. */
  patches: Float32Array;
  /** For each point of the rectangle, and for their neighbours, the offset in patches. */
  patchOffsets: Int32Array;
}

/** Returns the points that the rectangle's output depends on. */
function listRequiredPoints({ rowCount, neighbours, xs }: Points, ranks: Int32Array): Int32Array {
  const isListed = new Uint8Array(rowCount).fill(1, 0, xs.length + 1);
  const points = new Int32Array(rowCount);
  let count = 0;
  for (; count < xs.length; count++) points[count] = count + 1;
  for (let i = 0; i < 9 * xs.length; i++) {
    const neighbour = neighbours[9 + i];
    if (isListed[neighbour] === 0) isListed[(points[count++] = neighbour)] = 1;
  }
  for (let i = xs.length; i < count; i++) {
    for (const { slot } of OVERLAPS) {
      const neighbour = neighbours[9 * points[i] + slot];
      if (isListed[neighbour] === 1 || ranks[neighbour] >= ranks[points[i]]) continue;
      isListed[(points[count++] = neighbour)] = 1;
    }
  }
  return points.subarray(0, count);
}

export class PatchSynthesizer {
  readonly #encoder: PatchEncoder;
  readonly #index: PatchIndex;
  readonly #blender: CandidateBlender;
  #capacity = 0;
  #windowCache!: WindowCache;
  /** A patch depends only on its key: its window's row, and the patches of its edge neighbours. */
  #patchTable!: KeyTable;
  #patches!: Float32Array;

  constructor(dictionary: Dictionary) {
    const { isPaper, low } = dictionary;
    this.#encoder = new PatchEncoder(isPaper);
    const candidateCount = isPaper ? PAPER_CANDIDATE_COUNT : CANDIDATE_COUNT;
    this.#index = new PatchIndex(low, this.#encoder.low.length, candidateCount);
    this.#blender = new CandidateBlender(dictionary, this.#index);
  }

  /** Processes points in ascending order of ranks. Points of equal rank don't affect each other. */
  synthesizePatches(points: Points, ranks: Int32Array): SynthesizedPatches {
    const { rowCount, windows } = points;
    const requiredPoints = listRequiredPoints(points, ranks);
    this.#reserveRows(requiredPoints.length);
    const windowRows = this.#windowCache.addWindows(windows, requiredPoints, rowCount);
    const { locations } = this.#windowCache;
    // Within a rank, consecutive points then blend mostly the same entries.
    const sortedPoints = sortByKey(
      sortByKey(requiredPoints, (point) => locations[windowRows[point]]),
      (point) => ranks[point],
    );
    const patchOffsets = new Int32Array(rowCount);
    for (let i = 0; i < sortedPoints.length; i++) {
      const point = sortedPoints[i];
      patchOffsets[point] = this.#addPatch(points, point, windowRows[point], ranks, patchOffsets);
    }
    return { patches: this.#patches, patchOffsets };
  }

  #reserveRows(rowCount: number): void {
    if (this.#capacity < Math.max(1, rowCount)) {
      this.#capacity = Math.max(MIN_CACHE_CAPACITY, 2 ** Math.ceil(Math.log2(rowCount)));
      this.#windowCache = new WindowCache(this.#encoder, this.#index, this.#capacity);
      this.#patchTable = new KeyTable(1 + OVERLAPS.length, this.#capacity);
      this.#patches = new Float32Array(this.#capacity * PATCH_LENGTH);
    } else if (this.#patchTable.count + rowCount > this.#capacity) {
      // Every window has a patch, so the window cache is never the fuller one.
      this.#windowCache.clear();
      this.#patchTable.clear();
    }
  }

  /** Returns the offset of the point's patch. */
  #addPatch(
    { windows, neighbours }: Points,
    point: number,
    windowRow: number,
    ranks: Int32Array,
    patchOffsets: Int32Array,
  ): number {
    const { key, count } = this.#patchTable;
    for (let side = 0; side < OVERLAPS.length; side++) {
      const neighbour = neighbours[9 * point + OVERLAPS[side].slot];
      if (neighbour === 0) key[side] = FLAT;
      else key[side] = ranks[neighbour] < ranks[point] ? patchOffsets[neighbour] : UNFINISHED;
    }
    key[OVERLAPS.length] = windowRow;
    const row = this.#patchTable.internKey();
    if (row === count) {
      const { matches, matchCount } = this.#windowCache;
      const finishedMask = this.#readOverlaps(key, windowRow, windows, point);
      this.#blender.blendMatches(matches, windowRow * matchCount, finishedMask);
      this.#writePatch(row * PATCH_LENGTH, windowRow);
    }
    return row * PATCH_LENGTH;
  }

  /** Sets the blender's overlapShapes from the neighbours in key, and returns the finishedMask. */
  #readOverlaps(key: Int32Array, windowRow: number, windows: Float32Array, point: number): number {
    const [patches, { bases }] = [this.#patches, this.#windowCache];
    const shapes = this.#blender.overlapShapes;
    for (let cell = 0; cell < shapes.length; cell++) shapes[cell] = 0;
    const basisOffset = windowRow * BASIS_LENGTH;
    let finishedMask = 0;
    for (let side = 0; side < OVERLAPS.length; side++) {
      const offset = key[side];
      if (offset === UNFINISHED) continue;
      finishedMask |= 1 << side;
      const { cells, dx, dy } = OVERLAPS[side];
      // A flat neighbour needs no synthesis, so it always counts as finished.
      if (offset === FLAT) {
        const pixelOffset = point * WINDOW_LENGTH + 3 * ((2 + dy) * WINDOW_SIDE + 2 + dx);
        const shape = projectColour(bases, basisOffset, windows, pixelOffset);
        for (let i = 0; i < cells.length; i++) shapes[cells[i]] += shape;
        continue;
      }
      const origin = projectColour(bases, basisOffset, patches, offset + ORIGIN_OFFSET);
      const gain = projectVector(bases, basisOffset, patches, offset + AXIS_OFFSET);
      const start = offset - PASS_SCALE * (dy * HIGH_SIDE + dx);
      for (let i = 0; i < cells.length; i++)
        shapes[cells[i]] += origin + gain * patches[start + cells[i]];
    }
    return finishedMask;
  }

  #writePatch(offset: number, windowRow: number): void {
    const [patches, { bases }] = [this.#patches, this.#windowCache];
    const { patch, squaredError } = this.#blender;
    for (let cell = 0; cell < HIGH_PIXEL_COUNT; cell++) patches[offset + cell] = patch[cell];
    let squaredContrast = 0;
    for (let c = 0, i = windowRow * BASIS_LENGTH; c < 3; c++, i++) {
      const axis = bases[i + BASIS_AXIS];
      patches[offset + ORIGIN_OFFSET + c] =
        bases[i + BASIS_COLOUR] - (1 - patch[HIGH_PIXEL_COUNT]) * bases[i + BASIS_RESIDUAL];
      patches[offset + AXIS_OFFSET + c] = axis;
      squaredContrast += (axis * axis) / 3;
    }
    // Confidence falls with the variance of the candidates, and with the distance to the nearest.
    patches[offset + CONFIDENCE_OFFSET] = Math.exp(
      (-squaredContrast * squaredError) / CONFIDENCE_ERROR_SCALE ** 2,
    );
  }
}
