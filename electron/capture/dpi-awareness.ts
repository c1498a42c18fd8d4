import { loadKoffi } from './native-libraries.ts';

const PER_MONITOR_AWARE_V2 = -4;

/** Windows gives scaled coordinates and pixels to a process that doesn't declare this. Electron does, but Node doesn't. */
export function enableDpiAwareness(): void {
  if (process.platform !== 'win32') return;
  const user32 = loadKoffi().load('user32.dll');
  user32.func('int __stdcall SetProcessDpiAwarenessContext(intptr_t)')(PER_MONITOR_AWARE_V2);
}
