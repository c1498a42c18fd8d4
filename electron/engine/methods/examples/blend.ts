/** Blends the high patches of a point's matches, weighted by their distance and their overlap error. */
import type { Dictionary } from '../../models/model.ts';
import { HIGH_QUANTIZATION } from './dictionary.ts';
import { findMinIndex } from './ordering.ts';
import type { Matches, PatchIndex } from './patch-index.ts';
import { HIGH_LENGTH, HIGH_PIXEL_COUNT, HIGH_SIDE, PASS_SCALE } from './patches.ts';
import { EDGE_NEIGHBOUR_SLOTS } from './seeds.ts';

/** The decay rates of a candidate's weight, with its squared distance and its squared overlap error. */
const [DISTANCE_DECAY, OVERLAP_DECAY] = [3, 0.6];
/** Distances are divided by the smallest plus this, so an exact match doesn't take all the weight. */
const DISTANCE_BIAS = 0.04;
/** A candidate's weight is proportional to its cluster's size to this power. */
const CLUSTER_SIZE_EXPONENT = 0.8;
/** The paper ranks by overlap error, and uses the distance only to break a tie. */
const PAPER_DISTANCE_DECAY = 1e-4;
const MIN_WEIGHT = 1e-3;
const HIGH_STEP = 1 / HIGH_QUANTIZATION;

/** For each edge neighbour: the cells of a high patch that overlap the neighbour's patch. */
export const OVERLAPS = EDGE_NEIGHBOUR_SLOTS.map((slot) => {
  const [dx, dy] = [(slot % 3) - 1, Math.floor(slot / 3) - 1];
  const cells = Int32Array.from({ length: HIGH_PIXEL_COUNT }, (_, cell) => cell).filter((cell) => {
    const x = (cell % HIGH_SIDE) - dx * PASS_SCALE;
    const y = Math.floor(cell / HIGH_SIDE) - dy * PASS_SCALE;
    return Math.min(x, y) >= 0 && Math.max(x, y) < HIGH_SIDE;
  });
  return { slot, dx, dy, cells };
});

/**
 * An entry's row holds its high patch with two cells in each integer, as a + b * LANE_FACTOR. One
 * multiplication then serves both cells. The squared norms of the overlaps and of the patch follow.
 */
const LANE_FACTOR = 2 ** 23;
const PAIR_COUNT = Math.ceil(HIGH_LENGTH / 2);
const PATCH_NORM_OFFSET = PAIR_COUNT + OVERLAPS.length;
const ROW_LENGTH = PATCH_NORM_OFFSET + 1;
/** The sum of the integer factors of a lane's bytes must be under this, or the lane overflows. */
const MAX_FACTOR_SUM = LANE_FACTOR / 2 / 128 - HIGH_PIXEL_COUNT;
/** Loops process this many candidates at once, which amortizes their overhead. */
const GROUP_SIZE = 4;

const [MAX_COST, DECAY_STEPS_PER_UNIT] = [16, 64];
const DECAYS = new Float32Array(MAX_COST * DECAY_STEPS_PER_UNIT + 1).map((_, step) =>
  Math.exp(-step / DECAY_STEPS_PER_UNIT),
);

/** Returns Math.exp(-cost), several times faster, with a relative error of 3e-5 up to MAX_COST. */
function computeDecay(cost: number): number {
  if (!(cost < MAX_COST)) return 0;
  const steps = cost * DECAY_STEPS_PER_UNIT;
  const step = steps | 0;
  return DECAYS[step] + (steps - step) * (DECAYS[step + 1] - DECAYS[step]);
}

/** Returns the multiple of LANE_FACTOR that is nearest to value. */
const getUpperLane = (value: number): number => Math.floor(value / LANE_FACTOR + 0.5) * LANE_FACTOR;

export class CandidateBlender {
  /** An input: for each cell, the sum of the shape values that the finished neighbours give it. */
  readonly overlapShapes = new Float64Array(HIGH_PIXEL_COUNT);
  /** An output: the weighted mean of the candidates' high patches. */
  readonly patch = new Float64Array(2 * PAIR_COUNT);
  /** An output: the expected squared error of a cell of patch. */
  squaredError = 0;
  readonly #dictionary: Dictionary;
  readonly #entryIds: Int32Array;
  readonly #matchCount: number;
  /** In the order of #entryIds. A row is packed when it is first needed. */
  readonly #rows: Int32Array;
  readonly #isPacked: Uint8Array;
  readonly #logPriors: Float32Array;
  /** For each candidate, padded to whole groups. */
  readonly #rowOffsets: Int32Array;
  readonly #costs: Float64Array;
  readonly #weights: Float64Array;
  readonly #overlapPairs = new Int32Array(PAIR_COUNT);
  readonly #overlapFactors = new Float64Array(PAIR_COUNT);

