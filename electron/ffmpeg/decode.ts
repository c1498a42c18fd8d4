/** Streams a video's frames out of ffmpeg, which decodes no further ahead than its pipe holds. */
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { createBlankRaster, type Raster } from '../shared/raster.ts';
import { getSrgbFilters } from './colour.ts';
import { DAMAGED_CONTEXT, readPackets } from './packets.ts';
import type { VideoInfo } from './probe.ts';
import { FfmpegProcess, getInputArguments } from './process.ts';

/** ffmpeg's own VP8 and VP9 decoders ignore alpha. */
const ALPHA_DECODERS: Record<string, string | undefined> = { vp8: 'libvpx', vp9: 'libvpx-vp9' };
/** ffmpeg conceals damage, and then exits with 0. */
const CORRUPTION_PATTERN = /^\[(mov|matroska)|error while decoding|corrupt|invalid (data|nal)/i;

/** The last packets may hold no frame that is displayed. */
const END_TOLERANCE_US = 500_000;

export interface DecodeOptions {
  /** The first frame is the one that is displayed at this time. */
  startUs?: number;
  /** Set if startUs is the time of a frame, which saves the search for one. */
  startsAtFrame?: boolean;
  /** Yields only the first frame, and each whose position from it, plus offset, is a multiple of step. */
  stride?: { step: number; offset: number };
  /** Default: 3. */
  channels?: 3 | 4;
  /** Converts wide-gamut colours to sRGB, which drops alpha. Otherwise they keep the video's primaries. */
  convertsToSrgb?: boolean;
  signal?: AbortSignal;
}

export interface VideoFrame {
  /** Upright, with 8 bits a sample. The next frame overwrites its data. */
  raster: Raster;
  timeUs: number;
}

/** With a variable frame rate, the frame that is displayed at timeUs may start long before it. */
async function findFrameStart(
  video: VideoInfo,
  timeUs: number,
  signal?: AbortSignal,
): Promise<number> {
  // Packets are stored out of order, so the interval extends past timeUs.
  const interval = `${timeUs / 1e6}%${timeUs / 1e6 + 1}`;
  let startUs = video.firstFrameUs;
  for await (const packet of readPackets(video, { interval, signal })) {
    if (packet.streamIndex === video.streamIndex && packet.timeUs <= timeUs) {
      startUs = Math.max(startUs, packet.timeUs);
    }
  }
  return startUs;
}

function getDecodeArguments(
  video: VideoInfo,
  { startUs, stride, channels, convertsToSrgb }: DecodeOptions,
): string[] {
  const { width, height, colour } = video;

  const filters = [
    ...(video.isInterlaced ? ['yadif'] : []),
    'settb=AVTB',
    // ffprobe and ffmpeg may round a time differently.
    ...(startUs === undefined ? [] : [`trim=start_pts=${startUs - 1}`]),
    ...(stride ? [`select='not(n*mod(n+${stride.offset},${stride.step}))'`] : []),
    // Raw frames have no timestamps, so these filters print each frame's to another pipe.
    'metadata=mode=add:key=crispen:value=1',
    "metadata=mode=print:key=crispen:direct=1:file='pipe\\:3'",
    // The recording of a window may change its size, and is then letterboxed.
    `scale=${width}:${height}:force_original_aspect_ratio=decrease:in_color_matrix=${colour.matrix}:in_range=${colour.isFullRange ? 'pc' : 'auto'}:flags=bicubic+full_chroma_int`,
    // Straight to packed RGB, the conversion is either inexact or three times as slow.
    `format=${channels === 4 ? 'gbrap' : 'gbrp'}`,
    ...(convertsToSrgb ? getSrgbFilters(colour) : []),
    `format=${channels === 4 ? 'rgba' : 'rgb24'}`,

    `pad=${width}:${height}:-1:-1`,
  ];
  const decoder = video.hasAlpha && ALPHA_DECODERS[video.codec];
  return [
    ...['-nostdin', '-xerror', '-copyts'],
    ...(startUs === undefined
      ? []
      : ['-noaccurate_seek', '-ss', `${startUs + 1 - video.fileStartUs}us`]),
    ...(decoder ? ['-c:v', decoder] : []),
    ...getInputArguments(video),
    ...['-map', `0:${video.streamIndex}`, '-vf', filters.join()],
    // Numbering the packets stops the muxer from rejecting two frames with the same time.
    ...['-fps_mode', 'passthrough', '-bsf:v', 'setts=ts=N', '-f', 'rawvideo', 'pipe:1'],
  ];
}

/** Yields each time that stream has filled target. */
async function* fillRepeatedly(stream: Readable, target: Uint8Array): AsyncGenerator<void> {
  let filledLength = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    for (let offset = 0; offset < chunk.length;) {
      const length = chunk.copy(target, filledLength, offset);
      offset += length;
      filledLength = (filledLength + length) % target.length;
      if (filledLength === 0) yield;
    }
  }
}

async function readNextTime(lines: AsyncIterator<string>): Promise<number> {
  for (let line; !(line = await lines.next()).done;) {
    const match = / pts:(-?\d+)/.exec(line.value);
    if (match) return Number(match[1]);
  }
  throw new Error(`${DAMAGED_CONTEXT}: a frame has no timestamp`);
}

/** Yields every frame once, with its own time. Rejects at the end if any frame was damaged or lost. */
export async function* decodeFrames(
  video: VideoInfo,
  options: DecodeOptions = {},
): AsyncGenerator<VideoFrame> {
  const { startUs: requestedUs = -Infinity, channels = 3, signal } = options;
  let startUs =
    requestedUs > video.firstFrameUs
      ? Math.min(Math.round(requestedUs), video.lastFrameUs)
      : undefined;
  if (startUs !== undefined && !options.startsAtFrame)
    startUs = await findFrameStart(video, startUs, signal);
  const args = getDecodeArguments(video, { ...options, startUs });
  await using ffmpeg = new FfmpegProcess(video.programs.ffmpeg, args, signal);
  const lines = createInterface(ffmpeg.sideOutput)[Symbol.asyncIterator]();
  const raster = createBlankRaster(video, channels, new Uint8Array());
  const fills = fillRepeatedly(ffmpeg.stdout, raster.data as Uint8Array);
  let timeUs = -Infinity;
  while (!(await fills.next()).done) {
    signal?.throwIfAborted();
    timeUs = await readNextTime(lines);
    yield { raster, timeUs };
  }
  await ffmpeg.waitForSuccess(DAMAGED_CONTEXT, CORRUPTION_PATTERN);
  if (timeUs + END_TOLERANCE_US < video.lastFrameUs) {
    throw new Error(
      `${DAMAGED_CONTEXT}: decoding stopped before the last frame, at ${video.lastFrameUs / 1e6} s`,
    );
  }
}
