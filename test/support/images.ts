import sharp from 'sharp';
import { createSharpImage, toRaster } from '../../electron/codecs/pixels.ts';
import { getPackagePath } from '../../electron/platform/package-root.ts';
import type { Raster } from '../../electron/shared/raster.ts';

export const SAMPLE_PATH = getPackagePath('samples', 'dashboard.png');

/** Crops a region of the sample that starts in the middle of some text. */
export const cropSample = (width, height) =>
  sharp(SAMPLE_PATH).extract({ left: 23, top: 76, width, height });

export const readRaster = (file, has16Bits = false) =>
  toRaster(sharp(file, { ignoreIcc: true }), has16Bits);

export function createRaster(width, height, getColour, SampleArray: unknown = Uint8Array): Raster {
  const pixels = Array.from({ length: width * height }, (_, i) =>
    getColour(i % width, Math.floor(i / width)),
  );
  return { width, height, channels: pixels[0].length, data: SampleArray.from(pixels.flat()) };
}

export function getPixel({ width, channels, data }: Raster, x, y) {
  return [...data.subarray((y * width + x) * channels, (y * width + x + 1) * channels)];
}

/** Returns the largest difference between the samples of a and b. Throws if their shapes differ. */
export function getMaxDifference(a: Raster, b: Raster) {
  const formatShape = ({ width, height, channels }) => `${width}×${height}×${channels}`;
  if (formatShape(a) !== formatShape(b))
    throw new Error(`expected rasters of one shape, got ${formatShape(a)} and ${formatShape(b)}`);
  let maxDifference = 0;
  for (let i = 0; i < a.data.length; i++)
    maxDifference = Math.max(maxDifference, Math.abs(a.data[i] - b.data[i]));
  return maxDifference;
}

/** Composites raster over grey, so that hidden colour and a missing alpha make no difference. */
export const flattenOnGrey = (greyValue, raster) =>
  toRaster(
    createSharpImage(raster).flatten({ background: { r: greyValue, g: greyValue, b: greyValue } }),
  );
