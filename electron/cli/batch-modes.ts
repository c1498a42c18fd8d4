/** The two ways that `crispen upscale` runs a batch. Importing this module loads sharp. */
import { existsSync } from 'node:fs';
import { planBatch } from '../batch/plan.ts';
import type { BatchRecord } from '../batch/records.ts';
import { disableSharpCache } from '../codecs/sharp.ts';
import { hasNoInput, type BatchEntry, type PlanOptions } from '../shared/batch.ts';
import { hasQualitySetting } from '../shared/formats.ts';
import type { WriteOptions } from '../upscaler/options.ts';
import type { Upscaler } from '../upscaler/upscaler.ts';
import { printResult, printSummary, type PrintOptions } from './print-results.ts';
import { runBatchWithProgressBar } from './report.ts';
import { printError } from './terminal.ts';

export type BatchSettings = WriteOptions & PlanOptions & PrintOptions & { signal: AbortSignal };

disableSharpCache();

export async function runBatchOnce(
  inputPaths: string[],
  upscaler: Upscaler,
  settings: BatchSettings,
): Promise<void> {
  const entries = await planBatch(inputPaths, settings, { signal: settings.signal });
  if (hasNoInput(entries)) {
    const errorMessage = 'the directory contains no images';
    entries.push(
      ...inputPaths.map((inputPath) => ({ inputPath, name: inputPath, version: '', errorMessage })),
    );
  }
  const formats = entries.flatMap((entry) => ('format' in entry ? entry.format : []));
  if (settings.quality && formats.length > 0 && !formats.some(hasQualitySetting))
    printError('--quality has no effect on PNG, TIFF and GIF: choose another --format');
  const records: BatchRecord[] = [];
  await runBatchWithProgressBar(upscaler, entries, settings, (entry, result) => {
    records.push(printResult(entry, result, settings));
  });
  if (!settings.signal.aborted) printSummary(records, settings);
}

export async function runBatchOnChange(
  inputPaths: string[],
  upscaler: Upscaler,
  settings: BatchSettings,
): Promise<void> {
  const { watchDirectories } = await import('../batch/watch.ts');
  const missingPath = inputPaths.find((inputPath) => !existsSync(inputPath));
  if (missingPath !== undefined) throw new Error(`${missingPath}: no such file or directory`);
  await upscaler.start();
  printError('watching; Ctrl+C stops');
  await watchDirectories(inputPaths, settings, settings.signal, async (entries, isFinal) => {
    const failedEntries: BatchEntry[] = [];
    await runBatchWithProgressBar(upscaler, entries, settings, (entry, result) => {
      if (result.status === 'failed') failedEntries.push(entry);
      if (result.status !== 'failed' || isFinal(entry)) printResult(entry, result, settings);
    });
    return failedEntries;
  });
}
