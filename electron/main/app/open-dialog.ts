import { dirname } from 'node:path';
import { dialog, type OpenDialogOptions } from 'electron';
import type { AppContext } from './context.ts';

/**
 * Resolves with the chosen paths, of which there are none if the user cancels. Without
 * options.defaultPath, it starts where the last choice was made. Electron would start in Downloads.
 */
export async function choosePaths(
  { mainWindow, settings }: Pick<AppContext, 'mainWindow' | 'settings'>,
  options: OpenDialogOptions,
): Promise<string[]> {
  mainWindow.showWindow();
  const { filePaths } = await dialog.showOpenDialog(mainWindow.window, {
    ...options,
    // On macOS the dialog is a sheet, which has no title bar.
    message: options.title,
    defaultPath: options.defaultPath ?? settings.current.openDirectory,
  });
  if (filePaths.length > 0) settings.changeSettings({ openDirectory: dirname(filePaths[0]) });
  return filePaths;
}
