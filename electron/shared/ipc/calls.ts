/** Every call from a renderer to the main process. Both ends derive their types from here. */
import * as z from 'zod/mini';
import { MAGNIFIER_MODES } from '../magnifier.ts';
import type { AppState } from './app-state.ts';
import { BATCH_CALLS } from './calls/batch.ts';
import { CAPTURE_CALLS, PIN_CALLS, REGION_CALLS } from './calls/capture.ts';
import { defineCall, type Call } from './calls/define-call.ts';
import { DOCUMENT_CALLS } from './calls/documents.ts';
import { HISTORY_CALLS } from './calls/history.ts';
import { MAGNIFIER_CALLS } from './calls/magnifier.ts';
import { settingsChangeSchema } from './settings-schema.ts';

const MAIN_CALLS = {
  ...BATCH_CALLS,
  ...CAPTURE_CALLS,
  ...DOCUMENT_CALLS,
  ...HISTORY_CALLS,
  getState: defineCall().withResult<AppState>(),
  dismissNotice: defineCall(),
  dismissPermissionError: defineCall(),
  changeSettings: defineCall(settingsChangeSchema),
  /** Takes x and y in the renderer's logical pixels. */
  showMenu: defineCall(z.int32(), z.int32()),
  importModel: defineCall(z.enum(['directory', 'dictionary'])),
  /** Asks for a directory of screenshots, and for the path of their dictionary. */
  learnDictionary: defineCall(),
  /** The old shortcuts must not act while a new one is being recorded. */
  suspendShortcuts: defineCall(z.boolean()),
  /** The operating system stores this setting, since the user can also change it there. */
  getLaunchAtLogin: defineCall().withResult<boolean>(),
  setLaunchAtLogin: defineCall(z.boolean()),
  toggleMagnifier: defineCall(z.enum(MAGNIFIER_MODES)),
};

export const CALLS = { ...MAIN_CALLS, ...REGION_CALLS, ...PIN_CALLS, ...MAGNIFIER_CALLS };

export type CallName = keyof typeof CALLS;
export type CallArgs<Name extends CallName> = z.infer<(typeof CALLS)[Name]['schema']>;
export type CallResult<Name extends CallName> =
  (typeof CALLS)[Name] extends Call<CallArgs<Name>, infer Result> ? Result : never;

export type Handlers<Names extends CallName = CallName> = {
  [Name in Names]: (...args: CallArgs<Name>) => CallResult<Name> | Promise<CallResult<Name>>;
};
export type BatchHandlers = Handlers<keyof typeof BATCH_CALLS>;
export type CaptureHandlers = Handlers<keyof typeof CAPTURE_CALLS>;
export type DocumentHandlers = Handlers<keyof typeof DOCUMENT_CALLS>;
export type HistoryHandlers = Handlers<keyof typeof HISTORY_CALLS>;
export type MainHandlers = Handlers<keyof typeof MAIN_CALLS>;
export type RegionHandlers = Handlers<keyof typeof REGION_CALLS>;
export type MagnifierHandlers = Handlers<keyof typeof MAGNIFIER_CALLS>;
