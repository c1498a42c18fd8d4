/** Reads the times of a video's packets, without decoding them. */
import { createInterface } from 'node:readline';
import type { VideoFormat } from '../shared/formats.ts';
import { FfmpegProcess, getInputArguments } from './process.ts';
import type { Programs } from './programs.ts';

export const DAMAGED_CONTEXT = 'damaged or truncated video';
const DEMUXER_ERROR_PATTERN = /^\[(mov|matroska)/;

export interface VideoFile {
  path: string;
  format: VideoFormat;
  programs: Programs;
}

export interface Packet {
  streamIndex: number;
  timeUs: number;
  /** 0 if the container doesn't store it. */
  durationUs: number;
}

export const toMicroseconds = (seconds: string | undefined): number =>
  Math.round(Number(seconds) * 1e6);

/** Yields the packets that are presented, in storage order. interval is ffprobe's `-read_intervals`. */
export async function* readPackets(
  file: VideoFile,
  { signal, interval = '%' }: { signal?: AbortSignal; interval?: string },
): AsyncGenerator<Packet> {
  const entries = 'packet=stream_index,pts_time,dts_time,duration_time,flags';
  await using ffprobe = new FfmpegProcess(
    file.programs.ffprobe,
    [
      '-read_intervals',
      interval,
      '-show_entries',
      entries,
      '-of',
      'csv',
      ...getInputArguments(file),
    ],
    signal,
  );
  for await (const line of createInterface(ffprobe.stdout)) {
    const [section, streamIndex, pts, dts, duration, flags] = line.split(',');
    const timeUs = toMicroseconds(pts === 'N/A' ? dts : pts);
    // The flag D marks a packet that an edit list cuts out.
    if (section !== 'packet' || flags.includes('D') || Number.isNaN(timeUs)) continue;
    yield { streamIndex: Number(streamIndex), timeUs, durationUs: toMicroseconds(duration) || 0 };
  }
  await ffprobe.waitForSuccess(DAMAGED_CONTEXT, DEMUXER_ERROR_PATTERN);
}
