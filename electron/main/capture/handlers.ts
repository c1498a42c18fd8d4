/** Handles the main window's calls that start a capture. */
import type { CaptureHandlers } from '../../shared/ipc/calls.ts';
import type { AppContext } from '../app/context.ts';
import { chooseCaptureDirectory } from './auto-save.ts';
import { openPermissionSettings, type CaptureCommands } from './capture-commands.ts';

export function createCaptureHandlers(
  context: AppContext,
  captures: CaptureCommands,
): CaptureHandlers {
  return {
    startCapture: (action) => captures.startCapture(action),
    captureSource: (kind, id) => captures.captureSource(kind, id),
    closePicker: () => captures.closePicker(),
    openPermissionSettings,
    chooseCaptureDirectory: () => chooseCaptureDirectory(context),
  };
}
