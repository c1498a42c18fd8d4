/** Handles the calls of the History dialog and of its Settings page. */
import { dialog } from 'electron';
import { rethrowWithContext } from '../../platform/errors.ts';
import { formatCaptureCount } from '../../shared/history.ts';
import type { HistoryHandlers } from '../../shared/ipc/calls.ts';
import { formatByteCount } from '../../shared/units.ts';
import type { AppContext } from '../app/context.ts';

export function createHistoryHandlers(context: AppContext): HistoryHandlers {
  const { history, imageService, mainWindow, batch, notices } = context;

  async function confirmDeletion(title: string, action: string, detail: string): Promise<boolean> {
    const { response } = await dialog.showMessageBox(mainWindow.window, {
      type: 'warning',
      title,
      message: title,
      detail: `${detail} This can't be undone. Images that are open stay open.`,
      buttons: [action, 'Cancel'],
      defaultId: 1,
      cancelId: 1,
      noLink: true,
    });
    return response === 0;
  }

  /** Doesn't ask if the history is empty. */
  async function confirmClearing(title: string, action: string): Promise<boolean> {
    const { entries, unreadableCount } = await history.loadStatus();
    const count = entries.length + unreadableCount;
    const unreadable =
      unreadableCount > 0 ? `, including ${unreadableCount} that this version can't read` : '';
    const detail = `${formatCaptureCount(count)} will be deleted${unreadable}.`;
    return count === 0 || confirmDeletion(title, action, detail);
  }

  return {
    setHistoryVisible: (isVisible) => history.setVisible(isVisible),
    loadHistory: async () => void (await history.loadStatus()),
    searchHistory: (query) => imageService.callService((service) => service.searchHistory(query)),
    readHistoryThumbnail: (id) =>
      imageService
        .callService((service) => service.readHistoryThumbnail(id))
        .catch(() => undefined),
    async openHistoryEntry(id) {
      await history.openEntry(id).catch(rethrowWithContext("can't open the capture"));
      notices.dismissNotice();
      batch.setVisible(false);
      history.setVisible(false);
    },
    deleteHistoryEntry: (id) => history.deleteEntry(id),
    async clearHistory() {
      if (await confirmClearing('Clear the history?', 'Clear')) await history.clearEntries();
    },
    async setHistoryEnabled(isOn) {
      if (isOn) history.turnOn();
      else if (await confirmClearing('Turn off the history?', 'Delete and turn off'))
        await history.turnOff();
    },
    async setHistoryLimit(megabytes) {
      const excessByteCount = (await history.loadStatus()).byteCount - megabytes * 1e6;
      const describeExcess = (): string =>
        `At least ${formatByteCount(excessByteCount)} of the oldest captures will be deleted.`;
      if (
        excessByteCount <= 0 ||
        (await confirmDeletion('Lower the size limit?', 'Delete', describeExcess()))
      )
        await history.setLimit(megabytes);
    },
  };
}
