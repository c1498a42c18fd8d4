/** The renderer's calls to the main process. */
import { CodedError, type ErrorInfo } from '../../electron/shared/errors.ts';
import type { Bridge } from '../../electron/shared/ipc/bridge.ts';

const bridge = (window as unknown as { crispen: Bridge }).crispen;

function rethrowAsCodedError({ code, message }: ErrorInfo): never {
  throw new CodedError(code, message);
}

// The main process has shown a notice for a failed call, so a caller need not catch it. It shows
// none for a call that is not allowed, which is a programming error and stays in the console.
window.addEventListener('unhandledrejection', (event) => {
  if (event.reason instanceof CodedError && event.reason.code !== 'NOT_ALLOWED')
    event.preventDefault();
});

export const { subscribeToEvents } = bridge;
export const callMain: Bridge['callMain'] = (name, ...args) =>
  bridge.callMain(name, ...args).catch(rethrowAsCodedError);
export const queueFiles: Bridge['queueFiles'] = (files) =>
  bridge.queueFiles(files).catch(rethrowAsCodedError);
export const openFile: Bridge['openFile'] = (file) =>
  bridge.openFile(file).catch(rethrowAsCodedError);
