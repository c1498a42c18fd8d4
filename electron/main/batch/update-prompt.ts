import { dialog } from 'electron';
import type { MainWindow } from '../windows/main-window.ts';

/** Asks whether to replace outputs whose inputs have changed. Aborting signal answers no. */
export async function confirmUpdate(
  mainWindow: MainWindow,
  outputCount: number,
  signal: AbortSignal,
): Promise<boolean> {
  mainWindow.showWindow();
  const { response } = await dialog.showMessageBox(mainWindow.window, {
    type: 'question',
    title: 'Update outputs?',
    message: `${outputCount} ${outputCount === 1 ? 'output was' : 'outputs were'} made from different content.`,
    detail:
      'The input images have changed since, so an output that is replaced cannot be made again.',
    buttons: ['Update', 'Keep'],
    defaultId: 1,
    cancelId: 1,
    noLink: true,
    signal,
  });
  return response === 0;
}
