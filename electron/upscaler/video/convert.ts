/** Converts a video file, under the same output policy as an image. */
import { stat, utimes } from 'node:fs/promises';
import manifest from '../../../package.json' with { type: 'json' };
import type { Engine } from '../../engine/engine.ts';
import type { Model } from '../../engine/models/model.ts';
import { decodeFrames } from '../../ffmpeg/decode.ts';
import { VideoEncoder, type EncodeOptions } from '../../ffmpeg/encode.ts';
import { DEFAULT_VIDEO_QUALITY } from '../../ffmpeg/output-arguments.ts';
import { probeVideo, type ProbeOptions, type VideoInfo } from '../../ffmpeg/probe.ts';
import type { TemporaryFile } from '../../platform/atomic-write.ts';
import type { ConversionStatus } from '../../shared/batch.ts';
import {
  getVideoFormatByName,
  VIDEO_FORMAT_NAMES,
  type VideoFormat,
} from '../../shared/formats.ts';
import type { Size } from '../../shared/geometry.ts';
import {
  getTargetOutputSize,
  getTargetScale,
  toTargetSize,
  type SizeOptions,
} from '../../shared/target-size.ts';
import type { VideoRate } from '../../shared/video.ts';
import type { EngineProvider } from '../convert.ts';
import { createOutputPolicy } from '../convert-input.ts';
import type { FileOptions, OutputDecorator } from '../options.ts';
import { checkOutput, writeOutput } from '../output-policy.ts';
import { computeDigest, computeStampText, formatStamp, scanInput, type Stamp } from '../stamp.ts';
import { decorateFrame, editFrames, type FrameEdits } from './frame-edits.ts';
import { getVideoOutputSize, inspectVideo } from './inspect.ts';
import { upscaleVideoFrames } from './upscale-frames.ts';

const OWNER_WRITE_MODE = 0o200;

export interface VideoOptions
  extends
    SizeOptions,
    ProbeOptions,
    Pick<
      FileOptions,
      'keepExif' | 'keepMtime' | 'update' | 'overwrite' | 'optionNames' | 'plannedJob'
    > {
  /** From 1 to 100. Default: 80. */
  quality?: number;
  /** Called after each frame. progress is from 0 to 1, and rate is known from the second frame. */
  onProgress?: (progress: number, rate?: VideoRate) => void;
}

export interface VideoResult extends Size {
  status: ConversionStatus;
  format: VideoFormat;
  frameCount: number;
}

/** Hashes everything but the input and ffmpeg that determines the output, including the release. */
export function hashVideoSettings(
  model: Model,
  format: VideoFormat,
  options: VideoOptions,
): string {
  const { keepExif = false, restore = false, quality = DEFAULT_VIDEO_QUALITY } = options;
  const size = toTargetSize(options);
  return computeDigest(
    JSON.stringify([manifest.version, model.digest, size, format, keepExif, restore, quality]),
  );
}

export async function writeUpscaledVideo(
  path: string,
  engine: Engine,
  video: VideoInfo,
  options: VideoOptions &
    Pick<EncodeOptions, 'format' | 'label'> & {
      frameEdits?: FrameEdits;
      decorateOutput?: OutputDecorator;
    },
): Promise<void> {
  const { keepExif, restore, signal, onProgress, frameEdits, decorateOutput } = options;
  const target = toTargetSize(options);
  const size = frameEdits?.outputSize ?? getTargetOutputSize(target, video);
  const scale = getTargetScale(target, frameEdits?.inputSize ?? video);
  await using encoder = new VideoEncoder(video, path, {
    ...options,
    size,
    keepsMetadata: keepExif,
  });
  const frames = decodeFrames(video, { channels: video.hasAlpha ? 4 : 3, signal });
  let [completedCount, startMs] = [0, 0];
  for await (const upscaled of upscaleVideoFrames(engine, editFrames(frames, frameEdits), scale, {
    restore,
    signal,
  })) {
    const frame = decorateOutput
      ? await decorateFrame(upscaled, decorateOutput, completedCount === 0)
      : upscaled;
    await encoder.writeFrame(frame.raster, frame.update, frame.timeUs);
    // The first frame is computed whole, so it would distort the rate.
    if (completedCount++ === 0) startMs = performance.now();
    const framesPerSecond = (1000 * (completedCount - 1)) / (performance.now() - startMs);
    const remainingCount = video.frameCount - completedCount;
    const rate = { framesPerSecond, remainingSeconds: remainingCount / framesPerSecond };
    if (remainingCount > 0)
      onProgress?.(completedCount / video.frameCount, completedCount > 1 ? rate : undefined);
  }
  await encoder.finish();
  onProgress?.(1);
}

