/** The library's way to run a batch. docs/library.md documents it. */
import type { SelectionOptions } from '../shared/batch.ts';
import {
  describeGlobError,
  describeScalesError,
  describeTemplateError,
} from '../shared/batch-validation.ts';
import type { FileOptions, PreviewOptions } from '../upscaler/options.ts';
import type { Upscaler } from '../upscaler/upscaler.ts';
import { createProgressCounter } from './progress.ts';
import { toBatchRecord, type BatchRecord } from './records.ts';
import { toTargetSizes, type MultiSizeOptions } from './targets.ts';

export interface BatchOptions
  extends Omit<FileOptions, 'scale'>, MultiSizeOptions, SelectionOptions, PreviewOptions {
  /** Mirrors each input directory here. Default: each output is beside its input. */
  outputDirectory?: string;
  /** The template for output names. */
  name?: string;
  /** Called with each record as soon as it is known. */
  onRecord?: (record: BatchRecord) => void;
}

function assertStringArray(name: string, value: unknown): void {
  if (!Array.isArray(value) || value.some((item) => typeof item !== 'string'))
    throw new TypeError(`expected ${name} to be an array of strings, got ${JSON.stringify(value)}`);
}

function throwIfInvalid(name: string, value: unknown, errorSentence?: string): void {
  if (errorSentence)
    throw new RangeError(`${name} ${JSON.stringify(value)} is invalid. ${errorSentence}`);
}

function assertValidOptions(options: BatchOptions): void {
  const { scale, name, exclude = [], maxInputWidth, outputDirectory } = options;
  const scales = [scale ?? []].flat();
  if (scale !== undefined) throwIfInvalid('scale', scale, describeScalesError(scales));
  if (name !== undefined) throwIfInvalid('name', name, describeTemplateError(name, scales.length));
  assertStringArray('exclude', exclude);
  for (const glob of exclude) throwIfInvalid('exclude', glob, describeGlobError(glob));
  if (maxInputWidth !== undefined && !(maxInputWidth > 0))
    throw new RangeError(`expected maxInputWidth to be a positive number, got ${maxInputWidth}`);
  if (outputDirectory === '')
    throw new TypeError('expected a path for outputDirectory, got an empty one');
}

/**
 * Upscales files and directories. Resolves with a record for each output, and for each file that
 * failed or was skipped, in a fixed order.
 */
export async function upscaleBatch(
  upscaler: Upscaler,
  inputPaths: string[],
  options: BatchOptions = {},
): Promise<BatchRecord[]> {
  const { outputDirectory: directory, name: template, signal, onProgress, onRecord } = options;
  assertStringArray('inputPaths', inputPaths);
  assertValidOptions(options);
  // These modules load sharp.
  const [{ assertValidEncoding }, { planBatch }, { runBatch }] = await Promise.all([
    import('../upscaler/convert.ts'),
    import('./plan.ts'),
    import('./run.ts'),
  ]);
  assertValidEncoding(options);
  const entries = await planBatch(
    inputPaths,
    {
      ...options,
      destination: directory === undefined ? 'beside' : { directory },
      template,
      model: upscaler.modelName,
      targets: toTargetSizes(options),
    },
    { signal },
  );
  const records: BatchRecord[] = [];
  const countProgress = createProgressCounter();
  await runBatch(upscaler, entries, {
    ...options,
    onEvent(event) {
      const rate = 'rate' in event ? event.rate : undefined;
      onProgress?.(Math.min(1, countProgress(event) / entries.length), rate);
      if (event.status === 'working') return;
      records[event.index] = toBatchRecord(entries[event.index], event);
      onRecord?.(records[event.index]);
    },
  });
  signal?.throwIfAborted();
  return records;
}
