/** Makes thumbnails without sharp, whose compilation would delay the first capture by half a second. */
import { deflateSync } from 'node:zlib';
import { packIntegers } from '../codecs/containers/frame.ts';
import { buildPng } from '../codecs/containers/png.ts';
import type { Raster } from '../shared/raster.ts';

/** Each thumbnail pixel averages at most this many source pixels along each axis. */
const MAX_SAMPLE_COUNT = 4;
const PNG_RGBA_COLOUR_TYPE = 6;

/** Writes the alpha-weighted mean of a grid of source pixels, as RGBA, at targetOffset. */
function averageSamples(
  { data, width, channels }: Raster,
  xs: Int32Array,
  ys: Int32Array,
  target: Uint8Array,
  targetOffset: number,
): void {
  let red = 0;
  let green = 0;
  let blue = 0;
  let totalAlpha = 0;
  for (let row = 0; row < ys.length; row++) {
    for (let column = 0; column < xs.length; column++) {
      const offset = (ys[row] * width + xs[column]) * channels;
      const alpha = channels === 4 ? data[offset + 3] : 255;
      red += data[offset] * alpha;
      green += data[offset + 1] * alpha;
      blue += data[offset + 2] * alpha;
      totalAlpha += alpha;
    }
  }
  target[targetOffset] = red / totalAlpha + 0.5;
  target[targetOffset + 1] = green / totalAlpha + 0.5;
  target[targetOffset + 2] = blue / totalAlpha + 0.5;
  target[targetOffset + 3] = totalAlpha / (xs.length * ys.length) + 0.5;
}

/** Returns, for each thumbnail pixel along one axis, the source positions that it averages. */
function listSamplePositions(sourceLength: number, factor: number): Int32Array[] {
  const length = Math.max(1, Math.round(sourceLength * factor));
  const sampleCount = Math.min(MAX_SAMPLE_COUNT, Math.ceil(sourceLength / length));
  return Array.from({ length }, (_, pixel) =>
    new Int32Array(sampleCount).map(
      (_, sample) => ((pixel + (sample + 0.5) / sampleCount) * sourceLength) / length,
    ),
  );
}

/** Returns a PNG file of an 8-bit raster, at most side pixels wide and high. */
export function createThumbnailPng(raster: Raster, side: number): Buffer {
  const factor = Math.min(1, side / Math.max(raster.width, raster.height));
  const [columns, rows] = [raster.width, raster.height].map((length) =>
    listSamplePositions(length, factor),
  );
  // Each PNG row starts with its filter type, which is 0 for none.
  const stride = 1 + 4 * columns.length;
  const scanlines = new Uint8Array(stride * rows.length);
  rows.forEach((ys, y) =>
    columns.forEach((xs, x) => averageSamples(raster, xs, ys, scanlines, y * stride + 1 + 4 * x)),
  );
  const size = packIntegers('BE', [columns.length, 4], [rows.length, 4]);
  return buildPng([
    { type: 'IHDR', data: Buffer.of(...size, 8, PNG_RGBA_COLOUR_TYPE, 0, 0, 0) },
    { type: 'IDAT', data: deflateSync(scanlines, { level: 1 }) },
  ]);
}

export const toPngUrl = (png: Buffer): string => `data:image/png;base64,${png.toString('base64')}`;

/** Like createThumbnailPng, as a data URL. */
export function createThumbnail(raster: Raster, side: number): string {
  return toPngUrl(createThumbnailPng(raster, side));
}
