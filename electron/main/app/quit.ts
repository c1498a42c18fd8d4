/** Quitting at the user's request. A logout is never delayed by a confirmation. */
import { setTimeout } from 'node:timers/promises';
import { app, dialog, powerMonitor } from 'electron';
import type { AppState } from '../../shared/ipc/app-state.ts';
import type { AppContext } from './context.ts';

/** Longer than switching from one magnifier to another, or showing why one has closed. */
const MAGNIFIER_SWITCH_MS = 500;

/** Whether the app may quit without asking. */
let isQuitConfirmed = false;

const HISTORY_OFFER = 'The history can keep these captures, and later ones, on this computer.';

function describeUnfinishedWork({ batch, job }: AppState): string | undefined {
  if (batch?.phase === 'running' || batch?.phase === 'paused') {
    const { converted, current, skipped } = batch.counts;
    return `The batch has finished ${converted + current} of ${batch.rowCount - skipped} files. Those are kept, and converting the directory again does only the rest.`;
  }
  return job && `${job.label} hasn't finished. Nothing of it will be kept.`;
}

function describeUnsavedDocuments(count: number): string | undefined {
  const subject = count === 1 ? 'One image has' : `${count} images have`;
  return count > 0 ? `${subject} not been saved or copied, and will be lost.` : undefined;
}

/** Asks first if quitting would lose work. */
export async function requestQuit(context: AppContext): Promise<void> {
  const { state, settings, documents, history, mainWindow } = context;
  await history.flushWrites();
  const unfinishedWork = describeUnfinishedWork(state.current);
  const offersHistory = !settings.current.keepHistory && documents.hasUnsavedCapture;
  const detail = [
    unfinishedWork,
    describeUnsavedDocuments(documents.unsavedCount),
    offersHistory && HISTORY_OFFER,
  ]
    .filter(Boolean)
    .join(' ');
  if (detail) {
    mainWindow.showWindow();
    const { response } = await dialog.showMessageBox(mainWindow.window, {
      type: 'question',
      title: 'Quit Crispen?',
      message: unfinishedWork ? 'Crispen is still working.' : 'There are unsaved images.',
      detail,
      buttons: ['Quit', 'Keep working', ...(offersHistory ? ['Turn on history and quit'] : [])],
      defaultId: 1,
      cancelId: 1,
      noLink: true,
    });
    if (response === 1) return;
    if (response === 2) {
      history.turnOn();
      await history.flushWrites();
      // A write may have failed, and the history keeps no pasted image or edited file.
      if (documents.unsavedCount > 0) return requestQuit(context);
    }
  }
  isQuitConfirmed = true;
  app.quit();
}

/** The macOS Dock and app switcher bypass the menu's Quit. Other before-quit listeners see defaultPrevented. */
export function confirmQuitFromDock(context: AppContext): void {
  powerMonitor.on('shutdown', () => (isQuitConfirmed = true));
  app.prependListener('before-quit', (event: Electron.Event) => {
    if (isQuitConfirmed || context.mainWindow.window.isDestroyed()) return;
    event.preventDefault();
    void context.notices.runAndReportError(() => requestQuit(context));
  });
}

/** An app that was started only to magnify quits with its magnifier, unless its window was shown. */
export function quitAfterMagnifying(context: AppContext): void {
  const { state, mainWindow, clipboard } = context;
  let wasShown = false;
  mainWindow.window.once('show', () => (wasShown = true));
  state.subscribeToState((change) => {
    if (!('magnifierMode' in change)) return;
    void setTimeout(MAGNIFIER_SWITCH_MS)
      .then(() => clipboard.waitForRelease())
      .then(() => (wasShown || state.current.magnifierMode ? undefined : requestQuit(context)));
  });
}
