/** The engine's worker threads, each with its own sessions. */
import './telemetry.ts';
import { availableParallelism } from 'node:os';
import { Tinypool } from 'tinypool';
import { getPackagePath } from '../platform/package-root.ts';
import type { Device } from '../shared/devices.ts';
import { CodedError } from '../shared/errors.ts';
import type { Model } from './models/model.ts';
import type * as worker from './worker.ts';

/** Further threads start on demand, and stop when they are idle. */
const MAX_PERMANENT_THREAD_COUNT = 4;
/** Bounds memory on a machine with many cores: each thread holds its own copy of the model. */
export const CPU_THREAD_COUNT = Math.min(availableParallelism(), 8);
const THREAD_IDLE_TIMEOUT_MS = 60_000;

type Tasks = typeof worker;

export class ThreadPool {
  /** The number of threads that one image is divided among. */
  threadCount: number;
  readonly #pool: Tinypool;
  readonly #pendingCalls = new Set<Promise<unknown>>();
  readonly #closeController = new AbortController();

  /** If isLazy, it leaves one core to the caller, and starts more threads only in startAllThreads. */
  constructor(model: Model, device: Device, isLazy: boolean) {
    const maxThreads = device === 'cpu' ? CPU_THREAD_COUNT : 1;
    const minThreads = Math.min(
      Math.max(1, maxThreads - Number(isLazy)),
      MAX_PERMANENT_THREAD_COUNT,
    );
    this.threadCount = isLazy ? minThreads : maxThreads;
    this.#pool = new Tinypool({
      filename: getPackagePath('dist', 'worker.js'),
      minThreads,
      maxThreads,
      idleTimeout: THREAD_IDLE_TIMEOUT_MS,
      execArgv: [],
      workerData: { model, device } satisfies worker.WorkerOptions,
    });
  }

  async initializeThreads(threadCount = this.#pool.options.minThreads): Promise<void> {
    await this.runConcurrently(threadCount, () => this.runTask('initializeWorker'));
  }

  startAllThreads(): void {
    if (this.threadCount === this.#pool.options.maxThreads) return;
    this.threadCount = this.#pool.options.maxThreads;
    // A thread that fails here also fails its next task.
    this.initializeThreads(this.threadCount).catch(() => undefined);
  }

  /** Throws with the code CLOSED after close. */
  assertOpen(): void {
    this.#closeController.signal.throwIfAborted();
  }

  /** Stops the threads. Calls with tiles left to start reject with the code CLOSED. */
  async close(): Promise<void> {
    this.#closeController.abort(new CodedError('CLOSED', 'the engine is closed'));
    // Terminating a thread during a native call aborts the whole process.
    await Promise.all(this.#pendingCalls);
    await this.#pool.destroy();
  }

  async runTask<Name extends keyof Tasks>(
    name: Name,
    ...[task]: Parameters<Tasks[Name]>
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    this.assertOpen();
    return this.#pool.run(task, { name }) as Promise<Awaited<ReturnType<Tasks[Name]>>>;
  }

  /** Calls callback slotCount times concurrently. Rejects only after every call has settled. */
  async runConcurrently<T>(slotCount: number, callback: () => Promise<T>): Promise<T[]> {
    const promises = Array.from({ length: slotCount }, callback);
    const settled = Promise.allSettled(promises);
    this.#pendingCalls.add(settled);
    await settled;
    this.#pendingCalls.delete(settled);
    return Promise.all(promises);
  }
}
