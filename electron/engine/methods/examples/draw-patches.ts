/** Draws synthesized patches, with a weighted mean where they overlap. */
import { getMaxSampleValue, getPixelOffset, type RasterRegion } from '../../../shared/raster.ts';
import type { Points } from '../../pixels/points.ts';
import { AXIS_OFFSET, ORIGIN_OFFSET, type SynthesizedPatches } from './growth.ts';
import { HIGH_SIDE, PASS_SCALE } from './patches.ts';

const BLOCK_PIXEL_COUNT = PASS_SCALE ** 2;
const MAX_16_BIT_VALUE = 0xffff;

/** For each of a point's 3×3 neighbours: the cells of its patch that cover the point's block. */
const COVERAGES = Array.from({ length: 9 }, (_, slot) => {
  const [dx, dy] = [(slot % 3) - 1, Math.floor(slot / 3) - 1];
  const taps = Array.from({ length: BLOCK_PIXEL_COUNT }, (_, pixel) => ({
    pixel,
    column: (pixel % PASS_SCALE) + 1 - PASS_SCALE * dx,
    row: Math.floor(pixel / PASS_SCALE) + 1 - PASS_SCALE * dy,
  })).filter(({ column, row }) => Math.min(column, row) >= 0 && Math.max(column, row) < HIGH_SIDE);
  return {
    stepCount: Math.abs(dx) + Math.abs(dy),
    sumOffsets: Int32Array.from(taps, ({ pixel }) => 4 * pixel),
    cells: Int32Array.from(taps, ({ column, row }) => row * HIGH_SIDE + column),
  };
});

/** For each pixel of a block: the weighted sums of red, green and blue, and the sum of the weights. */
const sums = new Float64Array(4 * BLOCK_PIXEL_COUNT);

function addPatch(patches: Float32Array, offset: number, slot: number, weight: number): void {
  const { sumOffsets, cells } = COVERAGES[slot];
  const originRed = weight * patches[offset + ORIGIN_OFFSET];
  const originGreen = weight * patches[offset + ORIGIN_OFFSET + 1];
  const originBlue = weight * patches[offset + ORIGIN_OFFSET + 2];
  const axisRed = weight * patches[offset + AXIS_OFFSET];
  const axisGreen = weight * patches[offset + AXIS_OFFSET + 1];
  const axisBlue = weight * patches[offset + AXIS_OFFSET + 2];
  for (let tap = 0; tap < cells.length; tap++) {
    const shape = patches[offset + cells[tap]];
    const i = sumOffsets[tap];
    sums[i] += originRed + axisRed * shape;
    sums[i + 1] += originGreen + axisGreen * shape;
    sums[i + 2] += originBlue + axisBlue * shape;
    sums[i + 3] += weight;
  }
}

/** Every pass rounds to 16 bits, so that opaque tiles round exactly as tiles with transparency do. */
const roundTo16Bit = (value: number): number =>
  value < 0 ? 0 : value > 1 ? MAX_16_BIT_VALUE : (value * MAX_16_BIT_VALUE + 0.5) | 0;

/** Writes the block as scale × scale pixels from offset, each the mean of its area. Clears sums. */
function writeBlock(target: RasterRegion, offset: number, scale: number): void {
  const { data, channels, width } = target;
  const step = (PASS_SCALE / scale) | 0;
  const gain = getMaxSampleValue(data) / (MAX_16_BIT_VALUE * step * step);
  for (let y = 0; y < scale; y++) {
    for (let x = 0; x < scale; x++) {
      let red = 0,
        green = 0,
        blue = 0;
      for (let row = y * step; row < (y + 1) * step; row++) {
        for (let column = x * step; column < (x + 1) * step; column++) {
          const i = 4 * (row * PASS_SCALE + column);
          const unit = 1 / sums[i + 3];
          red += roundTo16Bit(sums[i] * unit);
          green += roundTo16Bit(sums[i + 1] * unit);
          blue += roundTo16Bit(sums[i + 2] * unit);
          sums[i] = sums[i + 1] = sums[i + 2] = sums[i + 3] = 0;
        }
      }
      const targetOffset = offset + (y * width + x) * channels;
      data[targetOffset] = red * gain + 0.5;
      data[targetOffset + 1] = green * gain + 0.5;
      data[targetOffset + 2] = blue * gain + 0.5;
    }
  }
}

/**
 * scale must divide PASS_SCALE. marginWeight is the weight of a neighbour's overlapping margin,
 * relative to a point's own patch.
 */
export function drawPatches(
  { xs, ys, neighbours, patches, patchOffsets }: Points & SynthesizedPatches,
  marginWeight: number,
  target: RasterRegion,
  scale: number,
): void {
  const weights = Float64Array.from(COVERAGES, ({ stepCount }) => marginWeight ** stepCount);
  for (let i = 0; i < xs.length; i++) {
    for (let slot = 0; slot < 9; slot++) {
      const neighbour = neighbours[9 * (i + 1) + slot];
      if (neighbour > 0) addPatch(patches, patchOffsets[neighbour], slot, weights[slot]);
    }
    writeBlock(target, getPixelOffset(target, scale * xs[i], scale * ys[i]), scale);
  }
}
