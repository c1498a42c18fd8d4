import type { Rect } from '../../shared/geometry.ts';
import type { Sink } from './sink.ts';

/** A frame of an input file, before it is composited. */
export interface StoredFrame {
  rect: Rect;
  delayMs: number;
  /** What happens to rect after the frame has been shown. */
  disposal: 'keep' | 'clear' | 'restore';
  /** Whether the frame is blended over the canvas. Otherwise it replaces rect. */
  blends: boolean;
  /** Returns the frame as a still image file. */
  createStill: () => Buffer;
}

export interface StoredAnimation {
  frames: StoredFrame[];
  /** 0 loops indefinitely. */
  loopCount: number;
}

/** A still image file that updates a rectangle of the canvas. The first frame covers the canvas. */
export interface EncodedFrame extends Rect {
  file: Buffer;
  /** An integer, and for a GIF a multiple of 10. */
  delayMs: number;
  blends: boolean;
  /** GIF only: whether the canvas is cleared after this frame. */
  clears: boolean;
}

export interface EncodedAnimation {
  frames: AsyncIterable<EncodedFrame> | Iterable<EncodedFrame>;
  frameCount: number;
  /** 0 loops indefinitely. */
  loopCount: number;
}

/** Appends each frame to sink as it arrives. The file gets the first frame's metadata. */
export type FrameWriter = (sink: Sink, animation: EncodedAnimation) => Promise<void>;

/** Serializes unsigned integers. A value that exceeds its field is clamped. */
export function packIntegers(
  byteOrder: 'LE' | 'BE',
  ...fields: [value: number, byteCount: number][]
): Buffer {
  return Buffer.concat(
    fields.map(([value, byteCount]) => {
      const field = Buffer.alloc(byteCount);
      field[`writeUInt${byteOrder}`](Math.min(value, 256 ** byteCount - 1), 0, byteCount);
      return field;
    }),
  );
}
