/** Describes a video, and checks that its container is complete. */
import { open } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import type { VideoFormat } from '../shared/formats.ts';
import type { Size } from '../shared/geometry.ts';
import { parseColour, type ColourTags, type VideoColour } from './colour.ts';
import { detectVideoFormat, HEAD_BYTES } from './detect-format.ts';
import { DAMAGED_CONTEXT, readPackets, toMicroseconds, type VideoFile } from './packets.ts';
import { FfmpegProcess, getInputArguments } from './process.ts';
import { findPrograms } from './programs.ts';
import { assertNotTruncated } from './truncation.ts';

/** Above this, ffprobe's rate is the resolution of a variable rate's timestamps. */
const MAX_FRAME_RATE = 240;
const DEFAULT_FRAME_RATE = 30;

export interface ProbeOptions {
  /** ffmpeg's executable or its directory. Default: CRISPEN_FFMPEG, or else a search of PATH. */
  ffmpegPath?: string;
  signal?: AbortSignal;
}

interface TimingOptions extends ProbeOptions {
  /** Called with the time of each frame, in storage order. */
  onFrame?: (timeUs: number) => void;
}

/** An audio or subtitle stream. */
export interface Track {
  index: number;
  type: 'audio' | 'subtitle';
  codec: string;
  language?: string;
  title?: string;
}

/** Times are on the file's timeline, which may not start at 0. */
interface Timing {
  frameCount: number;
  firstFrameUs: number;
  lastFrameUs: number;
  /** When the last frame ends. */
  endUs: number;
  durationSeconds: number;
}

/** The size and pixelAspectRatio are those of the upright frames. */
export interface VideoInfo extends VideoFile, Size, Timing {
  streamIndex: number;
  codec: string;
  /** A pixel's width divided by its height. */
  pixelAspectRatio: number;
  /** The nominal rate, if the rate is variable. */
  frameRate: number;
  /** The unit of the stream's timestamps, such as `1/15360`. */
  timeBase: string;
  /** The start of the earliest stream. */
  fileStartUs: number;
  colour: VideoColour;
  hasAlpha: boolean;
  isInterlaced: boolean;
  tracks: Track[];
  metadataKeys: string[];
}

type Tags = Record<string, string | undefined>;

interface ProbedStream extends Size, ColourTags {
  index: number;
  codec_type: string;
  codec_name?: string;
  pix_fmt?: string;
  field_order?: string;
  sample_aspect_ratio?: string;
  r_frame_rate: string;
  avg_frame_rate: string;
  time_base: string;
  start_time?: string;
  duration?: string;
  disposition: { attached_pic: number };
  side_data_list?: { rotation?: number }[];
  tags?: Tags;
}

interface ProbeReport {
  streams: ProbedStream[];
  format: { start_time?: string; tags?: Tags };
}

function parseRatio(ratio = ''): number {
  const [numerator, denominator] = ratio.split(/[/:]/).map(Number);
  return numerator / denominator;
}

async function readContainerFormat(path: string): Promise<VideoFormat> {
  await using handle = await open(path);
  const format = detectVideoFormat((await handle.read(Buffer.alloc(HEAD_BYTES))).buffer);
  if (!format) throw new Error('not a video: expected an MP4, MOV, WebM or MKV file');
  await assertNotTruncated(handle, format);
  return format;
}

async function readReport(file: VideoFile, signal?: AbortSignal): Promise<ProbeReport> {
  const args = ['-show_streams', '-show_format', '-of', 'json', ...getInputArguments(file)];
  await using ffprobe = new FfmpegProcess(file.programs.ffprobe, args, signal);
  const json = await text(ffprobe.stdout);
  await ffprobe.waitForSuccess(DAMAGED_CONTEXT);
  return JSON.parse(json) as ProbeReport;
}

/** Measures the packets, since a header may have no duration and no frame count. */
async function measureTiming(
  file: VideoFile,
  stream: ProbedStream,
  { signal, onFrame }: TimingOptions,
): Promise<Timing> {
  let [frameCount, firstFrameUs, lastFrameUs, endUs] = [0, Infinity, -Infinity, -Infinity];

  for await (const packet of readPackets(file, { signal })) {
    if (packet.streamIndex !== stream.index) continue;
    frameCount++;
    onFrame?.(packet.timeUs);
    firstFrameUs = Math.min(firstFrameUs, packet.timeUs);
    lastFrameUs = Math.max(lastFrameUs, packet.timeUs);
    endUs = Math.max(endUs, packet.timeUs + packet.durationUs);
  }
  if (frameCount === 0) throw new Error(`${DAMAGED_CONTEXT}: the video stream has no frames`);
  // In MP4, only the stream's duration shows that the last frame is held.
  endUs = Math.max(
    endUs,
    toMicroseconds(stream.start_time) + toMicroseconds(stream.duration) || endUs,
  );
  return {
    frameCount,
    firstFrameUs,
    lastFrameUs,
    endUs,
    durationSeconds: (endUs - firstFrameUs) / 1e6,
  };
}

/** Rejects if ffmpeg is missing, or if the file isn't a complete SDR video. */
export async function probeVideo(
  path: string,
  { ffmpegPath, signal, onFrame }: TimingOptions = {},
): Promise<VideoInfo> {
  const format = await readContainerFormat(path);
  const file = { path, format, programs: await findPrograms(ffmpegPath) };
  const report = await readReport(file, signal);
  const stream = report.streams.find(
    ({ codec_type, disposition }) => codec_type === 'video' && !disposition.attached_pic,
  );
  if (!stream) throw new Error('the file has no video stream');
  const timing = await measureTiming(file, stream, { signal, onFrame });
  const { width, height, codec_name: codec = 'unknown', pix_fmt: pixelFormat, tags } = stream;
  if (!pixelFormat || !width || !height) {
    throw new Error(`ffmpeg can't decode the video stream, whose codec is ${codec}`);
  }
  // ffmpeg rotates frames as it decodes them, whereas ffprobe describes the stored frames.
  const isTransposed = stream.side_data_list?.some(
    ({ rotation = 0 }) => Math.abs(rotation) % 180 === 90,
  );
  const pixelAspectRatio = parseRatio(stream.sample_aspect_ratio) || 1;
  const frameRates = [stream.r_frame_rate, stream.avg_frame_rate].map(parseRatio);
  return {
    ...file,
    ...timing,
    ...(isTransposed
      ? { width: height, height: width, pixelAspectRatio: 1 / pixelAspectRatio }
      : { width, height, pixelAspectRatio }),
    streamIndex: stream.index,
    codec,
    frameRate: frameRates.find((rate) => rate > 0 && rate <= MAX_FRAME_RATE) ?? DEFAULT_FRAME_RATE,
    timeBase: stream.time_base,
    fileStartUs: toMicroseconds(report.format.start_time) || 0,
    colour: parseColour(stream, pixelFormat),
    hasAlpha:
      /^(yuva|gbrap|ya|argb|abgr|rgba|bgra)/.test(pixelFormat) ||
      (tags?.alpha_mode ?? tags?.ALPHA_MODE) === '1',
    isInterlaced: /^[tb]{2}$/.test(stream.field_order ?? ''),
    tracks: report.streams.flatMap(({ index, codec_type: type, codec_name = 'unknown', tags }) =>
      type === 'audio' || type === 'subtitle'
        ? {
            index,
            type,
            codec: codec_name,
            language: tags?.language,
            title: tags?.title ?? tags?.name,
          }
        : [],
    ),
    metadataKeys: Object.keys(report.format.tags ?? {}),
  };
}
