/** The interface of the utility process that does all of the app's work on pixels and files. */
import type { Device } from '../devices.ts';
import type { BatchService } from './batch-service.ts';
import type { CaptureService } from './capture-service.ts';
import type {
  DocumentService,
  DocumentSource,
  DrawOverlayTile,
  PlaybackService,
} from './document-service.ts';
import type { HistoryService } from './history-service.ts';
import type { JobId, ModelChoice } from './service-types.ts';

export interface UpscalerInfo {
  device: Device;
  modelDigest: string;
  hasConfidence: boolean;
}

export interface LearningSummary {
  imageCount: number;
  failures: string[];
  skipped: string[];
}

export interface ImageService
  extends BatchService, CaptureService, DocumentService, HistoryService, PlaybackService {
  /** Later calls use this model and device. A call in progress keeps those that it started with. */
  selectUpscaler(choice: ModelChoice): Promise<UpscalerInfo>;
  /** Rejects if the model is missing or damaged. */
  validateModel(path: string): Promise<void>;
  cancelJob(jobId: number): void;
  /** Cancels every job, and deletes the partial outputs at once. */
  prepareForExit(): void;

  learnDictionary(
    jobId: JobId,
    directories: string[],
    outputPath: string,
    overwrite: boolean,
  ): Promise<LearningSummary>;
}

/** What the service calls in the main process. */
export interface ImageServiceHost {
  getSource(sourceId: number): DocumentSource;
  getHistoryDirectory(): string;
  drawOverlayTile: DrawOverlayTile;
  emitJobEvent(jobId: number, event: unknown): void;
  showWarning(message: string): void;
}
