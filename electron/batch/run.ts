/** Runs a planned batch, for the command line, the library and the app. */
import { removeStaleTemporaryFiles } from '../platform/atomic-write.ts';
import { runWithinMemoryBudget } from '../platform/concurrency.ts';
import { toErrorInfo } from '../platform/errors.ts';
import type { BatchEntry, BatchEvent, BatchJob } from '../shared/batch.ts';
import { getErrorCode } from '../shared/errors.ts';
import type { FileOptions, PreviewOptions, WriteOptions } from '../upscaler/options.ts';
import type { Upscaler } from '../upscaler/upscaler.ts';
import { convertJobs, previewJobs } from './run-jobs.ts';

export interface RunOptions extends WriteOptions, PreviewOptions {
  onEvent: (event: BatchEvent) => void;
}

/**
 * Emits one result for each entry as it finishes, after any `working` events for it. Entries that
 * are unfinished when signal is aborted get no result. Rejects if the engine can't start.
 */
export async function runBatch(
  upscaler: Upscaler,
  entries: BatchEntry[],
  { onEvent, dryRun, check, ...options }: RunOptions,
): Promise<void> {
  const allJobs: (BatchJob & { index: number })[] = [];
  for (const [index, entry] of entries.entries()) {
    if ('outputPath' in entry) allJobs.push({ ...entry, index });
    else if ('skipReason' in entry)
      onEvent({ index, status: 'skipped', message: entry.skipReason });
    else onEvent({ index, status: 'failed', code: 'FAILED', message: entry.errorMessage });
  }
  const isPreview = dryRun || check;
  if (!isPreview) await removeStaleTemporaryFiles(allJobs.map(({ outputPath }) => outputPath));
  const runJobs = isPreview ? previewJobs : convertJobs;
  // A check reports what the stamps say, whichever files the same options would let a run replace.
  const policy = check && { update: true, overwrite: false };

  const engineFailure = new AbortController();
  const signal = AbortSignal.any([
    engineFailure.signal,
    ...(options.signal ? [options.signal] : []),
  ]);
  const tasks = Map.groupBy(allJobs, ({ inputPath }) => inputPath)
    .values()
    .map((jobs) => ({
      jobs,
      byteCount: isPreview ? 0 : jobs.reduce((sum, { byteCount }) => sum + byteCount, 0),
    }));
  await runWithinMemoryBudget(tasks, signal, async ({ jobs }) => {
    const onProgress: FileOptions['onProgress'] = (progress, rate) => {
      for (const { index } of jobs) onEvent({ index, status: 'working', progress, rate });
    };
    if (!isPreview) onProgress(0);
    const results = await runJobs(upscaler, jobs, { ...options, ...policy, onProgress }).catch(
      (reason: unknown) => jobs.map(() => ({ status: 'rejected' as const, reason })),
    );
    for (const [position, result] of results.entries()) {
      const { index } = jobs[position];
      if (result.status === 'fulfilled') {
        onEvent({ index, ...result.value });
        continue;
      }
      // Without an engine, every other file would fail with the same error.
      if (getErrorCode(result.reason) === 'ENGINE_UNAVAILABLE') engineFailure.abort(result.reason);
      if (!signal.aborted) onEvent({ index, status: 'failed', ...toErrorInfo(result.reason) });
    }
  });
  engineFailure.signal.throwIfAborted();
}
