/** Compares consecutive RGBA frames of an animation. */
import {
  getMaxSampleValue,
  getPixelOffset,
  type Raster,
  type RasterRegion,
} from '../shared/raster.ts';

export function hasSameAlpha({ data }: Raster, other: Raster): boolean {
  for (let i = 3; i < data.length; i += 4) if (data[i] !== other.data[i]) return false;
  return true;
}

/**
 * Makes the pixels of region that equal those of canvas transparent, for a frame that is blended
 * over canvas. They then compress well, and a GIF doesn't quantise them again. Returns false, and
 * changes nothing, if a changed pixel is translucent and alwaysBlends is false.
 */
export function maskUnchangedPixels(
  region: RasterRegion,
  canvas: RasterRegion,
  alwaysBlends: boolean,
): boolean {
  const [current, previous, opaqueAlpha] = [
    region.data,
    canvas.data,
    getMaxSampleValue(region.data),
  ];
  const masked = current.slice();
  for (let y = 0, i = 0; y < region.height; y++) {
    for (
      let x = 0, j = getPixelOffset(canvas, region.x, region.y + y);
      x < region.width;
      x++, i += 4, j += 4
    ) {
      const isUnchanged =
        current[i] === previous[j] &&
        current[i + 1] === previous[j + 1] &&
        current[i + 2] === previous[j + 2] &&
        current[i + 3] === previous[j + 3];
      if (isUnchanged) masked[i] = masked[i + 1] = masked[i + 2] = masked[i + 3] = 0;
      else if (!alwaysBlends && current[i + 3] !== opaqueAlpha) return false;
    }
  }
  current.set(masked);
  return true;
}
