/** A batch's plan and events, which the command line prints and the app shows. */
import type { ErrorCode } from './errors.ts';
import type { FormatChoice, OutputFormat } from './formats.ts';
import type { Size } from './geometry.ts';
import type { TargetSize } from './target-size.ts';
import type { VideoRate } from './video.ts';

/** `sibling` mirrors each input directory in a new one beside it. */
export type Destination = { file: string } | { directory: string } | 'beside' | 'sibling';

export interface NamingOptions {
  destination: Destination;
  template?: string;
  model: string;
}

export interface SelectionOptions {
  /** Globs of files and directories to leave out, relative to each input directory. */
  exclude?: string[];
  /** Skips an input that is wider than this many pixels. */
  maxInputWidth?: number;
  /** Skips an input whose density or name, such as `icon@2x.png`, marks it as high-density. */
  skipHidpi?: boolean;
  /** Includes the videos in an input directory. */
  video?: boolean;
}

export interface PlanOptions extends NamingOptions, SelectionOptions {
  /** Each input gets one output for each target. */
  targets: TargetSize[];
  /** If this is undefined, each image gets its default format. */
  format?: FormatChoice;
  ffmpegPath?: string;
}

export interface BatchInput {
  inputPath: string;
  /** The path relative to the input directory. */
  name: string;
  /** Changes when the input does. */
  version: string;
}

/** One output of an input. Its size is that of the first page. */
export interface BatchJob extends BatchInput, Size {
  outputPath: string;
  /** Has the input's extension in its name. Used if another input claims outputPath. */
  alternativeOutputPath: string;
  format: OutputFormat;
  target: TargetSize;
  /** As it appears in an output's name. */
  scale: number;
  inputSize: Size;
  inputBytes: number;
  /** The number of frames or pages. */
  frameCount: number;
  /** The estimated memory: the input file, and the output's largest page. */
  byteCount: number;
  contentHash: string;
}

export interface FailedEntry extends BatchInput {
  errorMessage: string;
}

export interface SkippedEntry extends BatchInput {
  skipReason: string;
  /** Undefined if the file is no input of any batch. `filtered` means by its width or density. */
  skipKind?: 'excluded' | 'filtered' | 'ownOutput' | 'video';
}

export type BatchEntry = BatchJob | FailedEntry | SkippedEntry;

/** `current` means that the output was up to date, and was left unchanged. */
export type ConversionStatus = 'converted' | 'current';

/** `stale` means that a run would replace the file. */
export type OutputState = 'missing' | 'stale' | 'current';

export type BatchResult =
  | { status: ConversionStatus; outputBytes: number }
  | { status: 'missing' | 'stale' }
  | { status: 'failed'; code: ErrorCode; message: string }
  | { status: 'skipped'; message: string };

export type EntryUpdate = BatchResult | { status: 'working'; progress: number; rate?: VideoRate };

/** index is the entry's position in the list that was run. */
export type BatchEvent = EntryUpdate & { index: number };

export interface ByteTotals {
  inputBytes: number;
  outputBytes: number;
}

/** An input with several outputs counts once. */
export function sumBytes(outputs: (Partial<ByteTotals> & { inputPath: string })[]): ByteTotals {
  const bytesByInput = new Map(
    outputs.map(({ inputPath, inputBytes = 0 }) => [inputPath, inputBytes]),
  );
  return {
    inputBytes: bytesByInput.values().reduce((sum, inputBytes) => sum + inputBytes, 0),
    outputBytes: outputs.reduce((sum, { outputBytes = 0 }) => sum + outputBytes, 0),
  };
}

/** Whether the inputs held nothing that a batch converts, apart from what its options leave out. */
export function hasNoInput(entries: BatchEntry[]): boolean {
  return entries.every((entry) => 'skipReason' in entry && (entry.skipKind ?? 'video') === 'video');
}
