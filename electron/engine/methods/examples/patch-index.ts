/**
 * Approximate nearest-neighbour search among a dictionary's low patches.
 *
 * JavaScript has no SIMD, so one double holds a value of two patches, as a + b * LANE_UNIT. The query
 * is rounded to integers, and then one multiplication serves both patches, without any rounding.
 */
import { LOW_QUANTIZATION } from './dictionary.ts';
import { selectSmallest } from './ordering.ts';
import { computeDotProduct } from './split-plane.ts';
import { SplitTree } from './split-tree.ts';

const MAX_LEAF_COUNT = 14;
const LANE_UNIT = 2 ** -26;
/** Keeps a lane's dot product under half of its range, with a margin for the query's rounding. */
const MAX_DOT_PRODUCT = 0.49 / LANE_UNIT;
/** A sort key is an integer distance plus position * POSITION_UNIT. A position is under MAX_ENTRY_COUNT. */
const POSITION_UNIT = 2 ** -21;
/** The rows that computeKeys multiplies at once. */
const ROW_GROUP_SIZE = 4;

/** The dictionary's entries that are nearest to a query, in no order. */
export interface Matches {
  /** Indices into PatchIndex's entryIds. Similar entries are close in that order. */
  positions: Int32Array;
  /** Squared Euclidean distances. */
  distances: Float32Array;
}

/** Writes the patch at start to the same offset in vectors. Returns its quantized squared norm. */
function dequantizePatch(
  patches: Int8Array,
  start: number,
  length: number,
  vectors: Float32Array,
): number {
  let squaredNorm = 0;
  for (let i = start; i < start + length; i++) {
    vectors[i] = patches[i] / LOW_QUANTIZATION;
    squaredNorm += patches[i] * patches[i];
  }
  return squaredNorm;
}

export class PatchIndex {
  /** The number of matches for every query. */
  readonly matchCount: number;
  /** The dictionary's row indices. An element is final once a search has returned its position. */
  readonly entryIds: Int32Array;
  readonly #patches: Int8Array;
  readonly #tree: SplitTree;
  readonly #maxNorm: number;
  /** A row holds two patches of a leaf in lanes, and then the squared norm and the position of each. */
  readonly #rows: Float64Array;
  readonly #rowLength: number;
  /** For each leaf that a search has visited, the range of its offsets in #rows. */
  readonly #rowRanges: Int32Array;
  readonly #leaves = new Int32Array(MAX_LEAF_COUNT);
  readonly #integerQuery: Float64Array;
  readonly #rowOffsets: Int32Array;
  readonly #keys: Float64Array;
  #nextRowOffset = 0;

  constructor(patches: Int8Array, patchLength: number, maxMatchCount: number) {
    const patchCount = patches.length / patchLength;
    const vectors = new Float32Array(patches.length);
    let maxSquaredNorm = 1;
    for (let start = 0; start < patches.length; start += patchLength) {
      maxSquaredNorm = Math.max(
        maxSquaredNorm,
        dequantizePatch(patches, start, patchLength, vectors),
      );
    }
    this.matchCount = Math.min(maxMatchCount, patchCount);
    this.#patches = patches;
    this.#tree = new SplitTree(vectors, patchLength);
    this.entryIds = this.#tree.ids;
    this.#maxNorm = Math.sqrt(maxSquaredNorm);
    this.#rowLength = patchLength + 4;
    this.#rows = new Float64Array(patchCount * this.#rowLength);
    this.#rowRanges = new Int32Array(4 * patchCount);
    this.#integerQuery = new Float64Array(patchLength);
    this.#rowOffsets = new Int32Array(patchCount + ROW_GROUP_SIZE);
    this.#keys = new Float64Array(2 * this.#rowOffsets.length);
  }

  /** Queries with close locations read mostly the same memory. */
  locateQuery(query: Float32Array): number {
    return this.#tree.locateQuery(query);
  }

