/** Estimates the size of an output file, without upscaling anything. docs/app.md gives the error. */

/** These are fitted to PNGs of screenshots, upscaled by the default model. */
const [GAIN, EXPONENT] = [1.5, 1.65];

/** compressedByteCount is the image's size at scale 1. The estimate has two significant digits. */
export function estimateFileSize(compressedByteCount: number, scale: number): number {
  const factor = scale === 1 ? 1 : GAIN * scale ** EXPONENT;
  return Math.ceil(Number((factor * compressedByteCount).toPrecision(2)));
}
