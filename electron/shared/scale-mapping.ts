/** How input pixels map to output pixels. */
import type { Rect, Size } from './geometry.ts';

export const MIN_SCALE = 1;

export const MAX_SCALE = 36;

/** Above a 5K screenshot at ×4, and within what one typed array holds at 16-bit RGBA. */
export const MAX_OUTPUT_PIXEL_COUNT = 400_000_000;

export interface ScaleMapping {
  inputSize: Size;
  outputSize: Size;
}

export function isValidScale(scale: number): boolean {
  return scale >= MIN_SCALE && scale <= MAX_SCALE;
}

export function scaleSize({ width, height }: Size, scale: number): Size {
  // 50 × 1.15 is 57.5, which rounds up, though the floating-point product is slightly less.
  const scaleLength = (length: number): number =>
    Math.round(Number((length * scale).toPrecision(15)));
  return { width: scaleLength(width), height: scaleLength(height) };
}

/** Each side is `round(side × scale)`. Throws if the scale or the output exceeds its limit. */
export function getOutputSize(inputSize: Size, scale: number): Size {
  if (!isValidScale(scale)) {
    throw new RangeError(`expected a scale from ${MIN_SCALE} to ${MAX_SCALE}, got ${scale}`);
  }
  const { width, height } = scaleSize(inputSize, scale);
  if (width * height > MAX_OUTPUT_PIXEL_COUNT) {
    throw new RangeError(
      `the output would be ${width}×${height}, over the limit of ${MAX_OUTPUT_PIXEL_COUNT / 1e6} megapixels`,
    );
  }
  return { width, height };
}

/** Returns the first output pixel whose centre lies in inputPixel, along one axis. */
export function getFirstOutputPixel(
  inputPixel: number,
  inputLength: number,
  outputLength: number,
): number {
  return Math.floor((2 * inputPixel * outputLength + inputLength - 1) / (2 * inputLength));
}

/** Returns the output pixels whose centres lie in a rectangle of the input. */
export function getOutputRect(
  { x, y, width, height }: Rect,
  { inputSize, outputSize }: ScaleMapping,
): Rect {
  const left = getFirstOutputPixel(x, inputSize.width, outputSize.width);
  const top = getFirstOutputPixel(y, inputSize.height, outputSize.height);
  return {
    x: left,
    y: top,
    width: getFirstOutputPixel(x + width, inputSize.width, outputSize.width) - left,
    height: getFirstOutputPixel(y + height, inputSize.height, outputSize.height) - top,
  };
}

export function isIntegerMapping({ inputSize, outputSize }: ScaleMapping): boolean {
  return outputSize.width % inputSize.width === 0 && outputSize.height % inputSize.height === 0;
}
