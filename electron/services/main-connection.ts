/** A utility process's connection to the main process, and its tile ports to renderers. */
import { once } from 'node:events';
import type { MessagePortMain } from 'electron';
import { createRpc, type Rpc } from '../platform/rpc.ts';
import type { Raster } from '../shared/raster.ts';
import type { View } from '../shared/view.ts';
import { TileCache, type CacheLimits, type UpscaleTile } from '../tiles/tile-cache.ts';
import { TileScheduler } from '../tiles/tile-scheduler.ts';
import type { TileSource } from '../tiles/tile-source.ts';

export interface MainConnection<Host extends object> {
  host: Rpc<Host>;
  /** Returns the port that the main process sent just before the call that is being handled. */
  takePort: () => TilePort;
}

export class TilePort implements Disposable {
  readonly #port: MessagePortMain;
  readonly #controller = new AbortController();
  /** Aborted when either end closes the port. */
  readonly signal = this.#controller.signal;

  constructor(port: MessagePortMain) {
    this.#port = port.once('close', () => this.#controller.abort());
  }

  /** The scheduler's cache lasts as long as the port, so no pixels outlive their window. */
  createScheduler(
    source: TileSource,
    upscaleTile: UpscaleTile,
    limits?: CacheLimits,
  ): TileScheduler {
    const scheduler = new TileScheduler(source, new TileCache(upscaleTile, limits), (update) =>
      this.postMessage(update),
    );
    this.subscribeToMessages((view) => scheduler.setView(view as View));
    return scheduler;
  }

  postMessage(message: unknown): void {
    this.#port.postMessage(message);
  }

  subscribeToMessages(listener: (message: unknown) => void): void {
    this.#port.on('message', ({ data }) => listener(data)).start();
  }

  /** For a port that carries one frame. Resolves when the renderer closes the port. */
  async sendFrame(frame: Raster): Promise<void> {
    this.#port.start();
    this.#port.postMessage(frame);
    if (!this.signal.aborted) await once(this.signal, 'abort');
  }

  [Symbol.dispose](): void {
    this.#controller.abort();
    this.#port.close();
  }
}

export function connectToMain<Host extends object>(
  createService: (connection: MainConnection<Host>) => object,
): void {
  const { parentPort } = process;
  const pendingPorts: MessagePortMain[] = [];
  const service = {};
  const host = createRpc<Host>(
    service,
    (message) => parentPort.postMessage(message),
    (receive) =>
      parentPort.on('message', ({ data, ports }) =>
        ports.length > 0 ? pendingPorts.push(...ports) : receive(data),
      ),
  );
  Object.assign(
    service,
    createService({ host, takePort: () => new TilePort(pendingPorts.shift()!) }),
  );
}
