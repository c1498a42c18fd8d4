/** Gives each job an engine. Until the jobs add up to enough work, it starts no GPU and few threads. */
import { getErrorMessage, rethrowWithContext } from '../../platform/errors.ts';
import type { Device, DeviceChoice } from '../../shared/devices.ts';
import { CodedError } from '../../shared/errors.ts';
import { Engine } from '../engine.ts';
import type { Model } from '../models/model.ts';
import { CPU_THREAD_COUNT } from '../thread-pool.ts';

/** One core's time for a pixel of a typical screenshot, for each byte of the encoder that it runs. */
const SECONDS_PER_PIXEL_BYTE = 2e-12;
/** A thread takes about 0.15 s to start, and a small crop has several times the typical density. */
const MAX_LAZY_THREAD_SECONDS = 0.04;
/** `auto` leaves this much work to the CPU, which then needs no probe and no driver. */
const MAX_CPU_ONLY_SECONDS = 1;

/** A method without a model of its cost counts as slow. */
function estimateCoreSeconds(model: Model, pixelCount: number): number {
  if (model.method !== 'btc') return Infinity;
  return pixelCount * (model.cpuGraphs?.encoder.length ?? 0) * SECONDS_PER_PIXEL_BYTE;
}

export class EngineSelector {
  readonly #model: Model;
  readonly #choice: DeviceChoice;
  readonly #onWarning: (message: string) => void;
  /** After a failure, the next call tries to open the engine again. */
  readonly #engines = new Map<'cpu' | 'selected', Promise<Engine>>();
  #coreSeconds = 0;
  #isClosed = false;

  constructor(model: Model, choice: DeviceChoice, onWarning: (message: string) => void) {
    this.#model = model;
    // The dictionary search is JavaScript, so it can't use a GPU.
    this.#choice = model.method === 'examples' ? 'cpu' : choice;
    this.#onWarning = onWarning;
  }

  /** Starts the CPU's threads in the background, unless a GPU was requested. If isLazy, it starts fewer. */
  prepareCpu(isLazy: boolean): void {
    if (this.#choice === 'auto' || this.#choice === 'cpu')
      this.#openOnDevice('cpu', isLazy).catch(() => undefined);
  }

  /** pixelCount is that of the job's input. */
  async getEngine(pixelCount: number): Promise<Engine> {
    this.#assertOpen();
    this.#coreSeconds += estimateCoreSeconds(this.#model, pixelCount);
    const choice = this.#choice;
    const staysOnCpu =
      choice === 'auto' && this.#coreSeconds / CPU_THREAD_COUNT < MAX_CPU_ONLY_SECONDS;
    const opening =
      staysOnCpu || choice === 'cpu'
        ? this.#openOnDevice('cpu')
        : this.#openOnce('selected', () => this.#openOnSelectedDevice(choice));
    const engine = await opening.catch((cause: unknown) => {
      this.#assertOpen();
      throw new CodedError('ENGINE_UNAVAILABLE', getErrorMessage(cause), { cause });
    });
    if (this.#coreSeconds > MAX_LAZY_THREAD_SECONDS) engine.startAllThreads();
    return engine;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const results = await Promise.allSettled(this.#engines.values());
    const engines = results.flatMap((result) =>
      result.status === 'fulfilled' ? result.value : [],
    );
    for (const engine of new Set(engines)) await engine.close();
  }

  #assertOpen(): void {
    if (this.#isClosed) throw new CodedError('CLOSED', 'the upscaler is closed');
  }

  async #openOnSelectedDevice(choice: Exclude<DeviceChoice, 'cpu'>): Promise<Engine> {
    const { openEngine } = await import('./open-engine.ts');
    return openEngine(this.#model, choice, (device) => this.#openOnDevice(device), this.#onWarning);
  }

  async #openOnDevice(
    device: Device,
    isLazy = this.#coreSeconds <= MAX_LAZY_THREAD_SECONDS,
  ): Promise<Engine> {
    this.#assertOpen();
    const open = (): Promise<Engine> =>
      Engine.open(this.#model, device, isLazy).catch(
        rethrowWithContext(`can't run the model on ${device}`),
      );
    return device === 'cpu' ? this.#openOnce('cpu', open) : open();
  }

  #openOnce(key: 'cpu' | 'selected', open: () => Promise<Engine>): Promise<Engine> {
    const opening =
      this.#engines.get(key) ??
      open().catch((error: unknown) => {
        this.#engines.delete(key);
        throw error;
      });
    this.#engines.set(key, opening);
    return opening;
  }
}
