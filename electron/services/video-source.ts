/** Reads a video document from its file, through ffmpeg. Import this module dynamically. */
import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { decodeFrames } from '../ffmpeg/decode.ts';
import { probeVideo, type VideoInfo } from '../ffmpeg/probe.ts';
import { rethrowWithContext } from '../platform/errors.ts';
import { assertFileVersion } from '../platform/file-id.ts';
import { getPixelCount } from '../shared/geometry.ts';
import type { VideoSource } from '../shared/ipc/document-service.ts';
import { findFrameIndex } from '../shared/timeline.ts';
import type { FrameSequence } from './frame-sequence.ts';

/** ffprobe and ffmpeg may round a time differently. */
const TIME_TOLERANCE_US = 2;
/** Converting a frame to RGB and reading it costs several times as much as decoding it. */
const PIXELS_PER_SECOND = 7e6 * Math.min(availableParallelism(), 16);
const MIN_FRAME_RATE = 2;

export interface OpenVideo {
  info: VideoInfo;
  sequence: FrameSequence;
}

export async function openVideo({ path, version, ffmpegPath }: VideoSource): Promise<OpenVideo> {
  await assertFileVersion(path, version);
  const timesUs: number[] = [];
  const info = await probeVideo(path, { ffmpegPath, onFrame: (timeUs) => timesUs.push(timeUs) });
  const toTimelineMs = (timeUs: number): number => (timeUs - info.firstFrameUs) / 1000;
  const endUs = Math.max(info.endUs, info.lastFrameUs + 1e6 / info.frameRate);
  const timeline = Float64Array.from([...timesUs, endUs], toTimelineMs).sort();
  const meanFrameRate = (1000 * info.frameCount) / timeline.at(-1)!;
  const sequence: FrameSequence = {
    kind: 'video',
    timeline,
    frameStep: Math.ceil(
      Math.min(
        meanFrameRate / MIN_FRAME_RATE,
        (getPixelCount(info) * meanFrameRate) / PIXELS_PER_SECOND,
      ),
    ),
    async *decodeFrom(startIndex, step = 1, signal) {
      await assertFileVersion(path, version);
      const frames = decodeFrames(info, {
        startUs: info.firstFrameUs + Math.round(1000 * timeline[startIndex]),
        startsAtFrame: true,
        stride: { step, offset: startIndex },
        channels: info.hasAlpha ? 4 : 3,
        convertsToSrgb: true,
        signal,
      });
      try {
        for await (const { raster, timeUs } of frames)
          yield {
            raster,
            index: findFrameIndex(timeline, toTimelineMs(timeUs + TIME_TOLERANCE_US)),
          };
      } catch (error) {
        rethrowWithContext(`can't read ${basename(path)}`)(error);
      }
    },
  };
  return { info, sequence };
}
