import type { Tensor } from 'onnxruntime-node';
import type { BatchLimits } from '../../devices/providers.ts';
import { ort } from '../../runtime.ts';

export function getBatchSize(rowCount: number, { paddedSizes }: BatchLimits): number {
  return paddedSizes?.find((size) => size >= rowCount) ?? rowCount;
}

/** Pads data to rowCount with rows of zeros, which the network treats as null points. */
export function createMatrix(
  data: Float32Array | Int32Array,
  rowCount: number,
  columnCount: number,
): Tensor {
  const length = rowCount * columnCount;
  if (data.length === length) return new ort.Tensor(data, [rowCount, columnCount]);
  const paddedData = new (data instanceof Int32Array ? Int32Array : Float32Array)(length);
  paddedData.set(data);
  return new ort.Tensor(paddedData, [rowCount, columnCount]);
}

/** Returns values[indices[i] + offset] for each i. */
export function gatherValues(values: Int32Array, indices: Int32Array, offset = 0): Int32Array {
  const gathered = new Int32Array(indices.length);
  for (let i = 0; i < indices.length; i++) gathered[i] = values[indices[i] + offset];
  return gathered;
}