  /** Writes matchCount matches from offset. If the leaves have too few, the rest are at Infinity. */
  findNearest(query: Float32Array, { positions, distances }: Matches, offset: number): void {
    const { matchCount } = this;
    const [keys, integerQuery] = [this.#keys, this.#integerQuery];
    const queryNorm = Math.max(1, Math.sqrt(computeDotProduct(query, query, 0)));
    const gain = Math.floor(MAX_DOT_PRODUCT / (queryNorm * LOW_QUANTIZATION * this.#maxNorm));
    let squaredNorm = 0;
    for (let i = 0; i < query.length; i++) {
      const value = Math.floor(query[i] * LOW_QUANTIZATION * gain + 0.5);
      integerQuery[i] = value;
      squaredNorm += value * value;
    }
    const keyCount = this.#computeKeys(this.#listRows(query), gain);
    selectSmallest(keys, keyCount, matchCount);
    const distanceUnit = 1 / (gain * LOW_QUANTIZATION ** 2);
    const queryTerm = squaredNorm / gain;
    const paddingPosition = this.#tree.starts[this.#leaves[0]];
    for (let k = 0; k < matchCount; k++) {
      const key = k < keyCount ? keys[k] : Infinity;
      const distance = Math.floor(key);
      positions[offset + k] = key < Infinity ? (key - distance) / POSITION_UNIT : paddingPosition;
      distances[offset + k] = (distance + queryTerm) * distanceUnit;
    }
  }

  /** Sets #rowOffsets to the rows of the leaves that are nearest to query. Returns their count. */
  #listRows(query: Float32Array): number {
    const [leaves, ranges, rowOffsets] = [this.#leaves, this.#rowRanges, this.#rowOffsets];
    const leafCount = this.#tree.findLeaves(query, leaves);
    const rowLength = this.#rowLength;
    let rowCount = 0;
    for (let i = 0; i < leafCount; i++) {
      const leaf = leaves[i];
      if (ranges[2 * leaf + 1] === 0) this.#packLeaf(leaf);
      const end = ranges[2 * leaf + 1];
      for (let offset = ranges[2 * leaf]; offset < end; offset += rowLength) {
        rowOffsets[rowCount++] = offset;
      }
    }
    return rowCount;
  }

  #packLeaf(leaf: number): void {
    const [rows, patches, length] = [this.#rows, this.#patches, this.#integerQuery.length];
    const firstPosition = this.#tree.starts[leaf];
    const ids = this.entryIds.subarray(firstPosition, this.#tree.ends[leaf]);
    const start = this.#nextRowOffset;
    const end = start + Math.ceil(ids.length / 2) * this.#rowLength;
    // The second lane of the last row may stay empty.
    rows[end - 2] = Infinity;
    for (let index = 0; index < ids.length; index++) {
      const offset = start + (index >> 1) * this.#rowLength;
      const lane = index & 1;
      const patchStart = ids[index] * length;
      let squaredNorm = 0;
      for (let i = 0; i < length; i++) {
        const value = patches[patchStart + i];
        rows[offset + i] = lane === 0 ? value : rows[offset + i] + value * LANE_UNIT;
        squaredNorm += value * value;
      }
      rows[offset + length + 2 * lane] = squaredNorm;
      rows[offset + length + 2 * lane + 1] = (firstPosition + index) * POSITION_UNIT;
    }
    this.#rowRanges[2 * leaf] = start;
    this.#rowRanges[2 * leaf + 1] = this.#nextRowOffset = end;
  }

  /** Sets #keys for the listed rows' patches, and returns their count. A key omits the query's norm. */
  #computeKeys(rowCount: number, gain: number): number {
    const [rows, rowOffsets, query, keys] = [
      this.#rows,
      this.#rowOffsets,
      this.#integerQuery,
      this.#keys,
    ];
    const { length } = query;
    for (let row = 0; row < rowCount; row += ROW_GROUP_SIZE) {
      const a = rowOffsets[row];
      const b = rowOffsets[row + 1];
      const c = rowOffsets[row + 2];
      const d = rowOffsets[row + 3];
      let sumA = 0,
        sumB = 0,
        sumC = 0,
        sumD = 0;
      for (let i = 0; i < length; i++) {
        const value = query[i];
        sumA += value * rows[(a + i) | 0];
        sumB += value * rows[(b + i) | 0];
        sumC += value * rows[(c + i) | 0];
        sumD += value * rows[(d + i) | 0];
      }
      keys[2 * row] = sumA;
      keys[2 * row + 2] = sumB;
      keys[2 * row + 4] = sumC;
      keys[2 * row + 6] = sumD;
    }
    for (let row = 0; row < rowCount; row++) {
      const offset = rowOffsets[row] + length;
      const first = Math.floor(keys[2 * row] + 0.5);
      const second = (keys[2 * row] - first) / LANE_UNIT;
      keys[2 * row] = gain * rows[offset] - 2 * first + rows[offset + 1];
      keys[2 * row + 1] = gain * rows[offset + 2] - 2 * second + rows[offset + 3];
    }
    return 2 * rowCount;
  }
}
