import { once } from 'node:events';
import pLimit from 'p-limit';
import type { JobId } from '../../shared/ipc/service-types.ts';
import type { Notices } from '../app/notices.ts';
import type { Publish } from '../app/state.ts';
import type { ImageServiceClient, RemoteImageService } from './image-service-client.ts';

type JobCallback<T> = (service: RemoteImageService, jobId: JobId) => Promise<T>;

/** Runs one long call of the image service at a time, with a progress bar that can cancel it. */
export class JobRunner {
  readonly #imageService: ImageServiceClient;
  readonly #notices: Notices;
  readonly #publish: Publish<'job'>;
  readonly #runExclusively = pLimit(1);
  #controller?: AbortController;

  constructor(imageService: ImageServiceClient, notices: Notices, publish: Publish<'job'>) {
    this.#imageService = imageService;
    this.#notices = notices;
    this.#publish = publish;
  }

  cancelJob(): void {
    this.#controller?.abort();
  }

  assertIdle(): void {
    if (this.#controller) throw new Error('Crispen is still working: wait for it, or cancel it');
  }

  /** Waits for the earlier jobs. Resolves with undefined if the user cancels. */
  runJob<T>(label: string, callback: JobCallback<T>): Promise<{ value: T } | undefined> {
    this.#notices.dismissNotice();
    return this.#runExclusively(() => this.#runNextJob(label, callback));
  }

  async #runNextJob<T>(label: string, callback: JobCallback<T>): Promise<{ value: T } | undefined> {
    const { signal } = (this.#controller = new AbortController());
    const onEvent = (progress: number): void => {
      if (!signal.aborted) this.#publish({ job: { label, progress } });
    };
    onEvent(0);
    const running = this.#imageService
      .runJob({ signal, onEvent }, callback)
      .then((value) => ({ value }));
    try {
      // Encoding can't be interrupted, but the user need not wait for it.
      return await Promise.race([once(signal, 'abort').then(() => undefined), running]);
    } finally {
      this.#controller = undefined;
      this.#publish({ job: undefined });
    }
  }
}
