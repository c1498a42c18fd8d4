/** Applies the app's edits to a video's frames, before and after they are upscaled. */
import type { VideoFrame } from '../../ffmpeg/decode.ts';
import { createRectAtOrigin, translateRect, type Size } from '../../shared/geometry.ts';
import type { Raster } from '../../shared/raster.ts';
import type { OutputDecorator } from '../options.ts';
import type { UpscaledFrame } from './upscale-frames.ts';

export interface FrameEdits {
  /** The size of the frames that editInput gives. */
  inputSize: Size;
  /** The size of the frames that decorateOutput gives. */
  outputSize: Size;
  editInput(frame: Raster): Promise<Raster>;
}

export async function* editFrames(
  frames: AsyncIterable<VideoFrame>,
  edits?: FrameEdits,
): AsyncGenerator<VideoFrame> {
  for await (const frame of frames)
    yield edits ? { ...frame, raster: await edits.editInput(frame.raster) } : frame;
}

/** Annotations stay where they are during a scroll, so the moved pixels are written too. */
export async function decorateFrame(
  { raster, update, timeUs }: UpscaledFrame,
  decorateOutput: OutputDecorator,
  isFirst: boolean,
): Promise<UpscaledFrame> {
  const { raster: figure, origin } = await decorateOutput(raster, {}, 0);
  const writtenRects = isFirst
    ? [createRectAtOrigin(figure)]
    : [...(update.move?.rects ?? []), ...update.writtenRects].map((rect) =>
        translateRect(rect, origin),
      );
  return { raster: figure, update: { writtenRects }, timeUs };
}
