/**
 * Composites an animation's frames in one pass. sharp can't resume an animation, and would replay
 * every earlier frame for each one, so it is given each frame as a still.
 */
import { intersectRects, type Rect, type Size } from '../shared/geometry.ts';
import {
  copyRect,
  createBlankRaster,
  cropRaster,
  getMaxSampleValue,
  getPixelOffset,
  toRasterRegion,
  type Raster,
  type RasterRegion,
} from '../shared/raster.ts';
import type { StoredFrame } from './containers/frame.ts';

/** Draws frame, which is RGBA, over a rectangle of canvas. Their bit depths may differ. */
export function blendOver(
  frame: RasterRegion,
  canvas: RasterRegion,
  { x, y, width, height }: Rect,
): void {
  const [source, target, maxValue] = [frame.data, canvas.data, getMaxSampleValue(canvas.data)];
  const [{ channels }, gain] = [canvas, maxValue / getMaxSampleValue(source)];
  for (let row = y; row < y + height; row++) {
    let [sourceOffset, targetOffset] = [
      getPixelOffset(frame, x, row),
      getPixelOffset(canvas, x, row),
    ];
    for (let column = 0; column < width; column++, sourceOffset += 4, targetOffset += channels) {
      const sourceAlpha = source[sourceOffset + 3] * gain;
      if (sourceAlpha === 0) continue;
      const canvasAlpha = channels === 4 ? target[targetOffset + 3] : maxValue;
      const targetAlpha = (canvasAlpha * (maxValue - sourceAlpha)) / maxValue;
      for (let c = 0; c < 3; c++) {
        target[targetOffset + c] =
          (source[sourceOffset + c] * gain * sourceAlpha + target[targetOffset + c] * targetAlpha) /
            (sourceAlpha + targetAlpha) +
          0.5;
      }
      if (channels === 4) target[targetOffset + 3] = sourceAlpha + targetAlpha + 0.5;
    }
  }
}

/** Copies of the canvas, from which compositing can resume. */
export interface Checkpoints {
  interval: number;
  /** Element i is the canvas before frame (i + 1) × interval. */
  canvases: RasterRegion[];
}

export interface SeekOptions {
  /** The index of the first frame to yield. */
  startIndex: number;
  /** Compositing adds those that it passes. */
  checkpoints: Checkpoints;
  signal?: AbortSignal;
}

/** Yields the canvas after each frame, as RGBA. decodeStill must always give one bit depth. */
export async function* compositeFrames(
  frames: StoredFrame[],
  size: Size,
  decodeStill: (file: Buffer) => Promise<Raster>,
  seek?: SeekOptions,
): AsyncGenerator<Raster> {
  const startIndex = seek?.startIndex ?? 0;
  const { interval = frames.length, canvases = [] } = seek?.checkpoints ?? {};
  const passedCount = Math.min(canvases.length, Math.floor(startIndex / interval));
  let canvas = passedCount > 0 ? cropRaster(canvases[passedCount - 1]) : undefined;
  for (let index = passedCount * interval; index < frames.length; index++) {
    seek?.signal?.throwIfAborted();
    if (index === (canvases.length + 1) * interval) canvases.push(cropRaster(canvas!));
    const { rect, disposal, blends, createStill } = frames[index];
    const still = await decodeStill(createStill());
    canvas ??= toRasterRegion(createBlankRaster(size, 4, still.data));
    const frame = cropRaster({ ...still, x: rect.x, y: rect.y }, undefined, 4);
    const visibleRect = intersectRects(frame, canvas);
    if (!visibleRect) {
      if (index >= startIndex) yield cropRaster(canvas);
      continue;
    }
    const savedRegion = disposal === 'keep' ? undefined : cropRaster(canvas, visibleRect);
    (blends ? blendOver : copyRect)(frame, canvas, visibleRect);
    if (index >= startIndex) yield cropRaster(canvas);
    if (disposal === 'clear') savedRegion?.data.fill(0);
    if (savedRegion) copyRect(savedRegion, canvas, visibleRect);
  }
}
