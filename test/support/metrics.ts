/** Image quality metrics, for 8-bit rasters of equal size. */
import type { Raster } from '../../electron/shared/raster.ts';

const LUMA_WEIGHTS = [65.738 / 256, 129.057 / 256, 25.064 / 256];

const convertMseToPsnr = (meanSquaredError: number): number =>
  10 * Math.log10(255 ** 2 / meanSquaredError);

/** Returns the PSNR over all samples, in dB. */
export function computeRgbPsnr({ data: a }: Raster, { data: b }: Raster): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] - b[i]) ** 2;
  return convertMseToPsnr(sum / a.length);
}

/** Returns the PSNR of the luma of two RGB rasters, in dB. Excludes a border of 1 pixel. */
export function computeLumaPsnr({ data: a, width, height }: Raster, { data: b }: Raster): number {
  let sum = 0;
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1, i = (y * width + 1) * 3; x < width - 1; x++) {
      let error = 0;
      for (let channel = 0; channel < 3; channel++, i++)
        error += LUMA_WEIGHTS[channel] * (a[i] - b[i]);
      sum += error ** 2;
    }
  }
  return convertMseToPsnr(sum / ((width - 2) * (height - 2)));
}
