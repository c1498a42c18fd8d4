/** Reads what planning needs from a video, without decoding its frames. */
import { stat } from 'node:fs/promises';
import { probeVideo, type ProbeOptions, type VideoInfo } from '../../ffmpeg/probe.ts';
import { padToEvenSize } from '../../ffmpeg/yuv-frame.ts';
import type { Size } from '../../shared/geometry.ts';
import { getTargetOutputSize, type TargetSize } from '../../shared/target-size.ts';
import { scanInput, type Stamp } from '../stamp.ts';

/** Few players decode more, and an encoder's memory is proportional to the area. */
const MAX_VIDEO_SIDE = 8192;

export interface InspectedVideo {
  info: VideoInfo;
  byteCount: number;
  contentHash: string;
  /** It isn't verified. */
  stamp?: Stamp;
}

export async function inspectVideo(
  path: string,
  options: ProbeOptions = {},
): Promise<InspectedVideo> {
  const stats = await stat(path);
  if (!stats.isFile())
    throw new Error('expected a video file, got a directory, a pipe or a device');
  const info = await probeVideo(path, options);
  return { info, byteCount: stats.size, ...(await scanInput(path, stats.size)) };
}

/** An odd side grows by one pixel. Throws if the output exceeds a limit. */
export function getVideoOutputSize(inputSize: Size, target: TargetSize): Size {
  const { width, height } = padToEvenSize(getTargetOutputSize(target, inputSize));
  if (Math.max(width, height) > MAX_VIDEO_SIDE) {
    throw new RangeError(
      `the output would be ${width}×${height}, and a video has at most ${MAX_VIDEO_SIDE} pixels a side`,
    );
  }
  return { width, height };
}
