/** The result for one entry of a batch, as the library returns it and `--json` prints it. */
import type {
  BatchEntry,
  BatchJob,
  BatchResult,
  ConversionStatus,
  OutputState,
} from '../shared/batch.ts';
import { isVideoFormat, type OutputFormat } from '../shared/formats.ts';

const VIDEO_SUBTYPES = { mp4: 'mp4', mov: 'quicktime', webm: 'webm', mkv: 'matroska' };

export interface OutputRecord {
  input: string;
  output: string;
  /** Only dryRun and check give `missing` and `stale`. */
  status: ConversionStatus | OutputState;
  format: OutputFormat;
  /** The size of the output's first page. */
  width: number;
  height: number;
  /** The number of frames or pages in the input. */
  frames: number;
  scale: number;
  /** Such as `image/png`. */
  mediaType: string;
  inputWidth: number;
  inputHeight: number;
  inputBytes: number;
  /** Undefined if the output is missing or stale. */
  outputBytes?: number;
}

export type BatchRecord =
  | OutputRecord
  | { input: string; status: 'failed'; error: string }
  | { input: string; status: 'skipped'; reason: string };

export function toBatchRecord(entry: BatchEntry, result: BatchResult): BatchRecord {
  const input = entry.inputPath;
  if (result.status === 'failed') return { input, status: 'failed', error: result.message };
  if (result.status === 'skipped') return { input, status: 'skipped', reason: result.message };
  const { outputPath, format, width, height, frameCount, scale, inputSize, inputBytes } =
    entry as BatchJob;
  return {
    input,
    output: outputPath,
    status: result.status,
    format,
    width,
    height,
    frames: frameCount,
    scale,
    mediaType: isVideoFormat(format) ? `video/${VIDEO_SUBTYPES[format]}` : `image/${format}`,
    inputWidth: inputSize.width,
    inputHeight: inputSize.height,
    inputBytes,
    outputBytes: 'outputBytes' in result ? result.outputBytes : undefined,
  };
}
