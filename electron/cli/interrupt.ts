import { loadKoffi } from '../capture/native-libraries.ts';
import { removeActiveTemporaryFiles } from '../platform/atomic-write.ts';
import { EXIT_CODES } from './terminal.ts';

/** How long a job may take to stop by itself. A codec's native call can't be cancelled. */
const GRACE_PERIOD_MS = 700;

/** Windows' handle for the calling process. */
const CURRENT_PROCESS = -1;

/** process.exit would wait for the process's threads. No listener for signalName may be left. */
function terminateProcess(signalName: NodeJS.Signals): void {
  if (process.platform !== 'win32') return void process.kill(process.pid, signalName);
  // There, process.kill would give the exit code 1. Windows never sends SIGTERM.
  const kernel32 = loadKoffi().load('kernel32.dll');
  kernel32.func('int TerminateProcess(intptr_t, uint32_t)')(
    CURRENT_PROCESS,
    EXIT_CODES.interrupted,
  );
}

/** Returns a signal that SIGINT or SIGTERM aborts, with the signal's name as the reason. */
export function createInterruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM'] as const) {
    process.once(name, () => {
      controller.abort(name);
      setTimeout(() => {
        removeActiveTemporaryFiles();
        terminateProcess(name);
      }, GRACE_PERIOD_MS).unref();
    });
  }
  return controller.signal;
}
