/** The encoder's output for one image and one model, in memory that the engine's threads share. */
import { getPixelCount, type Size } from '../shared/geometry.ts';
import type { PointGraph } from './pixels/points.ts';
import type { FeatureCache, TileFeatures } from './tile-upscaler.ts';

/** The system commits memory only as it is written. */
const MAX_VALUE_COUNT = 24_000_000;
/** The indices of FeatureCache.header. */
const [ROW_COUNT, FEATURE_COUNT] = [0, 1];

export function createFeatureCache(imageSize: Size): FeatureCache {
  return {
    imageWidth: imageSize.width,
    header: new Int32Array(new SharedArrayBuffer(8)),
    rowNumbers: new Int32Array(new SharedArrayBuffer(4 * getPixelCount(imageSize))),
    values: new Float32Array(new SharedArrayBuffer(4 * MAX_VALUE_COUNT)),
  };
}

/** A full cache takes no more features. */
export function isFeatureCacheFull({ header, values }: FeatureCache): boolean {
  return header[ROW_COUNT] * header[FEATURE_COUNT] > values.length;
}

/** Returns undefined unless the cache has every inner point of graph. */
export function readCachedFeatures(
  { imageWidth, header, rowNumbers, values }: FeatureCache,
  { innerCount, xs, ys }: PointGraph,
): TileFeatures | undefined {
  const rows = new Int32Array(innerCount);
  for (let i = 0; i < innerCount; i++) {
    rows[i] = Atomics.load(rowNumbers, ys[i] * imageWidth + xs[i]) - 1;
    if (rows[i] < 0) return undefined;
  }
  const featureCount = header[FEATURE_COUNT];
  return {
    values: values.subarray(0, values.length - (values.length % featureCount)),
    featureCount,
    rows,
  };
}

export function writeCachedFeatures(
  cache: FeatureCache,
  { xs, ys }: PointGraph,
  { values, featureCount, rows }: TileFeatures,
): void {
  const { imageWidth, header, rowNumbers } = cache;
  header[FEATURE_COUNT] = featureCount;
  const firstRow = Atomics.add(header, ROW_COUNT, values.length / featureCount);
  if (firstRow * featureCount + values.length > cache.values.length) return;
  cache.values.set(values, firstRow * featureCount);
  // An atomic store publishes the values to the other threads.
  for (let i = 0; i < rows.length; i++) {
    Atomics.store(rowNumbers, ys[i] * imageWidth + xs[i], firstRow + rows[i] + 1);
  }
}
