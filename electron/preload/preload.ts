import { contextBridge, ipcRenderer, webUtils } from 'electron';
import {
  CHANNELS,
  createNotAllowedError,
  PATH_CALLS,
  type Bridge,
  type RendererEvent,
  type Reply,
} from '../shared/ipc/bridge.ts';

declare const window: { postMessage(message: unknown, origin: string, ports: unknown[]): void };

// A port can't cross the context bridge, but it can be posted.
ipcRenderer.on(CHANNELS.port, ({ ports }, message) => window.postMessage(message, '*', ports));

function unwrapReply<Value>(reply: Reply<Value>): Value {
  // eslint-disable-next-line @typescript-eslint/only-throw-error -- See Bridge.
  if ('error' in reply) throw reply.error;
  return reply.value;
}

async function invokeCall<Value>(name: string, args: unknown[]): Promise<Value> {
  return unwrapReply((await ipcRenderer.invoke(CHANNELS.call, name, args)) as Reply<Value>);
}

contextBridge.exposeInMainWorld('crispen', {
  // A renderer can't name a path. It can only pass on files that the user dropped.
  callMain: async (name, ...args) =>
    PATH_CALLS.some((pathCall) => pathCall === (name as string))
      ? unwrapReply({ error: createNotAllowedError(name) })
      : invokeCall(name, args),
  queueFiles: (files) =>
    invokeCall('queuePaths', [files.map((file) => webUtils.getPathForFile(file)).filter(Boolean)]),
  async openFile(file) {
    const path = webUtils.getPathForFile(file);
    if (path) await invokeCall('openPath', [path]);
    return path !== '';
  },
  subscribeToEvents(listener) {
    const relayEvent = (_: unknown, event: RendererEvent): void => listener(event);
    ipcRenderer.on(CHANNELS.event, relayEvent);
    return () => void ipcRenderer.off(CHANNELS.event, relayEvent);
  },
} satisfies Bridge);
