/** Upscales the frames of a video, and computes only what changes between them. */
import type { Engine, EngineOptions } from '../../engine/engine.ts';
import type { VideoFrame } from '../../ffmpeg/decode.ts';
import { createRectAtOrigin } from '../../shared/geometry.ts';
import { cropRaster, isOpaque, toRasterRegion, type Raster } from '../../shared/raster.ts';
import type { RasterUpdate } from '../../shared/raster-update.ts';
import { Stabiliser } from './stabiliser.ts';

/** In pixels. A model's whole margin, along both edges of a scroll, would cost more than the new content. */
const SCROLL_MARGIN = 4;

export interface UpscaledFrame extends VideoFrame {
  update: RasterUpdate;
}

/** Many recordings have an alpha channel in which every pixel is opaque. */
function removeOpaqueAlpha({ raster, timeUs }: VideoFrame): Raster {
  if (raster.channels === 3) return raster;
  const region = toRasterRegion(raster);
  if (isOpaque(region, region)) return cropRaster(region, region, 3);
  throw new Error(
    `the frame at ${timeUs / 1e6} s has transparent pixels, which a video output can't hold`,
  );
}

/** Every frame is yielded in the same raster. */
export async function* upscaleVideoFrames(
  engine: Engine,
  frames: AsyncIterable<VideoFrame>,
  scale: number,
  options: Pick<EngineOptions, 'restore' | 'signal'> = {},
): AsyncGenerator<UpscaledFrame> {
  let state: { stabiliser: Stabiliser; output: Raster } | undefined;
  for await (const frame of frames) {
    engine.assertOpen();
    const input = removeOpaqueAlpha(frame);
    let update: RasterUpdate = { writtenRects: [] };
    if (state) {
      const change = state.stabiliser.addFrame(input);
      if (change) {
        const { previous, current, scrollOffset } = change;
        update = await engine.updateOutput(state.output, previous, current, {
          ...options,
          scrollOffset,
          maxMargin: scrollOffset && SCROLL_MARGIN,
        });
      }
    } else {
      state = {
        stabiliser: new Stabiliser(input),
        output: await engine.upscaleRaster(input, scale, options),
      };
      update.writtenRects = [createRectAtOrigin(state.output)];
    }
    yield { raster: state.output, timeUs: frame.timeUs, update };
  }
}
