/** Runs the decoder on a tile's features, and writes the colours to one output. */
import type { InferenceSession, Tensor } from 'onnxruntime-node';
import type { Rect } from '../../../shared/geometry.ts';
import {
  getMaxSampleValue,
  getPixelOffset,
  type RasterRegion,
  type Samples,
} from '../../../shared/raster.ts';
import { isIntegerMapping } from '../../../shared/scale-mapping.ts';
import type { BatchLimits } from '../../devices/providers.ts';
import type { PointGraph } from '../../pixels/points.ts';
import { createScratch } from '../../pixels/scratch.ts';
import { ort } from '../../runtime.ts';
import type { TileFeatures, TileOutput } from '../../tile-upscaler.ts';
import { QueryAxis } from './queries.ts';
import { createMatrix, gatherValues, getBatchSize } from './tensors.ts';

/** In points. They are the decoder's innermost axis, so a smaller batch vectorizes poorly. */
const MIN_BATCH_SIZE = 64;

const getFeatureBuffer = createScratch(Float32Array);

interface QueryGrid {
  yAxis: QueryAxis;
  xAxis: QueryAxis;
  /** The maximum number of output pixels for an input pixel, along either axis. */
  side: number;
  /** The decoder's `cell` input. */
  cell: Tensor;
  target: RasterRegion;
}

function createQueryGrid(
  tile: Rect,
  { target, mapping: { inputSize, outputSize } }: TileOutput,
  maxTrainingScale: number,
): QueryGrid {
  const [scaleX, scaleY] = [
    outputSize.width / inputSize.width,
    outputSize.height / inputSize.height,
  ];
  const scale = Math.sqrt(scaleX * scaleY);
  const side = Math.ceil(Math.max(scaleX, scaleY));
  // Above maxTrainingScale, clamping offsets to the trained range keeps hard edges sharp.
  const maxOffset = scale > maxTrainingScale ? 1 - 1 / maxTrainingScale : 1;
  return {
    yAxis: new QueryAxis(tile.y, tile.height, inputSize.height, outputSize.height, side, maxOffset),
    xAxis: new QueryAxis(tile.x, tile.width, inputSize.width, outputSize.width, side, maxOffset),
    side,
    cell: new ort.Tensor(Float32Array.of(2 / Math.min(scale, maxTrainingScale)), [1]),
    target,
  };
}

/** Writes the decoder's colours, of shape [3, side, side, batchSize], to their pixels in target. */
function scatterColours(
  colours: Float32Array,
  xs: Int32Array,
  ys: Int32Array,
  { yAxis, xAxis, side, target }: QueryGrid,
): void {
  const { data, channels } = target;
  const maxValue = getMaxSampleValue(data);
  const [originOffset, stride] = [getPixelOffset(target, 0, 0), target.width * channels];
  const planeLength = colours.length / 3;
  const batchSize = planeLength / side ** 2;
  for (let point = 0; point < xs.length; point++) {
    const top = yAxis.outputStarts[ys[point] - yAxis.start];
    const height = yAxis.outputStarts[ys[point] - yAxis.start + 1] - top;
    const left = xAxis.outputStarts[xs[point] - xAxis.start];
    const width = xAxis.outputStarts[xs[point] - xAxis.start + 1] - left;
    for (let row = 0; row < height; row++) {
      let targetOffset = originOffset + (top + row) * stride + left * channels;
      let sourceOffset = row * side * batchSize + point;
      for (let column = 0; column < width; column++) {
        for (let c = 0; c < 3; c++) {
          const sample = (colours[sourceOffset + c * planeLength] * maxValue + 0.5) | 0;
          data[targetOffset + c] = Math.min(maxValue, Math.max(0, sample));
        }
        targetOffset += channels;
        sourceOffset += batchSize;
      }
    }
  }
}

function isConsecutive(rows: Int32Array): boolean {
  for (let i = 1; i < rows.length; i++) if (rows[i] !== rows[0] + i) return false;
  return true;
}

function gatherFeatures(
  values: Float32Array,
  rows: Int32Array,
  featureCount: number,
): Float32Array {
  const length = rows.length * featureCount;
  if (isConsecutive(rows)) return values.subarray(rows[0] * featureCount).subarray(0, length);
  const target = getFeatureBuffer(length);
  for (let i = 0, offset = 0; offset < length; i++) {
    const start = rows[i] * featureCount;
    for (let j = start; j < start + featureCount; j++) target[offset++] = values[j];
  }
  return target;
}

