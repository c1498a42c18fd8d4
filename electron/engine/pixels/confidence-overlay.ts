import type { Rect } from '../../shared/geometry.ts';
import { getMaxSampleValue, getPixelOffset, type RasterRegion } from '../../shared/raster.ts';
import { getOutputRect, type ScaleMapping } from '../../shared/scale-mapping.ts';

const MAX_OVERLAY_OPACITY = 0.75;

/** Tints the output of tile where its confidence is low: yellow at 50%, and red at 0. */
export function drawConfidenceOverlay(
  output: RasterRegion,
  confidences: Uint8Array,
  tile: Rect,
  mapping: ScaleMapping,
): void {
  const { data, channels } = output;
  const maxValue = getMaxSampleValue(data);
  for (const [i, confidence] of confidences.entries()) {
    const uncertainty = 1 - confidence / 255;
    const opacity = MAX_OVERLAY_OPACITY * Math.min(1, 2 * uncertainty);
    if (opacity === 0) continue;
    const tint = [maxValue, maxValue * 0.85 * Math.min(1, 2 - 2 * uncertainty), 0, maxValue];
    const pixelRect = {
      x: tile.x + (i % tile.width),
      y: tile.y + Math.floor(i / tile.width),
      width: 1,
      height: 1,
    };
    const { x, y, width, height } = getOutputRect(pixelRect, mapping);
    for (let row = y; row < y + height; row++) {
      let offset = getPixelOffset(output, x, row);
      for (let k = 0; k < width * channels; k++, offset++) {
        data[offset] += opacity * (tint[k % channels] - data[offset]);
      }
    }
  }
}
