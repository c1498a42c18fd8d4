/** Runs a batch under a progress bar. */
import { createProgressCounter } from '../batch/progress.ts';
import { runBatch, type RunOptions } from '../batch/run.ts';
import type { BatchEntry, BatchEvent, BatchResult } from '../shared/batch.ts';
import { formatVideoRate } from '../shared/units.ts';
import { FLAG_NAMES } from '../upscaler/output-policy.ts';
import type { Upscaler } from '../upscaler/upscaler.ts';
import { runWithProgressBar } from './terminal.ts';

/** Calls onResult at once for entries that have no job, and for the jobs in their planned order. */
export async function runBatchWithProgressBar(
  upscaler: Upscaler,
  entries: BatchEntry[],
  options: Omit<RunOptions, 'onEvent'>,
  onResult: (entry: BatchEntry, result: BatchResult) => void,
): Promise<void> {
  const jobIndices = [...entries.keys()].filter((index) => 'outputPath' in entries[index]);
  const results = new Map<number, BatchResult>();
  const countProgress = createProgressCounter();
  let reportedCount = 0;
  function reportJobs(shouldWait: boolean): void {
    for (; reportedCount < jobIndices.length; reportedCount++) {
      const index = jobIndices[reportedCount];
      const result = results.get(index);
      if (result) onResult(entries[index], result);
      else if (shouldWait) return;
    }
  }
  await runWithProgressBar(jobIndices.length, (showProgress) => {
    function onEvent(event: BatchEvent): void {
      const { index } = event;
      if (event.status !== 'working') {
        if (!('outputPath' in entries[index])) return onResult(entries[index], event);
        results.set(index, event);
        reportJobs(true);
      }
      const rate = 'rate' in event && event.rate;
      showProgress(countProgress(event), rate ? formatVideoRate(rate) : undefined);
    }
    return runBatch(upscaler, entries, { ...options, optionNames: FLAG_NAMES, onEvent });
  }).finally(() => reportJobs(false));
}
