import type { Rect } from '../../shared/geometry.ts';
import { getMaxSampleValue, getPixelOffset, type RasterRegion } from '../../shared/raster.ts';
import type { ScaleMapping } from '../../shared/scale-mapping.ts';

/** The input pixels that an output pixel covers along one axis. The weights sum to 1. */
interface Footprint {
  firstPixel: number;
  weights: number[];
}

function computeFootprints(
  start: number,
  length: number,
  inputLength: number,
  outputLength: number,
): Footprint[] {
  return Array.from({ length }, (_, i) => {
    const min = ((start + i) * inputLength) / outputLength;
    const max = Math.min(inputLength, ((start + i + 1) * inputLength) / outputLength);
    const firstPixel = Math.floor(min);
    const weights = Array.from(
      { length: Math.ceil(max) - firstPixel },
      (_, k) => (Math.min(max, firstPixel + k + 1) - Math.max(min, firstPixel + k)) / (max - min),
    );
    return { firstPixel, weights };
  });
}

/** Sets the RGB of each pixel of outputRect, in target, to the mean of the source area it covers. */
export function resampleByArea(
  source: RasterRegion,
  target: RasterRegion,
  outputRect: Rect,
  { inputSize, outputSize }: ScaleMapping,
): void {
  const columns = computeFootprints(
    outputRect.x,
    outputRect.width,
    inputSize.width,
    outputSize.width,
  );
  const rows = computeFootprints(
    outputRect.y,
    outputRect.height,
    inputSize.height,
    outputSize.height,
  );
  const [input, output, channelCount] = [source.data, target.data, source.channels];
  const gain = getMaxSampleValue(output) / getMaxSampleValue(input);
  const stride = source.width * channelCount;
  for (const [rowIndex, row] of rows.entries()) {
    let targetOffset = getPixelOffset(target, outputRect.x, outputRect.y + rowIndex);
    for (const column of columns) {
      let [red, green, blue] = [0.5, 0.5, 0.5];
      let rowOffset = getPixelOffset(source, column.firstPixel, row.firstPixel);
      for (let y = 0; y < row.weights.length; y++, rowOffset += stride) {
        for (let x = 0, i = rowOffset; x < column.weights.length; x++, i += channelCount) {
          const weight = gain * row.weights[y] * column.weights[x];
          red += weight * input[i];
          green += weight * input[i + 1];
          blue += weight * input[i + 2];
        }
      }
      output[targetOffset] = red;
      output[targetOffset + 1] = green;
      output[targetOffset + 2] = blue;
      targetOffset += target.channels;
    }
  }
}
