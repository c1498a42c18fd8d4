/** The image that devices are probed with, and the check of their output. */
import { createBlankRaster, toRasterRegion, type Raster } from '../../shared/raster.ts';
import { getOutputSize } from '../../shared/scale-mapping.ts';
import type { TileUpscaler } from '../tile-upscaler.ts';

/**
 * The tolerances against the CPU's float32 output, in 8-bit sample values. A provider may use half
 * floats of its own accord.
 */
const MAX_DIFFERENCES = { float32: 3, float16: 12 };

export type GpuPrecision = keyof typeof MAX_DIFFERENCES;

/** Returns lines of coloured noise on white, with about the point density of a page of text. */
export function createTestPattern(side: number): Raster {
  const data = new Uint8Array(side * side * 3).map((_, i) => {
    const [x, y] = [Math.floor(i / 3) % side, Math.floor(i / 3 / side)];
    const noise = Math.imul(x * 73 + y * 151 + x * y, 0x9e3779b1) >>> 24;
    return y % 16 < 7 && x % 32 < 26 && noise < 110 ? noise + (i % 3) * 50 : 255;
  });
  return { width: side, height: side, channels: 3, data };
}

export async function upscaleTestPattern(upscaler: TileUpscaler): Promise<Raster> {
  const input = createTestPattern(31);
  const output = createBlankRaster(getOutputSize(input, 2.5), 3, input.data);
  const source = toRasterRegion(input);
  await upscaler.upscaleTile(source, source, [
    { target: toRasterRegion(output), mapping: { inputSize: input, outputSize: output } },
  ]);
  return output;
}

export function assertSameOutput(
  actual: Raster,
  expected: Raster,
  precision: GpuPrecision = 'float32',
): void {
  const tolerance = MAX_DIFFERENCES[precision];
  let maxDifference = 0;
  for (const [i, sample] of actual.data.entries()) {
    maxDifference = Math.max(maxDifference, Math.abs(sample - expected.data[i]));
  }
  if (maxDifference > tolerance) {
    throw new Error(
      `its output for the test pattern differs from the CPU's by ${maxDifference} of 255, over the limit of ${tolerance}`,
    );
  }
}
