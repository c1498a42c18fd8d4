import { CHANNELS, type PortMessage } from '../../electron/shared/ipc/bridge.ts';

/** Calls listener with each tile port that is sent under connectionId. Returns a function that unsubscribes. */
export function subscribeToPorts(
  connectionId: number,
  listener: (port: MessagePort) => void,
): () => void {
  function handleMessage({ data, source, ports }: MessageEvent<PortMessage | null>): void {
    if (source === window && data?.channel === CHANNELS.port && data.connectionId === connectionId)
      listener(ports[0]);
  }
  addEventListener('message', handleMessage);
  return () => removeEventListener('message', handleMessage);
}
