/** The planes of a binary space partition, which splits vectors along their principal direction. */
import { createScratch } from '../../pixels/scratch.ts';

/** In vectors. A node with more is split. */
export const LEAF_SIZE = 16;
/** A plane is estimated from this many vectors, with this many power iterations. */
const [SAMPLE_COUNT, ITERATION_COUNT] = [48, 3];

export interface SplitPlane {
  /** The unit normal. */
  direction: Float32Array;
  /** A vector whose projection on direction is less than this belongs to the first child. */
  threshold: number;
}

/** Returns the dot product of vector, whose length is a multiple of 4, and the row at start of rows. */
export function computeDotProduct(vector: Float32Array, rows: Float32Array, start: number): number {
  let sum = 0;
  // `| 0` spares an overflow check, here and in the other inner loops of this directory.
  for (let i = 0, offset = start; i < vector.length; i += 4, offset = (offset + 4) | 0) {
    sum +=
      vector[i] * rows[offset] +
      vector[i + 1] * rows[(offset + 1) | 0] +
      (vector[i + 2] * rows[(offset + 2) | 0] + vector[i + 3] * rows[(offset + 3) | 0]);
  }
  return sum;
}

const sampleOffsets = new Int32Array(SAMPLE_COUNT);
const projections = new Float64Array(SAMPLE_COUNT);

/** Sets sum to the sum of the sample's vectors, each weighted by its projection minus mean. */
function sumDeviations(
  vectors: Float32Array,
  sampleCount: number,
  mean: number,
  sum: Float32Array,
): void {
  for (let i = 0; i < sum.length; i += 4) {
    let a = 0,
      b = 0,
      c = 0,
      d = 0;
    for (let k = 0; k < sampleCount; k++) {
      const weight = projections[k] - mean;
      const offset = (sampleOffsets[k] + i) | 0;
      a = Math.fround(a + weight * vectors[offset]);
      b = Math.fround(b + weight * vectors[(offset + 1) | 0]);
      c = Math.fround(c + weight * vectors[(offset + 2) | 0]);
      d = Math.fround(d + weight * vectors[(offset + 3) | 0]);
    }
    sum[i] = a;
    sum[i + 1] = b;
    sum[i + 2] = c;
    sum[i + 3] = d;
  }
}

/** Returns the plane through the mean of an even sample of the rows ids of vectors. */
export function findSplitPlane(
  vectors: Float32Array,
  vectorLength: number,
  ids: Int32Array,
): SplitPlane {
  const sampleCount = Math.min(SAMPLE_COUNT, ids.length);
  for (let k = 0; k < sampleCount; k++) {
    sampleOffsets[k] = ids[Math.ceil((k * ids.length) / sampleCount)] * vectorLength;
  }
  const direction = new Float32Array(vectorLength);
  for (let i = 0; i < vectorLength; i++) direction[i] = ((i * i + 3 * i) % 7) - 2.5;
  for (let iteration = 0; ; iteration++) {
    let threshold = 0;
    for (let k = 0; k < sampleCount; k++) {
      projections[k] = computeDotProduct(direction, vectors, sampleOffsets[k]);
      threshold += projections[k] / sampleCount;
    }
    if (iteration === ITERATION_COUNT) return { direction, threshold };
    sumDeviations(vectors, sampleCount, threshold, direction);
    const norm = Math.sqrt(computeDotProduct(direction, direction, 0));
    if (norm < 1e-12) return { direction, threshold: Infinity };
    for (let i = 0; i < vectorLength; i++) direction[i] /= norm;
  }
}

const getUpperIdBuffer = createScratch(Int32Array);

/** Moves the ids of the first child to the front, and keeps each child's order. Returns their count. */
export function partitionIds(
  vectors: Float32Array,
  { direction, threshold }: SplitPlane,
  ids: Int32Array,
): number {
  const upperIds = getUpperIdBuffer(ids.length);
  let lowerCount = 0;
  for (let i = 0; i < ids.length; i++) {
    // Writing to both lists avoids a branch that the CPU can't predict.
    const id = (upperIds[i - lowerCount] = ids[lowerCount] = ids[i]);
    lowerCount += Number(computeDotProduct(direction, vectors, id * direction.length) < threshold);
  }
  ids.set(upperIds.subarray(0, ids.length - lowerCount), lowerCount);
  return lowerCount;
}
