/** Starts the image service, and starts it again when it exits. */
import { setTimeout } from 'node:timers/promises';
import { app, type Event as AppEvent } from 'electron';
import { getErrorMessage } from '../../platform/errors.ts';
import type { Rpc } from '../../platform/rpc.ts';
import { getErrorCode } from '../../shared/errors.ts';
import type {
  ImageService,
  ImageServiceHost,
  UpscalerInfo,
} from '../../shared/ipc/image-service.ts';
import type { JobId } from '../../shared/ipc/service-types.ts';
import type { Notices } from '../app/notices.ts';
import type { SettingsStore } from '../app/settings-store.ts';
import type { Publish } from '../app/state.ts';
import { getHistoryDirectory } from '../history/directory.ts';
import { ServiceProcess } from './service-process.ts';

/** Minimum uptime for an automatic restart. Prevents a crash loop. */
export const MIN_UPTIME_MS = 5000;
const EXIT_TIMEOUT_MS = 2000;

export type RemoteImageService = Rpc<ImageService>;

export interface JobOptions<Event> {
  signal: AbortSignal;
  onEvent: (event: Event) => void;
}

interface Connection {
  process: ServiceProcess<ImageService>;
  /** Undefined until the selected model is sent to this process, and again after it fails there. */
  upscalerInfo?: Promise<UpscalerInfo>;
  isRestarting?: boolean;
}

interface Dependencies {
  settings: SettingsStore;
  notices: Notices;
  getSource: ImageServiceHost['getSource'];
  publish: Publish<'modelRevision' | 'device' | 'hasConfidence' | 'engineError'>;
}

export class ImageServiceClient {
  /** Set once the window that draws annotations exists. */
  drawOverlayTile?: ImageServiceHost['drawOverlayTile'];
  readonly #dependencies: Dependencies;
  readonly #jobListeners = new Map<number, (event: never) => void>();
  #connection?: Connection;
  #isQuitting = false;
  #lastJobId = 0;
  #modelRevision = 0;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
    app.once('will-quit', (event) => this.#handleQuit(event));
    dependencies.settings.subscribeToSettings(['model', 'device'], () => this.reloadModel());
  }

  /** If the process exits during callback, callback runs once more, with a new process. */
  async callService<T>(
    callback: (
      service: RemoteImageService,
      serviceProcess: ServiceProcess<ImageService>,
    ) => Promise<T>,
  ): Promise<T> {
    for (let crashCount = 0; ;) {
      const connection = (this.#connection ??= this.#startProcess());
      try {
        return await callback(connection.process.service, connection.process);
      } catch (error) {
        // A call must neither restart the process nor show an error while the app quits.
        if (this.#isQuitting) return new Promise<never>(() => undefined);
        if (getErrorCode(error) !== 'SERVICE_STOPPED') throw error;
        if (!connection.isRestarting && ++crashCount > 1) throw error;
      }
    }
  }

  /** Like callService, for a call that emits events and that signal cancels. */
  runJob<Event, T>(
    { signal, onEvent }: JobOptions<Event>,
    callback: (service: RemoteImageService, jobId: JobId<Event>) => Promise<T>,
  ): Promise<T> {
    return this.callService(async (service) => {
      signal.throwIfAborted();
      const jobId = ++this.#lastJobId;
      const cancelJob = (): void => void service.cancelJob(jobId).catch(() => undefined);
      this.#jobListeners.set(jobId, onEvent);
      signal.addEventListener('abort', cancelJob);
      try {
        return await callback(service, jobId);
      } finally {
        this.#jobListeners.delete(jobId);
        signal.removeEventListener('abort', cancelJob);
      }
    });
  }

  /** Starts the selected model on the selected device, unless it is running or starting already. */
  startUpscaler(): Promise<UpscalerInfo> {
    return this.callService(() => this.#selectUpscaler(this.#connection!));
  }

  /** For a change of the settings, or of the model's file. */
  reloadModel(): void {
    if (this.#connection) this.#connection.upscalerInfo = undefined;
    this.#startInBackground();
    const modelRevision = ++this.#modelRevision;
    this.#dependencies.publish({
      modelRevision,
      device: undefined,
      hasConfidence: false,
      engineError: undefined,
    });
  }

  /** Frees the process's memory. Calls that are in progress run again in the new process. */
  restartProcess(): void {
    if (!this.#connection) return;
    this.#connection.isRestarting = true;
    this.#connection.process.killProcess();
  }

  /** Electron ends the process without any exit handler, so a job's partial output is removed first. */
  #handleQuit(event: AppEvent): void {
    this.#isQuitting = true;
    if (!this.#connection || this.#jobListeners.size === 0) return;
    event.preventDefault();
    const preparing = this.#connection.process.service.prepareForExit().catch(() => undefined);
    void Promise.race([preparing, setTimeout(EXIT_TIMEOUT_MS)]).then(() => app.quit());
  }

  #startInBackground(): void {
    void this.#dependencies.notices.runAndReportError(() => this.startUpscaler());
  }

  #selectUpscaler(connection: Connection): Promise<UpscalerInfo> {
    if (connection.upscalerInfo) return connection.upscalerInfo;
    const { settings, publish } = this.#dependencies;
    const { model, device } = settings.current;
    const selecting = connection.process.service.selectUpscaler({ model, device });
    const isLatest = (): boolean => connection.upscalerInfo === upscalerInfo;
    const upscalerInfo: Promise<UpscalerInfo> = selecting.then(
      (info) => {
        if (!isLatest()) return this.startUpscaler();
        publish({ device: info.device, hasConfidence: info.hasConfidence, engineError: undefined });
        return info;
      },
      (error: unknown) => {
        if (!isLatest()) return this.startUpscaler();
        connection.upscalerInfo = undefined;
        if (getErrorCode(error) !== 'SERVICE_STOPPED')
          publish({ engineError: getErrorMessage(error) });
        throw error;
      },
    );
    return (connection.upscalerInfo = upscalerInfo);
  }

  #startProcess(): Connection {
    const { notices, getSource, publish } = this.#dependencies;
    const host: ImageServiceHost = {
      getSource,
      getHistoryDirectory,
      drawOverlayTile: (...args) => this.drawOverlayTile!(...args),
      emitJobEvent: (jobId, event) => this.#jobListeners.get(jobId)?.(event as never),
      showWarning: (message) => notices.showNotice(message, 'error'),
    };
    const connection: Connection = {
      process: new ServiceProcess('image-process.js', 'Crispen engine', host, () => {
        if (this.#isQuitting) return;
        this.#connection = undefined;
        publish({ device: undefined });
        if (connection.isRestarting || connection.process.uptimeMs > MIN_UPTIME_MS)
          this.#startInBackground();
      }),
    };
    // Every later call to this process can then rely on a selected upscaler.
    this.#selectUpscaler(connection).catch(() => undefined);
    return connection;
  }
}
