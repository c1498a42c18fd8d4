/** Encodes and searches each distinct window once. A screen repeats its glyphs and edges exactly. */
import { KeyTable } from './key-table.ts';
import { sortByKey } from './ordering.ts';
import { PatchIndex, type Matches } from './patch-index.ts';
import { BASIS_LENGTH, PatchEncoder } from './patches.ts';

/** Each array has a row for each distinct window. */
export class WindowCache {
  readonly matchCount: number;
  readonly matches: Matches;
  /** PatchEncoder's basis. */
  readonly bases: Float32Array;
  /** Windows with close locations have mostly the same matches. */
  readonly locations: Int32Array;
  readonly #encoder: PatchEncoder;
  readonly #index: PatchIndex;
  readonly #table: KeyTable;
  /** The low patches of the windows that addWindows has yet to search for. */
  readonly #queries: Float32Array;

  constructor(encoder: PatchEncoder, index: PatchIndex, capacity: number) {
    const { matchCount } = index;
    this.matchCount = matchCount;
    this.matches = {
      positions: new Int32Array(capacity * matchCount),
      distances: new Float32Array(capacity * matchCount),
    };
    this.bases = new Float32Array(capacity * BASIS_LENGTH);
    this.locations = new Int32Array(capacity);
    this.#encoder = encoder;
    this.#index = index;
    this.#table = new KeyTable(encoder.keyLength, capacity);
    this.#queries = new Float32Array(capacity * encoder.low.length);
  }

  clear(): void {
    this.#table.clear();
  }

  /** Returns the row of each of points' windows, by point index. pointCount bounds those indices. */
  addWindows(windows: Float32Array, points: Int32Array, pointCount: number): Int32Array {
    const rows = new Int32Array(pointCount);
    const firstNewRow = this.#table.count;
    for (let i = 0; i < points.length; i++) {
      rows[points[i]] = this.#addWindow(windows, points[i], firstNewRow);
    }
    // In this order, a search finds most of its part of the index in the CPU's cache.
    const newRows = new Int32Array(this.#table.count - firstNewRow).map((_, i) => firstNewRow + i);
    for (const row of sortByKey(newRows, (row) => this.locations[row])) {
      const { low } = this.#encoder;
      const start = (row - firstNewRow) * low.length;
      for (let i = 0; i < low.length; i++) low[i] = this.#queries[start + i];
      this.#index.findNearest(low, this.matches, row * this.matchCount);
    }
    return rows;
  }

  #addWindow(windows: Float32Array, point: number, firstNewRow: number): number {
    const [encoder, table] = [this.#encoder, this.#table];
    const newRow = table.count;
    encoder.writeKey(windows, point, table.key);
    const row = table.internKey();
    if (row < newRow) return row;
    encoder.encodePoint(windows, point);
    this.bases.set(encoder.basis, row * BASIS_LENGTH);
    this.#queries.set(encoder.low, (row - firstNewRow) * encoder.low.length);
    this.locations[row] = this.#index.locateQuery(encoder.low);
    return row;
  }
}
