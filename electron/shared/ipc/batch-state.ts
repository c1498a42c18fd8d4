/** What the batch view shows, and its actions. */
import type { ByteTotals, Destination, OutputState } from '../batch.ts';
import type { VideoRate } from '../video.ts';

export const BATCH_ACTIONS = ['check', 'start', 'pause', 'cancel', 'retry', 'clear'] as const;

export type BatchAction = (typeof BATCH_ACTIONS)[number];

export type RowStatus =
  'waiting' | 'working' | 'converted' | 'current' | 'failed' | 'skipped' | 'cancelled';

/** `foreign` means that a file other than an unedited output is at the output's path. */
export type CheckState = OutputState | 'foreign';

/** One entry of the queue. The renderer requests only the rows that it shows. */
export interface BatchRow {
  id: number;
  name: string;
  status: RowStatus;
  /** The output's name and size, or the reason that there is no output. */
  detail: string;
  /** From 0 to 1. */
  progress: number;
  /** Set by a check. */
  outputState?: CheckState;
  inputBytes?: number;
  outputBytes?: number;
  /** Set while a video is converted. */
  rate?: VideoRate;
}

export interface BatchSummary {
  title: string;
  phase: 'planning' | 'checking' | 'ready' | 'running' | 'paused' | 'finished';
  /** Of the current phase, from 0 to 1. */
  progress: number;
  remainingSeconds?: number;
  rowCount: number;
  counts: Record<RowStatus, number>;
  /** How many rows a check found in each state. */
  checkCounts: Partial<Record<CheckState, number>>;
  /** Of the waiting rows until the batch starts, and then of those that have an output. */
  bytes: ByteTotals;
  destination: Exclude<Destination, { file: string }>;
  overwrite: boolean;
  /** The reason that there is no plan. */
  planError?: string;
}
