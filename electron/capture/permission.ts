/** The operating system's permission to capture the screen. */
import { IS_MAC } from '../platform/os.ts';
import { CodedError } from '../shared/errors.ts';
import { loadMacFramework } from './native-libraries.ts';

/** Without permission, macOS captures only the wallpaper and reports no error. */
export function assertCapturePermitted(): void {
  if (!IS_MAC) return;
  // This prompts the first time, and adds the program to the list in System Settings.
  if (loadMacFramework('CoreGraphics').func('bool CGRequestScreenCaptureAccess()')()) return;
  throw new CodedError(
    'CAPTURE_DENIED',
    'macOS has not allowed screen recording. Turn it on for this program in System Settings › Privacy & Security › Screen & System Audio Recording, then start the program again.',
  );
}
