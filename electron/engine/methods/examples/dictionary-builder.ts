/** Builds a dictionary from pairs of low- and high-resolution images. */
import { clampNumber, splitIntoTiles, type Point } from '../../../shared/geometry.ts';
import {
  getMaxSampleValue,
  getPixelOffset,
  toRasterRegion,
  type Raster,
  type RasterRegion,
} from '../../../shared/raster.ts';
import type { Dictionary } from '../../models/model.ts';
import { PointMap } from '../../pixels/points.ts';
import { clusterVectors } from './cluster.ts';
import { HIGH_QUANTIZATION, LOW_QUANTIZATION, MAX_ENTRY_COUNT } from './dictionary.ts';
import {
  HIGH_LENGTH,
  HIGH_PIXEL_COUNT,
  HIGH_SIDE,
  PASS_SCALE,
  PatchEncoder,
  POINT_OPTIONS,
  projectColour,
} from './patches.ts';

/** Scales the high patch of a pair, so that both patches contribute about equally to a distance. */
const HIGH_WEIGHT = 0.25;
const TILE_SIDE = 128;

export interface LearningOptions {
  isPaper: boolean;
  maxPairCount: number;
  /** Clusters nearer than this are merged. A low patch has a norm of 1. */
  threshold: number;
  /** If there are more clusters, those with the most pairs are kept. */
  maxEntryCount: number;
}

export const DEFAULT_LEARNING_OPTIONS: LearningOptions = {
  isPaper: false,
  maxPairCount: 100_000,
  threshold: 0.15,
  maxEntryCount: MAX_ENTRY_COUNT,
};

export class DictionaryBuilder {
  pairCount = 0;
  readonly #options: LearningOptions;
  readonly #encoder: PatchEncoder;
  readonly #pairLength: number;
  /** Each row is a low patch followed by its high patch. */
  readonly #pairs: Float32Array;

  constructor(options: LearningOptions) {
    this.#options = options;
    this.#encoder = new PatchEncoder(options.isPaper);
    this.#pairLength = this.#encoder.low.length + 4 * Math.ceil(HIGH_LENGTH / 4);
    this.#pairs = new Float32Array(options.maxPairCount * this.#pairLength);
  }

  /** Samples up to maxCount points evenly. highImage must be lowImage at an integer scale. */
  collectPairs(lowImage: Raster, highImage: Raster, maxCount: number): void {
    const { maxPairCount } = this.#options;
    const [lowRegion, highRegion] = [lowImage, highImage].map(toRasterRegion);
    const tiles = splitIntoTiles(lowImage, TILE_SIDE).map((tile) => ({
      tile,
      pointMap: PointMap.fromTile(lowRegion, tile, lowImage, { ...POINT_OPTIONS, depth: 0 }),
    }));
    const pointCount = tiles.reduce(
      (sum, { tile, pointMap }) => sum + pointMap.countPoints(tile),
      0,
    );
    const samplingRate = Math.min(maxCount, maxPairCount - this.pairCount) / pointCount;
    let accumulator = 0;
    for (const { tile, pointMap } of tiles) {
      const { windows, xs, ys } = pointMap.gatherPoints(tile);
      for (let i = 0; i < xs.length && this.pairCount < maxPairCount; i++) {
        if ((accumulator += samplingRate) < 1 - 1e-9) continue;
        accumulator--;
        this.#encoder.encodePoint(windows, i + 1);
        this.#addPair(highRegion, { x: xs[i], y: ys[i] }, highImage.width / lowImage.width);
      }
    }
  }

  /** Yields the approximate progress from 0 to 1. */
  *buildIncrementally(): Generator<number, Dictionary> {
    const { isPaper, threshold, maxEntryCount } = this.#options;
    const lowLength = this.#encoder.low.length;
    const clusters = yield* clusterVectors(
      this.#pairs.subarray(0, this.pairCount * this.#pairLength),
      this.#pairLength,
      threshold,
    );
    // Ties are broken by a hash of the index, so that the cut-off doesn't drop one whole image.
    const entries = clusters
      .map((cluster, i) => ({ ...cluster, hash: Math.imul(i, 0x9e3779b1) }))
      .sort((a, b) => b.size - a.size || a.hash - b.hash)
      .slice(0, maxEntryCount);
    const quantizePatches = (start: number, length: number, factor: number): Int8Array =>
      new Int8Array(entries.length * length).map((_, i) => {
        const value = entries[Math.floor(i / length)].centroid[start + (i % length)];
        return clampNumber(Math.round(value * factor), -127, 127);
      });
    return {
      isPaper,
      low: quantizePatches(0, lowLength, LOW_QUANTIZATION),
      high: quantizePatches(lowLength, HIGH_LENGTH, HIGH_QUANTIZATION / HIGH_WEIGHT),
      sizes: Uint8Array.from(entries, ({ size }) => Math.min(255, size)),
    };
  }

  /** The encoder must hold the low patch of point. */
  #addPair(highImage: RasterRegion, point: Point, scale: number): void {
    const encoder = this.#encoder;
    const { low, colour, axis, residual } = encoder;
    const { width, height, data } = highImage;
    const start = this.pairCount++ * this.#pairLength;
    const pair = this.#pairs.subarray(start, start + this.#pairLength);
    pair.set(low);
    const high = pair.subarray(low.length);
    const groundTruth = new Float32Array(3);
    let [residualError, residualEnergy] = [0, 1e-4];
    for (let i = 0; i < HIGH_PIXEL_COUNT; i++) {
      const [dx, dy] = [(i % HIGH_SIDE) - 1, Math.floor(i / HIGH_SIDE) - 1];
      const x = clampNumber(Math.floor((point.x + dx / PASS_SCALE) * scale), 0, width - 1);
      const y = clampNumber(Math.floor((point.y + dy / PASS_SCALE) * scale), 0, height - 1);
      const offset = getPixelOffset(highImage, x, y);
      for (let c = 0; c < 3; c++) groundTruth[c] = data[offset + c] / getMaxSampleValue(data);
      const shape = projectColour(encoder.basis, 0, groundTruth, 0);
      high[i] = shape * HIGH_WEIGHT;
      for (let c = 0; c < 3; c++) {
        residualError += (colour[c] + axis[c] * shape - groundTruth[c]) * residual[c];
        residualEnergy += residual[c] ** 2;
      }
    }
    high[HIGH_PIXEL_COUNT] = clampNumber(1 - residualError / residualEnergy, 0, 1) * HIGH_WEIGHT;
  }
}
