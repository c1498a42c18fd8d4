/**
 * Serves one copy, and exits when another replaces it. Chromium blocks the main thread while it pastes,
 * so that thread couldn't answer it.
 */
import { parentPort, workerData } from 'node:worker_threads';
import { WaylandConnection } from './connection.ts';
import { findDataControl, setSelection, type SelectionContent } from './selection.ts';

export interface ClipboardRequest extends SelectionContent {
  /** Without this, nothing is copied on a compositor that requires the keyboard focus. */
  mayTakeFocus: boolean;
}

const request = workerData as ClipboardRequest;
const connection = await WaylandConnection.open();
const canCopy = request.mayTakeFocus || findDataControl(connection) !== undefined;
if (canCopy) await setSelection(connection, request);
else connection[Symbol.dispose]();
parentPort!.postMessage(canCopy);
