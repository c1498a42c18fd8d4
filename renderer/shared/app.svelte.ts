/** The renderer's copy of the main process's state. */
import type { AppState } from '../../electron/shared/ipc/app-state.ts';
import type { DocumentInfo, MenuCommand } from '../../electron/shared/ipc/document-state.ts';
import { callMain, subscribeToEvents } from './bridge.ts';

export const app = $state({}) as AppState;

export async function connectState(): Promise<void> {
  subscribeToEvents((event) => {
    if ('change' in event) Object.assign(app, event.change);
  });
  Object.assign(app, await callMain('getState'));
}

export function getSelectedDocument(): DocumentInfo | undefined {
  return app.documents.find(({ id }) => id === app.selectedId);
}

/** Handles the application menu's commands for as long as the calling component exists. */
export function handleMenuCommands(handlers: Partial<Record<MenuCommand, () => void>>): void {
  $effect(() =>
    subscribeToEvents((event) => {
      if ('command' in event) handlers[event.command]?.();
    }),
  );
}
