/** The options and return values of the library's methods. docs/library.md documents them. */
import type { ImageMetadata } from '../codecs/decode.ts';
import type { BatchJob, ByteTotals, ConversionStatus } from '../shared/batch.ts';
import type { DeviceChoice } from '../shared/devices.ts';
import type { EncodingOptions, FormatChoice, OutputFormat } from '../shared/formats.ts';
import type { Point, Size } from '../shared/geometry.ts';
import type { ProgressOptions } from '../shared/progress.ts';
import type { Raster } from '../shared/raster.ts';
import type { SizeOptions } from '../shared/target-size.ts';
import type { VideoRate } from '../shared/video.ts';

export interface UpscalerOptions {
  /** A shipped model's name, or the path of a model directory or dictionary. Default: `quality`. */
  model?: string;
  /** Default: `auto`, the fastest device on this machine. */
  device?: DeviceChoice;
  /** Called if the device that `auto` selected earlier fails, and another is selected. */
  onWarning?: (message: string) => void;
}

export interface RasterOptions extends SizeOptions, ProgressOptions {}

/**
 * @internal Draws on a copy of an upscaled page or frame. If the copy is larger, origin is the
 * position of output in it.
 */
export type OutputDecorator = (
  output: Raster,
  metadata: ImageMetadata,
  pageIndex: number,
) => Promise<{ raster: Raster; origin: Point }>;

export interface BytesOptions extends RasterOptions, EncodingOptions {
  /** Default: PNG, but an animation or a multi-page file keeps its format. */
  format?: FormatChoice;
  /** Keeps camera, author and location metadata. */
  keepExif?: boolean;
  /** @internal */
  decorateOutput?: OutputDecorator;
}

export interface FileOptions extends BytesOptions {
  /** Default: the format that the output path's extension names. */
  format?: FormatChoice;
  /** Also replaces an unedited output that was made from different content. */
  update?: boolean;
  /** Replaces any file but the input. */
  overwrite?: boolean;
  /** Gives the output the input's modification time. */
  keepMtime?: boolean;
  /** The ffmpeg program or its directory. Default: CRISPEN_FFMPEG, or else a search of PATH. */
  ffmpegPath?: string;
  /** Called with the fraction of the work that is finished, and for a video with its speed. */
  onProgress?: (progress: number, rate?: VideoRate) => void;
  /** @internal How the calling interface names update and overwrite in an error. */
  optionNames?: { update: string; overwrite: string };
  /** @internal The input as a batch planned it. The call fails if its content has changed. */
  plannedJob?: Pick<BatchJob, 'contentHash' | 'width' | 'height' | 'frameCount'>;
}

/** @internal The options that apply to every job of a batch. */
export type WriteOptions = Omit<
  FileOptions,
  'scale' | 'width' | 'height' | 'fit' | 'format' | 'onProgress'
>;

export interface PreviewOptions {
  /** Writes nothing, and reports what a run with the same options would do. */
  dryRun?: boolean;
  /** Writes nothing, and reports whether each output is up to date, ignoring update and overwrite. */
  check?: boolean;
}

/** The size is that of the output's first page. */
export interface FileResult extends Size, ByteTotals {
  status: ConversionStatus;
  format: OutputFormat;
  /** The number of frames or pages in the input. */
  frameCount: number;
}
