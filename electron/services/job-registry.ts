import type { JobId } from '../shared/ipc/service-types.ts';
import type { ProgressOptions } from '../shared/progress.ts';

const MIN_PROGRESS_STEP = 0.01;

/** The service's cancellable calls, by job id. */
export class JobRegistry {
  readonly #controllers = new Map<number, AbortController>();
  readonly #emitEvent: (jobId: number, event: unknown) => void;

  constructor(emitEvent: (jobId: number, event: unknown) => void) {
    this.#emitEvent = emitEvent;
  }

  async runJob<Event, T>(
    jobId: JobId<Event>,
    callback: (signal: AbortSignal, onEvent: (event: Event) => void) => Promise<T>,
  ): Promise<T> {
    const controller = new AbortController();
    this.#controllers.set(jobId, controller);
    try {
      return await callback(controller.signal, (event) => this.#emitEvent(jobId, event));
    } finally {
      this.#controllers.delete(jobId);
    }
  }

  /** Like runJob, for a job whose events are its progress. */
  runJobWithProgress<T>(
    jobId: JobId,
    callback: (options: ProgressOptions) => Promise<T>,
  ): Promise<T> {
    return this.runJob(jobId, (signal, onEvent) => {
      let emittedProgress = 0;
      function onProgress(progress: number): void {
        if (progress === 1 || progress - emittedProgress >= MIN_PROGRESS_STEP)
          onEvent((emittedProgress = progress));
      }
      return callback({ signal, onProgress });
    });
  }

  cancelJob(jobId: number): void {
    this.#controllers.get(jobId)?.abort();
  }

  cancelAllJobs(): void {
    for (const controller of this.#controllers.values()) controller.abort();
  }
}
