import type { UpscalerOptions } from '../upscaler/options.ts';
import { createUpscaler, type Upscaler } from '../upscaler/upscaler.ts';

interface SharedUpscaler {
  starting: Promise<Upscaler>;
  referenceCount: number;
}

function releaseUpscaler(shared: SharedUpscaler): void {
  if (--shared.referenceCount > 0) return;
  shared.starting.then((upscaler) => upscaler.close()).catch(() => undefined);
}

/** Holds the selected upscaler. A replaced one is closed when the calls that use it have finished. */
export class UpscalerHolder {
  #current?: SharedUpscaler;

  selectUpscaler(options: UpscalerOptions): Promise<Upscaler> {
    const previous = this.#current;
    async function startUpscaler(): Promise<Upscaler> {
      // Two device probes at once would disturb each other's timing.
      await previous?.starting.catch(() => undefined);
      const upscaler = await createUpscaler(options);
      await upscaler.start();
      return upscaler;
    }
    this.#current = { starting: startUpscaler(), referenceCount: 1 };
    if (previous) releaseUpscaler(previous);
    return this.#current.starting;
  }

  /** callback gets a promise, so that it can do other work while the upscaler starts. */
  async runWithUpscaler<T>(callback: (starting: Promise<Upscaler>) => Promise<T>): Promise<T> {
    const shared = this.#current;
    if (!shared) throw new Error('expected selectUpscaler to be called before runWithUpscaler');
    shared.referenceCount++;
    try {
      return await callback(shared.starting);
    } finally {
      releaseUpscaler(shared);
    }
  }
}
