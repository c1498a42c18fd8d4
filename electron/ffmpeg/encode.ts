/** Streams frames into ffmpeg, which writes them with the audio and subtitles of their source. */
import type { Size } from '../shared/geometry.ts';
import type { Raster } from '../shared/raster.ts';
import type { RasterUpdate } from '../shared/raster-update.ts';
import { getOutputMatrix, getTaggingFilter } from './colour.ts';
import { serializeFrameHeader, serializeStreamHeader } from './matroska.ts';
import { getOutputArguments, type OutputOptions } from './output-arguments.ts';
import type { VideoInfo } from './probe.ts';
import { FfmpegProcess, getInputArguments, toFileUrl } from './process.ts';
import { padToEvenSize, YuvFrame } from './yuv-frame.ts';

const FAILURE_CONTEXT = "ffmpeg can't write the video";
/** ffmpeg 5.1 exits with 0 if it fails to finish the file, as on a full disk. */
const WRITE_ERROR_PATTERN = /error (writing|closing)/i;

export interface EncodeOptions extends OutputOptions {
  /** The size of the rasters. The video's is padToEvenSize of it. */
  size: Size;
  signal?: AbortSignal;
}

export class VideoEncoder implements AsyncDisposable {
  readonly #ffmpeg: FfmpegProcess;
  readonly #source: VideoInfo;
  readonly #frame: YuvFrame;
  /** The smallest difference between two timestamps. */
  readonly #tickUs: number;
  #lastTimeUs = -Infinity;
  #pendingWrite?: Promise<Error | null | undefined>;

  /** Overwrites the file at path. */
  constructor(source: VideoInfo, path: string, options: EncodeOptions) {
    const filters = [
      getTaggingFilter(source.colour),
      `setsar=r=${source.pixelAspectRatio}:max=10000`,
    ];
    const args = [
      // Both inputs keep the source's timestamps, so the audio stays in sync.
      ...[
        '-nostdin',
        '-y',
        '-copyts',
        '-protocol_whitelist',
        'pipe',
        '-f',
        'matroska',
        '-i',
        'pipe:0',
      ],
      ...getInputArguments(source),
      ...['-vf', filters.join(), '-fps_mode:v', 'passthrough', '-enc_time_base:v', source.timeBase],
      ...getOutputArguments(source, options),
      toFileUrl(path),
    ];
    const [numerator, denominator] = source.timeBase.split('/').map(Number);
    this.#tickUs = Math.ceil((1e6 * numerator) / denominator);
    this.#source = source;
    this.#frame = new YuvFrame(options.size, getOutputMatrix(source.colour));
    this.#ffmpeg = new FfmpegProcess(source.programs.ffmpeg, args, options.signal);
    this.#ffmpeg.stdin.write(serializeStreamHeader(padToEvenSize(options.size), source.frameRate));
  }

  /**
   * Appends an 8-bit RGB raster, which differs from the previous one only by update. Waits
   * until ffmpeg has read the previous frame.
   */
  async writeFrame(raster: Raster, update: RasterUpdate, timeUs: number): Promise<void> {
    await this.#waitForWrite();
    this.#frame.applyUpdate(raster, update);
    this.#sendFrame(timeUs);
  }

  async finish(): Promise<void> {
    await this.#waitForWrite();
    const frameDurationUs = 1e6 / this.#source.frameRate;
    // ffmpeg gives the last frame the nominal duration, so one that is held for longer is repeated.
    if (this.#source.endUs - this.#lastTimeUs > 2 * frameDurationUs) {
      this.#sendFrame(Math.round(this.#source.endUs - frameDurationUs));
    }
    this.#ffmpeg.stdin.end();
    await this.#waitForWrite();
    await this.#ffmpeg.waitForSuccess(FAILURE_CONTEXT, WRITE_ERROR_PATTERN);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#ffmpeg[Symbol.asyncDispose]();
  }

  #sendFrame(timeUs: number): void {
    const [{ stdin }, { data }] = [this.#ffmpeg, this.#frame];
    // An encoder needs timestamps that increase.
    this.#lastTimeUs = Math.max(
      0,
      timeUs > this.#lastTimeUs ? timeUs : this.#lastTimeUs + this.#tickUs,
    );
    stdin.write(serializeFrameHeader(this.#lastTimeUs, data.length));
    this.#pendingWrite = new Promise((resolve) => stdin.write(data, resolve));
  }

  async #waitForWrite(): Promise<void> {
    const cause = await this.#pendingWrite;
    if (!cause) return;
    await this.#ffmpeg.waitForSuccess(FAILURE_CONTEXT);
    throw new Error(`${FAILURE_CONTEXT}: it stopped reading frames`, { cause });
  }
}
