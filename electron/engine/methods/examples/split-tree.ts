/** A static binary space partition in flat arrays. A node is split when a search first reaches it. */
import { findMinIndex } from './ordering.ts';
import { computeDotProduct, findSplitPlane, LEAF_SIZE, partitionIds } from './split-plane.ts';

const ROOT = 1;
const [UNVISITED, LEAF] = [0, -1];
/** A row's fields after the plane's direction. */
const [THRESHOLD_FIELD, CHILD_FIELD, FIELD_COUNT] = [0, 1, 4];
/** In levels. A deeper location would cost more than it saves. */
const LOCATION_DEPTH = 10;

export class SplitTree {
  /** The row indices of the vectors. Those of a node are contiguous, and in ascending order. */
  readonly ids: Int32Array;
  /** For each node, its range of ids. */
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /**
   * Row r describes the siblings 2r and 2r + 1, so that a step down the tree reads one row: the
   * plane between them, and then the first child of each, UNVISITED or LEAF.
   */
  readonly #rows: Float32Array;
  readonly #integerRows: Int32Array;
  /** The branches that a search has yet to visit. They are too few for a heap to be faster. */
  readonly #branches: Int32Array;
  readonly #branchDistances: Float64Array;
  readonly #vectors: Float32Array;
  readonly #vectorLength: number;
  #nodeCount = ROOT + 1;

  /** vectorLength must be a multiple of 4. Nodes are numbered below twice the number of vectors. */
  constructor(vectors: Float32Array, vectorLength: number) {
    const vectorCount = vectors.length / vectorLength;
    this.#vectors = vectors;
    this.#vectorLength = vectorLength;
    this.ids = new Int32Array(vectorCount).map((_, id) => id);
    this.starts = new Int32Array(2 * vectorCount);
    this.ends = new Int32Array(2 * vectorCount).fill(vectorCount, ROOT, ROOT + 1);
    this.#branches = new Int32Array(vectorCount);
    this.#branchDistances = new Float64Array(vectorCount);
    this.#rows = new Float32Array(vectorCount * (vectorLength + FIELD_COUNT));
    this.#integerRows = new Int32Array(this.#rows.buffer);
  }

  /** Returns the path from the root towards query, as bits. It is close for similar queries. */
  locateQuery(query: Float32Array): number {
    let location = 0;
    for (let node = ROOT, bit = LOCATION_DEPTH - 1; bit >= 0; bit--) {
      const child = this.#getFirstChild(node);
      if (child === LEAF) break;
      const side = Number(this.#measurePlaneDistance(query, child) >= 0);
      location |= side << bit;
      node = child + side;
    }
    return location;
  }

  /** Fills leaves with the leaves that are nearest to query. Returns their count. */
  findLeaves(query: Float32Array, leaves: Int32Array): number {
    const [branches, distances] = [this.#branches, this.#branchDistances];
    let [leafCount, branchCount] = [0, 1];
    branches[0] = ROOT;
    distances[0] = 0;
    while (leafCount < leaves.length && branchCount > 0) {
      const nearest = findMinIndex(distances, branchCount--);
      const nodeDistance = distances[nearest];
      let node = branches[nearest];
      branches[nearest] = branches[branchCount];
      distances[nearest] = distances[branchCount];
      for (let child; (child = this.#getFirstChild(node)) !== LEAF; branchCount++) {
        const planeDistance = this.#measurePlaneDistance(query, child);
        const side = Number(planeDistance >= 0);
        branches[branchCount] = child + 1 - side;
        // The sum over the planes crossed is no lower bound, but it ranks branches better than one.
        distances[branchCount] = nodeDistance + planeDistance * planeDistance;
        node = child + side;
      }
      leaves[leafCount++] = node;
    }
    return leafCount;
  }

  #getRowOffset(node: number): number {
    return (node >> 1) * (this.#vectorLength + FIELD_COUNT);
  }

  #measurePlaneDistance(query: Float32Array, firstChild: number): number {
    const offset = this.#getRowOffset(firstChild);
    return (
      computeDotProduct(query, this.#rows, offset) -
      this.#rows[offset + query.length + THRESHOLD_FIELD]
    );
  }

  #getFirstChild(node: number): number {
    const offset = this.#getRowOffset(node) + this.#vectorLength + CHILD_FIELD + (node & 1);
    const child = this.#integerRows[offset];
    return child === UNVISITED ? (this.#integerRows[offset] = this.#splitNode(node)) : child;
  }

  /** Returns the first child, or LEAF. */
  #splitNode(node: number): number {
    const ids = this.ids.subarray(this.starts[node], this.ends[node]);
    if (ids.length <= LEAF_SIZE) return LEAF;
    const plane = findSplitPlane(this.#vectors, this.#vectorLength, ids);
    const lowerCount = partitionIds(this.#vectors, plane, ids);
    if (lowerCount === 0 || lowerCount === ids.length) return LEAF;
    const child = this.#nodeCount;
    this.#nodeCount += 2;
    const offset = this.#getRowOffset(child);
    this.#rows.set(plane.direction, offset);
    this.#rows[offset + this.#vectorLength + THRESHOLD_FIELD] = plane.threshold;
    this.starts[child] = this.starts[node];
    this.ends[child] = this.starts[child + 1] = this.starts[node] + lowerCount;
    this.ends[child + 1] = this.ends[node];
    return child;
  }
}
