import type { Rect } from '../../shared/geometry.ts';
import { getPixelOffset, type RasterRegion, type Samples } from '../../shared/raster.ts';
import {
  getFirstOutputPixel,
  getOutputRect,
  type ScaleMapping,
} from '../../shared/scale-mapping.ts';

/** Returns, for each pixel of an output row, the offset in bytes of its source in the input row. */
function computeSourceOffsets(
  x: number,
  width: number,
  inputWidth: number,
  outputWidth: number,
  pixelSize: number,
): Int32Array {
  const left = getFirstOutputPixel(x, inputWidth, outputWidth);
  const offsets = new Int32Array(getFirstOutputPixel(x + width, inputWidth, outputWidth) - left);
  for (let column = 0, i = 0; column < width; column++) {
    const end = getFirstOutputPixel(x + column + 1, inputWidth, outputWidth) - left;
    while (i < end) offsets[i++] = column * pixelSize;
  }
  return offsets;
}

/** Offsets and pixelSize are in bytes. */
function upscaleRow(
  input: DataView,
  inputOffset: number,
  sourceOffsets: Int32Array,
  pixelSize: number,
  output: DataView,
  outputOffset: number,
): void {
  const lastOffset = sourceOffsets[sourceOffsets.length - 1];
  for (let i = 0; i < sourceOffsets.length; i++, outputOffset += pixelSize) {
    const start = inputOffset + sourceOffsets[i];
    if (pixelSize <= 4 && sourceOffsets[i] < lastOffset) {
      // The next pixel overwrites any byte that is too many.
      output.setInt32(outputOffset, input.getInt32(start, true), true);
    } else {
      for (let j = 0; j < pixelSize; j++)
        output.setUint8(outputOffset + j, input.getUint8(start + j));
    }
  }
}

function createByteViews({ buffer, byteOffset, byteLength }: Samples): [Buffer, DataView] {
  return [
    Buffer.from(buffer, byteOffset, byteLength),
    new DataView(buffer, byteOffset, byteLength),
  ];
}

/** Upscales tile by nearest neighbour. source and target must have the same channels and bit depth. */
export function upscaleNearest(
  source: RasterRegion,
  target: RasterRegion,
  tile: Rect,
  mapping: ScaleMapping,
): void {
  const { x, y, width, height } = tile;
  const { inputSize, outputSize } = mapping;
  const [[input, inputView], [output, outputView]] = [source.data, target.data].map(
    createByteViews,
  );
  const sampleSize = source.data.BYTES_PER_ELEMENT;
  const pixelSize = source.channels * sampleSize;
  const outputRect = getOutputRect(tile, mapping);
  const sourceOffsets = computeSourceOffsets(
    x,
    width,
    inputSize.width,
    outputSize.width,
    pixelSize,
  );
  const [inputStride, outputStride] = [source.width * pixelSize, target.width * pixelSize];
  const [inputLength, outputLength] = [width * pixelSize, outputRect.width * pixelSize];
  let inputOffset = getPixelOffset(source, x, y) * sampleSize;
  let outputOffset = getPixelOffset(target, outputRect.x, outputRect.y) * sampleSize;
  let outputY = outputRect.y;
  for (let row = 0; row < height; row++, inputOffset += inputStride) {
    // A row of a screen often equals the previous row, whose output is faster to copy.
    const above = inputOffset - inputStride;
    let isNewRow =
      row === 0 ||
      input.compare(input, above, above + inputLength, inputOffset, inputOffset + inputLength) !==
        0;
    const endY = getFirstOutputPixel(y + row + 1, inputSize.height, outputSize.height);
    for (; outputY < endY; outputY++, outputOffset += outputStride) {
      const previousOffset = outputOffset - outputStride;
      if (isNewRow)
        upscaleRow(inputView, inputOffset, sourceOffsets, pixelSize, outputView, outputOffset);
      else output.copy(output, outputOffset, previousOffset, previousOffset + outputLength);
      isNewRow = false;
    }
  }
}
