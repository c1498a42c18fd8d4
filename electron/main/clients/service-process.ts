import {
  MessageChannelMain,
  utilityProcess,
  type UtilityProcess,
  type WebContents,
} from 'electron';
import { getPackagePath } from '../../platform/package-root.ts';
import { createRpc, type Rpc } from '../../platform/rpc.ts';
import { CodedError } from '../../shared/errors.ts';
import { CHANNELS, type PortMessage } from '../../shared/ipc/bridge.ts';

/** One run of a utility process. Calls that are in progress when it exits reject with SERVICE_STOPPED. */
export class ServiceProcess<Service extends object> {
  readonly service: Rpc<Service>;
  readonly #child: UtilityProcess;
  readonly #startTimeMs = performance.now();

  constructor(scriptName: string, serviceName: string, hostFunctions: object, onExit: () => void) {
    const child = (this.#child = utilityProcess.fork(getPackagePath('dist', scriptName), [], {
      serviceName,
    }));
    this.service = createRpc(
      hostFunctions,
      (message) => child.postMessage(message),
      (receive) => child.on('message', receive),
    );
    child.once('exit', (exitCode) => {
      onExit();
      this.service.$close(
        new CodedError(
          'SERVICE_STOPPED',
          `${serviceName} stopped unexpectedly (exit code ${exitCode})`,
        ),
      );
    });
  }

  get uptimeMs(): number {
    return performance.now() - this.#startTimeMs;
  }

  /** Gives the service and renderer the two ends of a tile port. The service's next call takes it. */
  connectRenderer(renderer: WebContents, connectionId: number): void {
    const { port1, port2 } = new MessageChannelMain();
    this.#child.postMessage(null, [port1]);
    renderer.postMessage(
      CHANNELS.port,
      { channel: CHANNELS.port, connectionId } satisfies PortMessage,
      [port2],
    );
  }

  killProcess(): void {
    this.#child.kill();
  }
}
