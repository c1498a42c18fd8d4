/** How a caller follows and cancels a long operation. */
export interface ProgressOptions {
  /** Cancels the operation, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called with the fraction of the work that is finished, from 0 to 1. */
  onProgress?: (progress: number) => void;
}
