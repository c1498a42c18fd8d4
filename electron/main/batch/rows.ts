/** The queue's rows, one for each entry of the plan. */
import { basename } from 'node:path';
import type { BatchEntry, BatchJob, EntryUpdate } from '../../shared/batch.ts';
import type { BatchRow } from '../../shared/ipc/batch-state.ts';

export interface QueueRow extends BatchRow {
  inputPath: string;
  job?: BatchJob;
  /** The row failed because its output was made from different content. */
  isOutdated?: boolean;
}

const VIDEO_HINT = ', which only “Include videos” includes';
const OUTDATED_DETAIL =
  'its output was made from different content; Retry asks whether to update it';

export function describeJob({ outputPath, width, height }: BatchJob): string {
  return `${basename(outputPath)}, ${width} × ${height}`;
}

export function createRow(entry: BatchEntry, id: number): QueueRow {
  const row = { id, name: entry.name, inputPath: entry.inputPath, progress: 0 };
  if ('errorMessage' in entry) return { ...row, status: 'failed', detail: entry.errorMessage };
  if ('skipReason' in entry)
    return {
      ...row,
      status: 'skipped',
      detail: entry.skipReason + (entry.skipKind === 'video' ? VIDEO_HINT : ''),
    };
  return {
    ...row,
    status: 'waiting',
    detail: describeJob(entry),
    job: entry,
    inputBytes: entry.inputBytes,
  };
}

export function applyEntryUpdate(row: QueueRow, update: EntryUpdate): void {
  // Only a check has these results, and it leaves the rows waiting.
  if (update.status === 'missing' || update.status === 'stale') return;
  row.status = update.status;
  if (update.status === 'working') [row.progress, row.rate] = [update.progress, update.rate];
  if ('outputBytes' in update) row.outputBytes = update.outputBytes;
  if (update.status !== 'failed') return;
  row.isOutdated = update.code === 'SOURCE_CHANGED';
  row.detail = row.isOutdated ? OUTDATED_DETAIL : update.message;
}

export const hasOutput = ({ status }: BatchRow): boolean =>
  status === 'converted' || status === 'current';

export function toBatchRow(row: QueueRow): BatchRow {
  const { id, name, status, detail, progress, outputState, inputBytes, outputBytes, rate } = row;
  return { id, name, status, detail, progress, outputState, inputBytes, outputBytes, rate };
}
