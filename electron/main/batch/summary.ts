/** The state of a batch, and what the batch view shows of it. */
import { basename } from 'node:path';
import { sumBytes, type BatchJob } from '../../shared/batch.ts';
import { isVideoFormat } from '../../shared/formats.ts';
import { getPixelCount } from '../../shared/geometry.ts';
import type { BatchSummary } from '../../shared/ipc/batch-state.ts';
import type { Settings } from '../../shared/ipc/settings-schema.ts';
import { hasOutput, type QueueRow } from './rows.ts';

/** An estimate from a shorter run would be unstable. */
const MIN_ESTIMATE_SECONDS = 1;
/** The fixed cost of any file, in the unit of BatchJob.byteCount. */
const OVERHEAD_BYTES = 400_000;
/** A still's pixel costs 4. Most of a screen recording's pixels are not recomputed. */
const VIDEO_PIXEL_COST = 0.3;

export type BatchChoices = Pick<BatchSummary, 'destination' | 'overwrite'>;

export interface Batch extends BatchChoices, Pick<BatchSummary, 'phase' | 'planError'> {
  inputs: string[];
  rows: QueueRow[];
  /** As they were when the rows were planned. A started batch keeps them. */
  settings: Settings;
  /** Of the planning or the check. */
  planProgress: number;
  run?: { startTimeMs: number; initialCost: number };
}

const estimateCost = (job: BatchJob): number =>
  isVideoFormat(job.format)
    ? VIDEO_PIXEL_COST * job.frameCount * getPixelCount(job)
    : OVERHEAD_BYTES + job.byteCount;

/** Both costs are roughly proportional to time. An up-to-date output counts in neither. */
export function sumCosts(rows: QueueRow[]): { finishedCost: number; remainingCost: number } {
  let [finishedCost, remainingCost] = [0, 0];
  for (const { status, job, progress } of rows) {
    const cost = job ? estimateCost(job) : 0;
    if (status === 'converted') finishedCost += cost;
    if (status !== 'waiting' && status !== 'working') continue;
    finishedCost += cost * progress;
    remainingCost += cost * (1 - progress);
  }
  return { finishedCost, remainingCost };
}

function countRows(rows: QueueRow[]): Pick<BatchSummary, 'counts' | 'checkCounts'> {
  const counts = {
    waiting: 0,
    working: 0,
    converted: 0,
    current: 0,
    failed: 0,
    skipped: 0,
    cancelled: 0,
  };
  const checkCounts: BatchSummary['checkCounts'] = {};
  for (const { status, outputState } of rows) {
    counts[status]++;
    if (outputState) checkCounts[outputState] = (checkCounts[outputState] ?? 0) + 1;
  }
  return { counts, checkCounts };
}

export function summarizeBatch(batch: Batch): BatchSummary {
  const { inputs, rows, phase, planProgress, run, destination, overwrite, planError } = batch;
  const { finishedCost, remainingCost } = sumCosts(rows);
  const elapsedSeconds = run && phase === 'running' ? (Date.now() - run.startTimeMs) / 1000 : 0;
  const costPerSecond =
    elapsedSeconds > MIN_ESTIMATE_SECONDS && (finishedCost - run!.initialCost) / elapsedSeconds;
  const videoSeconds =
    rows.find(({ status, rate }) => status === 'working' && rate)?.rate?.remainingSeconds ?? 0;
  const sizedRows = rows.filter((row) =>
    phase === 'ready' ? row.status === 'waiting' : hasOutput(row),
  );
  return {
    title: basename(inputs[0]) + (inputs.length > 1 ? ` and ${inputs.length - 1} more` : ''),
    progress:
      phase === 'planning' || phase === 'checking'
        ? planProgress
        : 1 - remainingCost / (finishedCost + remainingCost || 1),
    remainingSeconds: costPerSecond
      ? Math.max(remainingCost / costPerSecond, videoSeconds)
      : undefined,
    rowCount: rows.length,
    bytes: sumBytes(sizedRows),
    ...countRows(rows),
    ...{ phase, destination, overwrite, planError },
  };
}