/** writeVideo has another process write file, at path. */
export async function writeVideoFile(
  file: TemporaryFile,
  writeVideo: (path: string) => Promise<void>,
): Promise<void> {
  const handle = await file.getHandle();
  // The file has the mode of the one that it replaces, and ffmpeg can't open it if that is read-only.
  const { mode } = await handle.stat();
  const isReadOnly = (mode & OWNER_WRITE_MODE) === 0;
  if (isReadOnly) await handle.chmod(mode | OWNER_WRITE_MODE);
  await writeVideo(await file.getPath());
  if (isReadOnly) await handle.chmod(mode);
  file.length = (await handle.stat()).size;
}

/** writeVideo must write the file at path, with label as plain text. The stamp is then completed in place. */
async function writeStampedVideo(
  file: TemporaryFile,
  stamp: Stamp,
  writeVideo: (path: string, label: string) => Promise<void>,
): Promise<void> {
  await writeVideoFile(file, (path) => writeVideo(path, formatStamp(stamp)));
  const { text, start } = await computeStampText(file, stamp);
  await file.writeBytes(Buffer.from(text), start);
}

/** The output's container is the one that outputPath's extension names. */
export async function convertVideoFile(
  provider: EngineProvider,
  inputPath: string,
  outputPath: string,
  options: VideoOptions,
): Promise<VideoResult> {
  const { plannedJob, quality = DEFAULT_VIDEO_QUALITY, signal } = options;
  const format = getVideoFormatByName(outputPath);
  if (!format) {
    throw new TypeError(
      `expected a video's outputPath to end in .${VIDEO_FORMAT_NAMES.join(', .')}, got ${outputPath}`,
    );
  }
  if (!(quality >= 1 && quality <= 100))
    throw new RangeError(`expected a quality from 1 to 100, got ${quality}`);
  const inputStats = await stat(inputPath);
  // A planned input is probed only if its output is out of date.
  const inspected = plannedJob ? undefined : await inspectVideo(inputPath, options);
  const { contentHash } = inspected ?? (await scanInput(inputPath, inputStats.size));
  if (plannedJob && contentHash !== plannedJob.contentHash) {
    throw new Error('the input changed after the run was planned: convert it again');
  }
  const { width, height } =
    plannedJob ?? getVideoOutputSize(inspected!.info, toTargetSize(options));
  const policy = createOutputPolicy(
    { inputPath, contentHash },
    hashVideoSettings(provider.model, format, options),
    options,
  );
  const isCurrent = await checkOutput(outputPath, policy);
  if (!isCurrent) {
    const [video, engine] = await Promise.all([
      inspected?.info ?? probeVideo(inputPath, options),
      provider.getEngine(),
    ]);
    signal?.throwIfAborted();
    const writeVideo = (path: string, label: string): Promise<void> =>
      writeUpscaledVideo(path, engine, video, { ...options, format, label });
    await writeOutput(
      outputPath,
      (file) => writeStampedVideo(file, policy.stamp, writeVideo),
      policy,
    );
  }
  if (options.keepMtime) await utimes(outputPath, new Date(), inputStats.mtimeMs / 1000);
  const { frameCount } = plannedJob ?? inspected!.info;
  return { status: isCurrent ? 'current' : 'converted', format, width, height, frameCount };
}