  constructor(dictionary: Dictionary, { matchCount, entryIds }: PatchIndex) {
    this.#entryIds = entryIds;
    this.#dictionary = dictionary;
    this.#matchCount = matchCount;
    this.#rows = new Int32Array(dictionary.sizes.length * ROW_LENGTH);
    this.#isPacked = new Uint8Array(dictionary.sizes.length);
    this.#logPriors = new Float32Array(dictionary.sizes.length);
    this.#rowOffsets = new Int32Array(matchCount + GROUP_SIZE);
    this.#costs = new Float64Array(matchCount + GROUP_SIZE);
    this.#weights = new Float64Array(matchCount + GROUP_SIZE);
  }

  /** Blends the matches from offset. Bit i of finishedMask means that OVERLAPS[i] is finished. */
  blendMatches(matches: Matches, offset: number, finishedMask: number): void {
    const minDistance = this.#setDistanceCosts(matches, offset);
    for (let side = 0; side < OVERLAPS.length; side++) {
      if (finishedMask & (1 << side)) this.#addOverlapNorms(side);
    }
    this.#subtractOverlapProducts();
    const variance = this.#sumPatches(this.#selectWeights());
    this.squaredError = Math.max(0, variance) / HIGH_PIXEL_COUNT + minDistance / 4;
  }

  #packEntry(position: number): void {
    const [rows, { isPaper, high, sizes }] = [this.#rows, this.#dictionary];
    const id = this.#entryIds[position];
    this.#isPacked[position] = 1;
    const [rowOffset, start] = [position * ROW_LENGTH, id * HIGH_LENGTH];
    if (!isPaper) this.#logPriors[position] = CLUSTER_SIZE_EXPONENT * Math.log(sizes[id] || 1);
    let squaredNorm = 0;
    for (let cell = 0; cell < HIGH_LENGTH; cell++) {
      const value = high[start + cell];
      if (cell & 1) rows[rowOffset + (cell >> 1)] += value * LANE_FACTOR;
      else rows[rowOffset + (cell >> 1)] = value;
      squaredNorm += value * value;
    }
    rows[rowOffset + PATCH_NORM_OFFSET] = squaredNorm;
    for (let side = 0; side < OVERLAPS.length; side++) {
      const { cells } = OVERLAPS[side];
      let sum = 0;
      for (let i = 0; i < cells.length; i++) sum += high[start + cells[i]] * high[start + cells[i]];
      rows[rowOffset + PAIR_COUNT + side] = sum;
    }
  }

  /** Returns the smallest distance. */
  #setDistanceCosts({ positions, distances }: Matches, offset: number): number {
    const { isPaper } = this.#dictionary;
    const count = this.#matchCount;
    let minDistance = Infinity;
    for (let k = 0; k < count; k++)
      if (distances[offset + k] < minDistance) minDistance = distances[offset + k];
    const decay = isPaper ? PAPER_DISTANCE_DECAY : DISTANCE_DECAY / (minDistance + DISTANCE_BIAS);
    for (let k = 0; k < count; k++) {
      const position = positions[offset + k];
      if (this.#isPacked[position] === 0) this.#packEntry(position);
      this.#rowOffsets[k] = position * ROW_LENGTH;
      this.#costs[k] = decay * distances[offset + k] - this.#logPriors[position];
    }
    return minDistance;
  }

  /** An overlap error is |candidate|² − 2 candidate · neighbour, plus a term that all share. */
  #addOverlapNorms(side: number): void {
    const [rows, rowOffsets, costs] = [this.#rows, this.#rowOffsets, this.#costs];
    for (let k = 0; k < this.#matchCount; k++) {
      costs[k] += OVERLAP_DECAY * HIGH_STEP * HIGH_STEP * rows[rowOffsets[k] + PAIR_COUNT + side];
    }
  }

