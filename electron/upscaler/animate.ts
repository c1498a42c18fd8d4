/** Upscales and encodes only the pixels that change between frames, one frame at a time. */
import type { EncodedFrame } from '../codecs/containers/frame.ts';
import type { ImageMetadata } from '../codecs/decode.ts';
import type { Engine, EngineOptions } from '../engine/engine.ts';
import { CONCURRENCY_LIMIT } from '../platform/concurrency.ts';
import type { Format } from '../shared/formats.ts';
import { translateRect, type Rect } from '../shared/geometry.ts';
import {
  copyRect,
  cropRaster,
  toRasterRegion,
  type Raster,
  type RasterRegion,
} from '../shared/raster.ts';
import { hasSameAlpha, maskUnchangedPixels } from './frame-difference.ts';
import type { OutputDecorator } from './options.ts';

/** The rectangle of a frame that changes nothing, since no format allows an empty frame. */
const ONE_PIXEL_RECT = { x: 0, y: 0, width: 1, height: 1 };

export interface FrameSequence {
  /** RGBA rasters. */
  frames: AsyncIterable<Raster>;
  /** The delays in the output. A frame whose delay is undefined is dropped. */
  delaysMs: (number | undefined)[];
}

export interface AnimationOptions extends EngineOptions {
  scale: number;
  format: Format;
  quality?: number;
  metadata: ImageMetadata;
  decorateOutput?: OutputDecorator;
}

interface TimedFrame {
  input: Raster;
  delayMs: number;
  /** The frame's position among the input's frames, from 0 to 1. */
  progress: number;
}

interface PreviousFrame {
  input: Raster;
  output: RasterRegion;
  /** What a decoder displays after this frame. */
  canvas: RasterRegion;
  clears: boolean;
}

/** A WebP frame must start at even coordinates. */
function alignToEvenOrigin({ x, y, width, height }: Rect): Rect {
  return { x: x - (x % 2), y: y - (y % 2), width: width + (x % 2), height: height + (y % 2) };
}

/** Yields each frame that is not dropped, with the raster of the next such frame. */
async function* selectFrames(
  { frames, delaysMs }: FrameSequence,
  signal?: AbortSignal,
): AsyncGenerator<[TimedFrame, Raster?]> {
  let previous: TimedFrame | undefined;
  let index = 0;
  for await (const input of frames) {
    signal?.throwIfAborted();
    const delayMs = delaysMs[index++];
    if (delayMs === undefined) continue;
    if (previous) yield [previous, input];
    previous = { input, delayMs, progress: index / delaysMs.length };
  }
  if (previous) yield [{ ...previous, progress: 1 }];
}

/** Yields the encoded frames in order. Up to CONCURRENCY_LIMIT of them are encoded at once. */
export async function* upscaleFrames(
  engine: Engine,
  sequence: FrameSequence,
  options: AnimationOptions,
  encodeFrame: (raster: Raster, isFirst: boolean) => Promise<Buffer>,
): AsyncGenerator<EncodedFrame> {
  const { scale, format, metadata, decorateOutput, restore, signal, onProgress } = options;
  // A lossy encoder would spread the colour of masked pixels into their neighbours.
  const isLossy = format === 'webp' && options.quality !== undefined;
  const queue: Promise<EncodedFrame>[] = [];
  let previous: PreviousFrame | undefined;
  for await (const [{ input, delayMs, progress }, nextInput] of selectFrames(sequence, signal)) {
    const output =
      previous?.output ??
      toRasterRegion(await engine.upscaleRaster(input, scale, { restore, signal }));
    const changedRect =
      previous &&
      (await engine.upscaleChangedTiles(output, previous.input, input, { restore, signal }));
    const decorated = await decorateOutput?.(output, metadata, 0);
    const visible = decorated ? toRasterRegion(decorated.raster) : output;
    const visibleChange =
      changedRect && decorated ? translateRect(changedRect, decorated.origin) : changedRect;
    const canvas = previous?.canvas ?? cropRaster(visible);
    // A GIF frame can make a pixel transparent again only by clearing the canvas first.
    const clears = format === 'gif' && nextInput !== undefined && !hasSameAlpha(input, nextInput);
    const isKeyFrame = !previous || previous.clears || clears;
    const region = cropRaster(
      visible,
      isKeyFrame ? visible : alignToEvenOrigin(visibleChange ?? ONE_PIXEL_RECT),
    );
    const blends = !isKeyFrame && !isLossy && maskUnchangedPixels(region, canvas, format === 'gif');
    copyRect(visible, canvas, region);
    const { x, y, width, height } = region;
    const frame = { x, y, width, height, delayMs, clears, blends };
    const encoding = encodeFrame(region, !previous).then((file) => ({ ...frame, file }));
    // Prevents an unhandled rejection. The error is thrown when the frame leaves the queue.
    encoding.catch(() => undefined);
    if (queue.push(encoding) >= CONCURRENCY_LIMIT) yield queue.shift()!;
    previous = { input, output, canvas, clears };
    onProgress?.(progress);
  }
  for (const encoding of queue) yield encoding;
}
