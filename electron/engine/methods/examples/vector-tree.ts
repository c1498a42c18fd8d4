/** Exact nearest-neighbour search in a binary space partition, whose vectors can be added and removed. */
import FlatQueue from 'flatqueue';
import { computeDotProduct, findSplitPlane, LEAF_SIZE, partitionIds } from './split-plane.ts';

interface TreeNode {
  /** The vectors of a leaf. */
  ids?: number[];
  /** The SplitPlane of any other node. */
  direction?: Float32Array;
  threshold: number;
  children?: [TreeNode, TreeNode];
}

export interface Neighbour {
  id: number;
  squaredDistance: number;
}

export class VectorTree {
  readonly #root: TreeNode;
  /** The branches that a search has yet to visit, by their distance from the query. */
  readonly #queue = new FlatQueue<TreeNode>();
  readonly #vectors: Float32Array;
  readonly #vectorLength: number;

  /**
   * The tree starts empty. A vector's id is its row index in vectors, and the row must not change
   * while it is in the tree. vectorLength must be a multiple of 4.
   */
  constructor(vectors: Float32Array, vectorLength: number) {
    this.#vectors = vectors;
    this.#vectorLength = vectorLength;
    this.#root = this.#buildNode([]);
  }

  addVector(id: number): void {
    const leaf = this.#findLeaf(id);
    if (leaf.ids!.push(id) === 2 * LEAF_SIZE) Object.assign(leaf, this.#buildNode(leaf.ids!));
  }

  removeVector(id: number): void {
    const ids = this.#findLeaf(id).ids!;
    ids.splice(ids.indexOf(id), 1);
  }

  /** Returns the other vector that is nearest to row queryId, if one is under maxSquaredDistance. */
  findNearest(queryId: number, maxSquaredDistance: number): Neighbour | undefined {
    const vectors = this.#vectors;
    const length = this.#vectorLength;
    const queue = this.#queue;
    const query = vectors.subarray(queryId * length, (queryId + 1) * length);
    let limit = maxSquaredDistance;
    let nearest: Neighbour | undefined;
    queue.clear();
    queue.push(this.#root, 0);
    while ((queue.peekValue() ?? limit) < limit) {
      const bound = queue.peekValue()!;
      let node = queue.pop()!;
      while (node.children) {
        const planeDistance = computeDotProduct(node.direction!, query, 0) - node.threshold;
        const siblingBound = Math.max(bound, planeDistance * planeDistance);
        if (siblingBound < limit)
          queue.push(node.children[planeDistance < 0 ? 1 : 0], siblingBound);
        node = node.children[planeDistance < 0 ? 0 : 1];
      }
      for (const id of node.ids!) {
        let sum = 0;
        for (let i = 0, offset = id * length; i < length && sum < limit; i += 4, offset += 4) {
          const a = query[i] - vectors[offset];
          const b = query[i + 1] - vectors[offset + 1];
          const c = query[i + 2] - vectors[offset + 2];
          const d = query[i + 3] - vectors[offset + 3];
          sum += a * a + b * b + c * c + d * d;
        }
        if (sum >= limit || id === queryId) continue;
        nearest = { id, squaredDistance: Math.fround(sum) };
        limit = Math.min(limit, nearest.squaredDistance);
      }
    }
    return nearest;
  }

  #findLeaf(id: number): TreeNode {
    let node = this.#root;
    while (node.children) {
      const projection = computeDotProduct(node.direction!, this.#vectors, id * this.#vectorLength);
      node = node.children[projection < node.threshold ? 0 : 1];
    }
    return node;
  }

  #buildNode(ids: number[]): TreeNode {
    // Every node has the same keys, which keeps the search monomorphic.
    const leaf = { ids, direction: undefined, threshold: 0, children: undefined };
    if (ids.length <= LEAF_SIZE) return leaf;
    const sortedIds = Int32Array.from(ids);
    const plane = findSplitPlane(this.#vectors, this.#vectorLength, sortedIds);
    const lowerCount = partitionIds(this.#vectors, plane, sortedIds);
    if (lowerCount === 0 || lowerCount === ids.length) return leaf;
    return {
      ids: undefined,
      direction: plane.direction,
      threshold: plane.threshold,
      children: [
        this.#buildNode([...sortedIds.subarray(0, lowerCount)]),
        this.#buildNode([...sortedIds.subarray(lowerCount)]),
      ],
    };
  }
}