  /**
   * For an integer s, (a + b * LANE_FACTOR) * (s + t / LANE_FACTOR) has a * s + b * t in its lower
   * lane, with an error under 1. So one multiplication gives two terms of a dot product.
   */
  #subtractOverlapProducts(): void {
    const [rows, rowOffsets, costs] = [this.#rows, this.#rowOffsets, this.#costs];
    const [shapes, pairs, factors] = [this.overlapShapes, this.#overlapPairs, this.#overlapFactors];
    let shapeSum = 0;
    for (let cell = 0; cell < HIGH_PIXEL_COUNT; cell++) shapeSum += Math.abs(shapes[cell]);
    if (shapeSum === 0) return;
    const gain = MAX_FACTOR_SUM / shapeSum;
    let pairCount = 0;
    for (let pair = 0; pair < HIGH_PIXEL_COUNT / 2; pair++) {
      const factor =
        Math.floor(gain * shapes[2 * pair] + 0.5) + (gain * shapes[2 * pair + 1]) / LANE_FACTOR;
      pairs[pairCount] = pair;
      factors[pairCount] = factor;
      pairCount += Number(factor !== 0);
    }
    const costUnit = (2 * OVERLAP_DECAY * HIGH_STEP) / gain;
    for (let k = 0; k < this.#matchCount; k += GROUP_SIZE) {
      const a = rowOffsets[k],
        b = rowOffsets[k + 1],
        c = rowOffsets[k + 2],
        d = rowOffsets[k + 3];
      let sumA = 0,
        sumB = 0,
        sumC = 0,
        sumD = 0;
      for (let i = 0; i < pairCount; i++) {
        const pair = pairs[i];
        const factor = factors[i];
        sumA += factor * rows[(a + pair) | 0];
        sumB += factor * rows[(b + pair) | 0];
        sumC += factor * rows[(c + pair) | 0];
        sumD += factor * rows[(d + pair) | 0];
      }
      costs[k] -= costUnit * (sumA - getUpperLane(sumA));
      costs[k + 1] -= costUnit * (sumB - getUpperLane(sumB));
      costs[k + 2] -= costUnit * (sumC - getUpperLane(sumC));
      costs[k + 3] -= costUnit * (sumD - getUpperLane(sumD));
    }
  }

  /** Keeps the candidates over MIN_WEIGHT, and returns their count. A weight of 1 is MAX_FACTOR_SUM. */
  #selectWeights(): number {
    const [rowOffsets, costs, weights] = [this.#rowOffsets, this.#costs, this.#weights];
    const count = this.#matchCount;
    const best = findMinIndex(costs, count);
    if (this.#dictionary.isPaper) {
      rowOffsets[0] = rowOffsets[best];
      weights[0] = MAX_FACTOR_SUM;
      return 1;
    }
    let sum = 0;
    for (let k = 0; k < count; k++) sum += weights[k] = computeDecay(costs[k] - costs[best]);
    const gain = MAX_FACTOR_SUM / sum;
    let selectedCount = 0;
    for (let k = 0; k < count; k++) {
      const weight = weights[k];
      rowOffsets[selectedCount] = rowOffsets[k];
      weights[selectedCount] = Math.floor(gain * weight + 0.5);
      selectedCount += Number(weight >= MIN_WEIGHT * sum);
    }
    return selectedCount;
  }

  /** Sets patch from the first count candidates, and returns their variance. */
  #sumPatches(count: number): number {
    const [rows, rowOffsets, weights, patch] = [
      this.#rows,
      this.#rowOffsets,
      this.#weights,
      this.patch,
    ];
    for (let k = count; k < count + GROUP_SIZE; k++) weights[k] = 0;
    for (let pair = 0; pair < PAIR_COUNT; pair++) patch[pair] = 0;
    let squaredNormSum = 0;
    for (let k = 0; k < count; k++)
      squaredNormSum += weights[k] * rows[rowOffsets[k] + PATCH_NORM_OFFSET];
    for (let k = 0; k < count; k += GROUP_SIZE) {
      const a = rowOffsets[k],
        b = rowOffsets[k + 1],
        c = rowOffsets[k + 2],
        d = rowOffsets[k + 3];
      const weightA = weights[k],
        weightB = weights[k + 1],
        weightC = weights[k + 2],
        weightD = weights[k + 3];
      for (let pair = 0; pair < PAIR_COUNT; pair++) {
        patch[pair] +=
          weightA * rows[(a + pair) | 0] +
          weightB * rows[(b + pair) | 0] +
          (weightC * rows[(c + pair) | 0] + weightD * rows[(d + pair) | 0]);
      }
    }
    const unit = HIGH_STEP / MAX_FACTOR_SUM;
    let variance = squaredNormSum * unit * HIGH_STEP;
    for (let pair = PAIR_COUNT - 1; pair >= 0; pair--) {
      const upperLane = getUpperLane(patch[pair]);
      const first = (patch[pair] - upperLane) * unit;
      const second = upperLane * (unit / LANE_FACTOR);
      patch[2 * pair] = first;
      patch[2 * pair + 1] = second;
      variance -= first * first + second * second;
    }
    return variance;
  }
}
