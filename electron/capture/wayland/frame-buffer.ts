/** Converts a frame that the compositor has written to shared memory. */
import { readSync } from 'node:fs';
import {
  assertRectWithin,
  createRectAtOrigin,
  type Rect,
  type Size,
} from '../../shared/geometry.ts';
import type { Raster } from '../../shared/raster.ts';

export interface PixelFormat {
  bytesPerPixel: number;
  /** For red, green and blue: the position of the top 8 bits in the little-endian pixel. */
  shifts: [number, number, number];
}

export const XRGB: PixelFormat = { bytesPerPixel: 4, shifts: [16, 8, 0] };
export const XBGR: PixelFormat = { bytesPerPixel: 4, shifts: [0, 8, 16] };

/** The width and height are the buffer's, before its transform. */
export interface FrameBuffer extends Size {
  fd: number;
  byteOffset: number;
  stride: number;
  format: PixelFormat;
  /** A wl_output.transform. An odd one swaps the axes. */
  transform: number;
  isYInverted: boolean;
}

/** Returns the newest frame, which is valid only until the next asynchronous step. */
export type GetFrame = () => FrameBuffer;

/** The transforms that reverse the screen's x axis, and those that reverse its y axis. */
const [X_REVERSING_TRANSFORMS, Y_REVERSING_TRANSFORMS] = [
  [1, 2, 4, 7],
  [2, 3, 6, 7],
];

/** Returns opaque RGBA pixels of rect. Throws unless the whole frame has screenSize. */
export function readFrameRect(
  frame: FrameBuffer,
  screenSize: Size,
  rect: Rect = createRectAtOrigin(screenSize),
): Raster {
  const { transform, stride, format } = frame;
  const isSwapped = transform % 2 === 1;
  const [width, height] = isSwapped ? [frame.height, frame.width] : [frame.width, frame.height];
  if (width !== screenSize.width || height !== screenSize.height) {
    throw new Error(
      `expected the screen's ${screenSize.width}×${screenSize.height} pixels from the compositor, got ${width}×${height}`,
    );
  }
  assertRectWithin(screenSize, rect);
  function getByteOffset(screenX: number, screenY: number): number {
    const x = X_REVERSING_TRANSFORMS.includes(transform) ? width - 1 - screenX : screenX;
    const y = Y_REVERSING_TRANSFORMS.includes(transform) ? height - 1 - screenY : screenY;
    const [column, row] = isSwapped ? [y, x] : [x, y];
    return (
      (frame.isYInverted ? frame.height - 1 - row : row) * stride + column * format.bytesPerPixel
    );
  }
  const origin = getByteOffset(rect.x, rect.y);
  const xStep = getByteOffset(rect.x + 1, rect.y) - origin;
  const yStep = getByteOffset(rect.x, rect.y + 1) - origin;
  const [xSpan, ySpan] = [xStep * (rect.width - 1), yStep * (rect.height - 1)];
  const start = origin + Math.min(0, xSpan) + Math.min(0, ySpan);
  // Every pixel is read as 4 bytes, even the last of 3.
  const input = new DataView(new ArrayBuffer(Math.abs(xSpan) + Math.abs(ySpan) + 4));
  readSync(frame.fd, input, { position: frame.byteOffset + start });
  const pixels = new Int32Array(rect.width * rect.height);
  const [redShift, greenShift, blueShift] = format.shifts;
  for (let y = 0, index = 0; y < rect.height; y++) {
    for (let x = 0, offset = origin - start + y * yStep; x < rect.width; x++, offset += xStep) {
      const pixel = input.getInt32(offset, true);
      pixels[index++] =
        0xff000000 |
        (((pixel >> blueShift) & 0xff) << 16) |
        (((pixel >> greenShift) & 0xff) << 8) |
        ((pixel >> redShift) & 0xff);
    }
  }
  return {
    width: rect.width,
    height: rect.height,
    channels: 4,
    data: new Uint8Array(pixels.buffer),
  };
}
