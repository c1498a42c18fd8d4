/** The image service's calls for the batch queue. */
import type { BatchEntry, BatchEvent, BatchJob, PlanOptions } from '../batch.ts';
import type { EncodingOptions } from '../formats.ts';
import type { ConversionOptions, JobId, ModelChoice } from './service-types.ts';

export interface BatchRequest
  extends Omit<ConversionOptions, 'size'>, ModelChoice, EncodingOptions {
  jobs: BatchJob[];
  keepMtime: boolean;
  ffmpegPath?: string;
  update?: boolean;
  overwrite?: boolean;
  check?: boolean;
}

export interface BatchService {
  planBatch(jobId: JobId, inputs: string[], options: PlanOptions): Promise<BatchEntry[]>;
  /** Frees what planBatch caches about each file. */
  clearPlanCache(): void;
  runBatch(jobId: JobId<BatchEvent>, request: BatchRequest): Promise<void>;
  /** Gives a data URL. */
  createFileThumbnail(path: string, side: number): Promise<string>;
}
