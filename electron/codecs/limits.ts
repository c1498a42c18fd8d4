/** The limits that are checked before any pixel is decoded. */
import type { Stats } from 'node:fs';
import {
  assertFormatSupportsLayout,
  assertSizeFitsFormat,
  type Format,
} from '../shared/formats.ts';
import { getPixelCount, type Size } from '../shared/geometry.ts';
import { getTargetOutputSize, type TargetSize } from '../shared/target-size.ts';
import type { ImageInfo } from './open-image.ts';

const MAX_FILE_BYTES = 2e9;
/** The total for all frames or pages of an input: 1,000 frames at 1920×1080. */
const MAX_SEQUENCE_PIXEL_COUNT = 2.1e9;

export function assertReadableSize(byteCount: number): void {
  if (byteCount > MAX_FILE_BYTES) {
    throw new RangeError(
      `the file has ${byteCount} bytes, over the limit of ${MAX_FILE_BYTES / 1e9} GB`,
    );
  }
}

export function assertReadableFile(stats: Stats): void {
  if (!stats.isFile())
    throw new Error('expected an image file, got a directory, a pipe or a device');
  assertReadableSize(stats.size);
}

/** Returns the output size of each page or frame. Throws if the output exceeds a limit. */
export function getCheckedOutputSizes(
  { layout, sizes }: ImageInfo,
  target: TargetSize,
  format: Format,
): Size[] {
  assertFormatSupportsLayout(layout, sizes.length, format);
  const outputSizes = sizes.map((size) => getTargetOutputSize(target, size));
  for (const size of outputSizes) assertSizeFitsFormat(size, format);
  if (sizes.reduce((sum, size) => sum + getPixelCount(size), 0) > MAX_SEQUENCE_PIXEL_COUNT) {
    throw new RangeError(
      `the input's ${sizes.length} frames or pages are over the limit of ${MAX_SEQUENCE_PIXEL_COUNT / 1e6} megapixels in total`,
    );
  }
  return outputSizes;
}
