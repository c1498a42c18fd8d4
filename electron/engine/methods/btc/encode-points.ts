/** Runs the encoder once for each distinct point of a tile. */
import type { InferenceSession } from 'onnxruntime-node';
import { splitRect, type Rect } from '../../../shared/geometry.ts';
import type { BatchLimits } from '../../devices/providers.ts';
import type { PointGraph, PointMap } from '../../pixels/points.ts';
import { createScratch } from '../../pixels/scratch.ts';
import type { TileFeatures } from '../../tile-upscaler.ts';
import { selectEncoderRows } from './encoder-rows.ts';
import type { PointClasses } from './point-classes.ts';
import { createMatrix, gatherValues, getBatchSize } from './tensors.ts';

const getPointBuffer = createScratch(Int32Array);
const getValueBuffer = createScratch(Float32Array);

/** Writes the first point of each class that has an inner point to target. Returns their count. */
function listDistinctPoints(classes: Int32Array, target: Int32Array): number {
  let count = 0;
  for (let point = 1; point <= target.length; point++)
    if (classes[point] === point) target[count++] = point;
  return count;
}

/** Moves the points whose position is under limit to the front, and the others to upper. Returns the first count. */
function partitionPoints(
  points: Int32Array,
  positions: Int32Array,
  limit: number,
  upper: Int32Array,
): number {
  let lowerCount = 0;
  for (let i = 0; i < points.length; i++) {
    if (positions[points[i] - 1] < limit) points[lowerCount++] = points[i];
    else upper[i - lowerCount] = points[i];
  }
  return lowerCount;
}

/** Keeps each batch compact, so that few of its neighbours are in another. rect contains points. */
function splitIntoBatches(
  points: Int32Array,
  graph: PointGraph,
  rect: Rect,
  maxPointCount: number,
): Int32Array[] {
  if (points.length <= maxPointCount) return points.length > 0 ? [points] : [];
  const halves = splitRect(rect);
  const { x, y } = halves[1];
  const upper = getPointBuffer(points.length);
  const lowerCount =
    x > rect.x
      ? partitionPoints(points, graph.xs, x, upper)
      : partitionPoints(points, graph.ys, y, upper);
  points.set(upper.subarray(0, points.length - lowerCount), lowerCount);
  const parts = [points.subarray(0, lowerCount), points.subarray(lowerCount)];
  return parts.flatMap((part, index) =>
    splitIntoBatches(part, graph, halves[index], maxPointCount),
  );
}

/** The result is valid until the thread's next call. */
export async function encodePoints(
  session: InferenceSession,
  limits: BatchLimits,
  pointMap: PointMap,
  graph: PointGraph,
  levels: PointClasses,
  tile: Rect,
): Promise<TileFeatures> {
  const classes = levels.at(-1)!;
  const buffer = new Int32Array(graph.innerCount);
  const distinctPoints = buffer.subarray(0, listDistinctPoints(classes, buffer));
  const batches = splitIntoBatches(
    distinctPoints,
    graph,
    tile,
    limits.getMaxPointCount(levels.length - 1),
  );
  const rowsByClass = new Int32Array(classes.length);
  let [values, featureCount, rowCount] = [new Float32Array(), 0, 0];
  for (const targets of batches) {
    const { points, neighbours } = selectEncoderRows(targets, graph.neighbours, levels);
    const [xs, ys] = [graph.xs, graph.ys].map((positions) =>
      gatherValues(positions, points.subarray(1), -1),
    );
    const windows = pointMap.gatherWindows(xs, ys);
    const batchSize = getBatchSize(points.length, limits);
    const { features } = await session.run({
      windows: createMatrix(windows, batchSize, windows.length / points.length),
      neighbours: createMatrix(neighbours, batchSize, 9),
    });
    featureCount = features.dims[1];
    const batchValues = (features.data as Float32Array).subarray(
      featureCount,
      (targets.length + 1) * featureCount,
    );
    if (batches.length === 1) values = batchValues as Float32Array<ArrayBuffer>;
    else {
      if (rowCount === 0) values = getValueBuffer(distinctPoints.length * featureCount);
      values.set(batchValues, rowCount * featureCount);
    }
    for (let i = 0; i < targets.length; i++) rowsByClass[targets[i]] = rowCount++;
  }
  const rows = gatherValues(rowsByClass, classes.subarray(1, graph.innerCount + 1));
  return { values, featureCount, rows };
}