/** Returns, for each row of features, the index of its first point plus 1, or 0 if it has none. */
function findFirstPoints(rows: Int32Array, rowCount: number): Int32Array {
  const firstPoints = new Int32Array(rowCount);
  for (let i = rows.length - 1; i >= 0; i--) firstPoints[rows[i]] = i + 1;
  return firstPoints;
}

/** Returns the index of each row's first point, in the order of the rows. */
function listOriginals(firstPoints: Int32Array, maxCount: number): Int32Array {
  const indices = new Int32Array(maxCount);
  let count = 0;
  for (let row = 0; row < firstPoints.length; row++)
    if (firstPoints[row] > 0) indices[count++] = firstPoints[row] - 1;
  return indices.subarray(0, count);
}

/** Copies each original's block of output pixels to its duplicates. The steps are for one input pixel. */
function copyBlocks(
  data: Samples,
  xs: Int32Array,
  ys: Int32Array,
  rows: Int32Array,
  firstPoints: Int32Array,
  origin: number,
  stepX: number,
  stepY: number,
  stride: number,
  channelCount: number,
): void {
  for (let point = 0; point < rows.length; point++) {
    const original = firstPoints[rows[point]] - 1;
    if (original === point) continue;
    const start = origin + xs[point] * stepX + ys[point] * stepY;
    const distance = (xs[original] - xs[point]) * stepX + (ys[original] - ys[point]) * stepY;
    for (let row = start; row < start + stepY; row += stride) {
      for (let i = row; i < row + stepX; i += channelCount) {
        data[i] = data[i + distance];
        data[i + 1] = data[i + 1 + distance];
        data[i + 2] = data[i + 2 + distance];
      }
    }
  }
}

export async function decodePoints(
  session: InferenceSession,
  limits: BatchLimits,
  graph: PointGraph,
  { values, featureCount, rows }: TileFeatures,
  tile: Rect,
  output: TileOutput,
  maxTrainingScale: number,
): Promise<void> {
  const grid = createQueryGrid(tile, output, maxTrainingScale);
  // At an integer scale every pixel has the same queries, so equal features give equal blocks.
  const firstPoints =
    isIntegerMapping(output.mapping) && findFirstPoints(rows, values.length / featureCount);
  const indices = firstPoints && listOriginals(firstPoints, rows.length);
  const [allXs, allYs, allRows] = [graph.xs, graph.ys, rows].map((array) =>
    indices ? gatherValues(array, indices) : array.subarray(0, rows.length),
  );
  const maxBatchSize = Math.max(MIN_BATCH_SIZE, limits.maxOutputPixelCount / grid.side ** 2);
  const step = Math.ceil(allRows.length / Math.ceil(allRows.length / maxBatchSize));
  for (let start = 0; start < allRows.length; start += step) {
    const [xs, ys, batchRows] = [allXs, allYs, allRows].map((array) =>
      array.subarray(start, start + step),
    );
    const batchSize = getBatchSize(xs.length, limits);
    const offsets = new Float32Array(2 * grid.side * batchSize);
    grid.yAxis.writeOffsets(ys, offsets.subarray(0, offsets.length / 2));
    grid.xAxis.writeOffsets(xs, offsets.subarray(offsets.length / 2));
    const { colours } = await session.run({
      features: createMatrix(
        gatherFeatures(values, batchRows, featureCount),
        batchSize,
        featureCount,
      ),
      offsets: new ort.Tensor(offsets, [2, grid.side, batchSize]),
      cell: grid.cell,
    });
    scatterColours(colours.data as Float32Array, xs, ys, grid);
  }
  if (!firstPoints) return;
  const {
    target,
    mapping: { inputSize, outputSize },
  } = output;
  const stride = target.width * target.channels;
  const stepX = (outputSize.width / inputSize.width) * target.channels;
  const stepY = (outputSize.height / inputSize.height) * stride;
  const origin = getPixelOffset(target, 0, 0);
  copyBlocks(
    target.data,
    graph.xs,
    graph.ys,
    rows,
    firstPoints,
    origin,
    stepX,
    stepY,
    stride,
    target.channels,
  );
}
