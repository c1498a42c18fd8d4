import type { BrowserWindow } from 'electron';
import { CHANNELS, type RendererEvent } from '../../shared/ipc/bridge.ts';
import type { Handlers } from '../../shared/ipc/calls.ts';
import type { StateReader } from '../app/state.ts';

/** Sends every change of state to window until it closes. Returns the handler for its first copy. */
export function shareState(state: StateReader, window: BrowserWindow): Handlers<'getState'> {
  const unsubscribe = state.subscribeToState((change) => {
    if (!window.isDestroyed())
      window.webContents.send(CHANNELS.event, { change } satisfies RendererEvent);
  });
  window.once('closed', unsubscribe);
  return { getState: () => state.current };
}
