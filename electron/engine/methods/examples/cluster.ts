/** Agglomerative clustering with centroid linkage. */
import FlatQueue from 'flatqueue';
import { VectorTree, type Neighbour } from './vector-tree.ts';

const PROGRESS_INTERVAL_STEPS = 500;

export interface Cluster {
  centroid: Float32Array;
  /** The number of vectors. */
  size: number;
}

/**
 * Merges the two nearest clusters until no two are nearer than threshold. Yields the approximate
 * progress from 0 to 1, and overwrites vectors.
 *
 * The queue holds each cluster's nearest neighbour at the time of its last search. The newer cluster
 * of the nearest pair always has that pair queued, so only a stale pair needs another search.
 */
export function* clusterVectors(
  vectors: Float32Array,
  vectorLength: number,
  threshold: number,
): Generator<number, Cluster[]> {
  const vectorCount = vectors.length / vectorLength;
  const getVector = (id: number): Float32Array =>
    vectors.subarray(id * vectorLength, (id + 1) * vectorLength);
  const sizes = new Int32Array(vectorCount).fill(1);
  const tree = new VectorTree(vectors, vectorLength);
  // A merged cluster reuses the id of one of its parts, so the sizes identify a stale pair.
  const pairs = new FlatQueue<[a: number, sizeOfA: number, b: number, sizeOfB: number]>();

  function enqueueNearestPair(id: number): Neighbour | undefined {
    const nearest = tree.findNearest(id, threshold ** 2);
    if (nearest)
      pairs.push([id, sizes[id], nearest.id, sizes[nearest.id]], nearest.squaredDistance);
    return nearest;
  }

  for (let id = 0; id < vectorCount; id++) {
    const nearest = enqueueNearestPair(id);
    // Duplicates are common in screens, and are merged at once because no split separates them.
    if (nearest?.squaredDistance === 0) {
      sizes[nearest.id]++;
      sizes[id] = 0;
      enqueueNearestPair(nearest.id);
    } else tree.addVector(id);
    if (id % PROGRESS_INTERVAL_STEPS === 0) yield id / vectorCount / 2;
  }
  const initialPairCount = pairs.length;
  for (let pair, step = 0; (pair = pairs.pop()); step++) {
    if (step % PROGRESS_INTERVAL_STEPS === 0) yield 1 - pairs.length / initialPairCount / 2;
    const [a, sizeOfA, b, sizeOfB] = pair;
    if (sizes[a] !== sizeOfA) continue;
    if (sizes[b] === sizeOfB) {
      tree.removeVector(a);
      tree.removeVector(b);
      const [centroid, otherCentroid] = [getVector(a), getVector(b)];
      const weight = sizeOfB / (sizeOfA + sizeOfB);
      for (let i = 0; i < vectorLength; i++)
        centroid[i] += weight * (otherCentroid[i] - centroid[i]);
      [sizes[a], sizes[b]] = [sizeOfA + sizeOfB, 0];
      tree.addVector(a);
    }
    enqueueNearestPair(a);
  }
  return [...sizes].flatMap((size, id) => (size > 0 ? [{ centroid: getVector(id), size }] : []));
}
