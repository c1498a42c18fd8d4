import type { Point, Rect } from './geometry.ts';
import type { Samples } from './raster.ts';

/** Rectangles, in row-major order, that take the pixels from offset before them along one axis. */
export interface PixelMove {
  rects: Rect[];
  offset: Point;
}

/** How a raster differs from its previous content: by a move, and then by new pixels. */
export interface RasterUpdate {
  move?: PixelMove;
  writtenRects: Rect[];
}

/** Applies a move in place, to an image that is rowLength pixels wide. */
export function movePixels(
  data: Samples,
  rowLength: number,
  channelCount: number,
  { rects, offset }: PixelMove,
): void {
  const distance = (offset.y * rowLength + offset.x) * channelCount;
  // In this order, no pixel is overwritten before it is read.
  for (const { x, y, width, height } of distance > 0 ? rects.toReversed() : rects) {
    for (let i = 0; i < height; i++) {
      const start = ((distance > 0 ? y + height - 1 - i : y + i) * rowLength + x) * channelCount;
      data.copyWithin(start, start - distance, start - distance + width * channelCount);
    }
  }
}
