import type { WebContents } from 'electron';
import type { Rect } from '../../shared/geometry.ts';
import {
  MAGNIFIER_CONNECTION_ID,
  type FrameSourceRequest,
  type MagnifierService,
  type MagnifierServiceHost,
} from '../../shared/ipc/magnifier-service.ts';
import { ServiceProcess } from './service-process.ts';

/** The magnifier's utility process. It keeps running, so that the next magnifier opens sooner. */
export class MagnifierServiceClient {
  readonly #host: MagnifierServiceHost;
  #process?: ServiceProcess<MagnifierService>;

  constructor(host: MagnifierServiceHost) {
    this.#host = host;
  }

  startProcess(): ServiceProcess<MagnifierService> {
    return (this.#process ??= new ServiceProcess(
      'magnifier-process.js',
      'Crispen magnifier',
      this.#host,
      () => (this.#process = undefined),
    ));
  }

  /** Settles when the service stops supplying renderer. */
  serveTiles(
    renderer: WebContents,
    request: FrameSourceRequest,
    refinesAtRest: boolean,
  ): Promise<void> {
    const serviceProcess = this.startProcess();
    serviceProcess.connectRenderer(renderer, MAGNIFIER_CONNECTION_ID);
    return serviceProcess.service.serveTiles(request, refinesAtRest);
  }

  async findCaret(area: Rect): Promise<Rect | undefined> {
    return this.#process?.service.findCaret(area);
  }

  stopServing(): void {
    this.#process?.service.stopServing().catch(() => undefined);
  }
}
