import type { Rect, Size } from '../../shared/geometry.ts';
import {
  packIntegers,
  type EncodedAnimation,
  type StoredAnimation,
  type StoredFrame,
} from './frame.ts';
import type { Sink } from './sink.ts';

const HEADER_BYTES = 13;
const [EXTENSION, IMAGE, GRAPHIC_CONTROL, HAS_PALETTE] = [0x21, 0x2c, 0xf9, 0x80];
const DISPOSALS = ['keep', 'keep', 'clear', 'restore', 'restore'] as const;
const [HAS_TRANSPARENCY, DISPOSE_KEEP, DISPOSE_CLEAR, INTERLACED] = [1, 1 << 2, 2 << 2, 0x40];
const MAX_FRAME_AREA_RATIO = 4;

const encodeLatin1 = (latin1: string): Buffer => Buffer.from(latin1, 'latin1');
const getPaletteByteCount = (flags: number): number => (flags & HAS_PALETTE ? 6 << (flags & 7) : 0);

interface GifImage {
  /** The flags, delay and transparent index of its graphic control extension. */
  control: Buffer;
  rect: Rect;
  /** Returns the image from its descriptor's flags to its end, with a local palette. */
  createBody: () => Buffer;
}

/** Returns the offset after the sub-blocks that start at offset. */
function skipSubBlocks(gif: Buffer, offset: number): number {
  while (gif[offset] > 0) offset += gif[offset] + 1;
  if (offset >= gif.length)
    throw new Error(`truncated GIF: a block is incomplete at byte ${gif.length}`);
  return offset + 1;
}

/** Treats an unknown block as the end of the file, as browsers do. */
function parseImages(gif: Buffer): GifImage[] {
  let offset = HEADER_BYTES + getPaletteByteCount(gif[10]);
  const globalPalette = gif.subarray(HEADER_BYTES, offset);
  const images: GifImage[] = [];
  let control: Buffer = Buffer.alloc(4);
  while (gif[offset] === EXTENSION || gif[offset] === IMAGE) {
    const start = offset;
    if (gif[start] === EXTENSION) {
      offset = skipSubBlocks(gif, start + 2);
      if (gif[start + 1] === GRAPHIC_CONTROL && gif[start + 2] >= 4)
        control = gif.subarray(start + 3, start + 7);
      continue;
    }
    const flags = gif[start + 9];
    offset = skipSubBlocks(gif, start + 11 + getPaletteByteCount(flags));
    const body = gif.subarray(start + 9, offset);
    const [x, y, width, height] = [1, 3, 5, 7].map((field) => gif.readUInt16LE(start + field));
    const createBody = (): Buffer =>
      flags & HAS_PALETTE
        ? body
        : Buffer.concat([
            Buffer.of((flags & INTERLACED) | (gif[10] & (HAS_PALETTE | 7))),
            globalPalette,
            body.subarray(1),
          ]);
    images.push({ control, rect: { x, y, width, height }, createBody });
    control = Buffer.alloc(4);
  }
  return images;
}

const createHeader = ({ width, height }: Size): Buffer =>
  Buffer.concat([encodeLatin1('GIF89a'), packIntegers('LE', [width, 2], [height, 2], [0x70, 3])]);

function serializeImage({ control, rect, createBody }: GifImage): Buffer {
  const descriptor = packIntegers(
    'LE',
    [IMAGE, 1],
    [rect.x, 2],
    [rect.y, 2],
    [rect.width, 2],
    [rect.height, 2],
  );
  return Buffer.concat([
    Buffer.of(EXTENSION, GRAPHIC_CONTROL, 4, ...control, 0),
    descriptor,
    createBody(),
  ]);
}

/** Returns undefined for a still. sharp reports the canvas and loopCount. */
export function parseGif(
  gif: Buffer,
  canvas: Size,
  loopCount: number,
): StoredAnimation | undefined {
  const frames = parseImages(gif).map((image, index): StoredFrame => {
    const { control, rect } = image;
    // Browsers clip a frame to the canvas, but decoding a far larger one would be unbounded.
    if (rect.width * rect.height > MAX_FRAME_AREA_RATIO * canvas.width * canvas.height) {
      throw new Error(
        `GIF frame ${index + 1} (${rect.width}×${rect.height}) exceeds the ${canvas.width}×${canvas.height} canvas`,
      );
    }
    return {
      rect,
      delayMs: 10 * control.readUInt16LE(1),
      disposal: DISPOSALS[(control[0] >> 2) & 7] ?? 'keep',
      blends: true,
      createStill: () =>
        Buffer.concat([
          createHeader(rect),
          serializeImage({ ...image, rect: { ...rect, x: 0, y: 0 } }),
          encodeLatin1(';'),
        ]),
    };
  });
  return frames.length > 1 ? { frames, loopCount } : undefined;
}

export async function writeGifFrames(
  sink: Sink,
  { frames, loopCount }: EncodedAnimation,
): Promise<void> {
  // A GIF stores the number of repeats after the first loop.
  const repeatField = packIntegers('LE', [Math.max(0, loopCount - 1), 2], [0, 1]);
  const loopExtension =
    loopCount === 1 ? [] : [encodeLatin1('\x21\xff\x0bNETSCAPE2.0\x03\x01'), repeatField];
  for await (const { file, delayMs, clears, ...rect } of frames) {
    if (sink.length === 0)
      await sink.writeBytes(Buffer.concat([createHeader(rect), ...loopExtension]));
    const [{ control, createBody }] = parseImages(file);
    const flags = (clears ? DISPOSE_CLEAR : DISPOSE_KEEP) | (control[0] & HAS_TRANSPARENCY);
    const timedControl = packIntegers('LE', [flags, 1], [delayMs / 10, 2], [control[3], 1]);
    await sink.writeBytes(serializeImage({ control: timedControl, rect, createBody }));
  }
  await sink.writeBytes(encodeLatin1(';'));
}

/** Adds comment, of at most 255 ASCII characters, before the trailer of the GIF in sink. */
export function appendComment(sink: Sink, comment: string): Promise<void> {
  const block = encodeLatin1(`\x21\xfe${String.fromCharCode(comment.length)}${comment}\0;`);
  return sink.writeBytes(block, sink.length - 1);
}
