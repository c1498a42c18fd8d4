/** What the preload script exposes to a renderer, and the channels beneath it. */
import type { ErrorInfo } from '../errors.ts';
import type { AppState } from './app-state.ts';
import type { CallArgs, CallName, CallResult } from './calls.ts';
import type { MenuCommand } from './document-state.ts';
import type { MagnifierState } from './magnifier-service.ts';

export const CHANNELS = {
  call: 'crispen:call',
  event: 'crispen:event',
  port: 'crispen:port',
} as const;

/** Only the preload script makes these calls, with the paths of files that were really dropped. */
export const PATH_CALLS = ['queuePaths', 'openPath'] as const;

/** The app's limit for one file, which it holds in memory. */
export const MAX_DOCUMENT_BYTES = 500e6;

export type Reply<Value> = { value: Value } | { error: ErrorInfo };

export type RendererEvent =
  { change: Partial<AppState> } | { command: MenuCommand } | { magnifierState: MagnifierState };

/** The window message that carries a tile port. */
export interface PortMessage {
  channel: typeof CHANNELS.port;
  connectionId: number;
}

/** A failed call rejects with an ErrorInfo. An Error would lose its code on the context bridge. */
export interface Bridge {
  /** Adds dropped files and directories to the batch queue. */
  queueFiles(files: File[]): Promise<void>;
  /** Opens a dropped file by its path. Resolves with false if it has none. */
  openFile(file: File): Promise<boolean>;
  callMain<Name extends Exclude<CallName, (typeof PATH_CALLS)[number]>>(
    name: Name,
    ...args: CallArgs<Name>
  ): Promise<CallResult<Name>>;
  /** Returns a function that unsubscribes. */
  subscribeToEvents(listener: (event: RendererEvent) => void): () => void;
}

export function createNotAllowedError(name: string): ErrorInfo {
  return { code: 'NOT_ALLOWED', message: `IPC call "${name}" is not allowed for this window` };
}
