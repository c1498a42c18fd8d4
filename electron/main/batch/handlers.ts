/** Handles the batch view's calls. */
import { shell } from 'electron';
import pLimit from 'p-limit';
import { isVideoFormat } from '../../shared/formats.ts';
import type { BatchHandlers } from '../../shared/ipc/calls.ts';
import type { AppContext } from '../app/context.ts';
import { choosePaths } from '../app/open-dialog.ts';
import { openBatchOutput } from '../documents/open.ts';
import { hasOutput, toBatchRow, type QueueRow } from './rows.ts';

const THUMBNAIL_SIDE = 128;

export async function chooseBatchDirectories(context: AppContext): Promise<void> {
  const filePaths = await choosePaths(context, {
    title: 'Open folders to convert',
    properties: ['openDirectory', 'multiSelections'],
  });
  context.batch.queuePaths(filePaths);
}

export function createBatchHandlers(context: AppContext): BatchHandlers {
  const { batch, imageService, settings } = context;
  const runExclusively = pLimit(1);
  /** A fast scroll requests many thumbnails, of which only those of these rows are still needed. */
  let visibleRows: QueueRow[] = [];
  const findRow = (id: number): QueueRow | undefined => visibleRows.find((row) => row.id === id);

  /** Returns the row's output if it has one, and otherwise its input. */
  function getRowPath(id: number): string | undefined {
    const row = findRow(id);
    return row && hasOutput(row) ? row.job?.outputPath : row?.inputPath;
  }

  return {
    chooseBatchDirectories: () => chooseBatchDirectories(context),
    queuePaths: (paths) => batch.queuePaths(paths),
    applyBatchAction: (action) => batch.applyAction(action),
    setBatchVisible: (isVisible) => batch.setVisible(isVisible),
    setBatchOverwrite: (overwrite) => batch.changeChoices({ overwrite }),
    async setBatchDestination(destination) {
      if (destination !== 'directory') return batch.changeChoices({ destination });
      const filePaths = await choosePaths(context, {
        title: 'Choose a folder for the outputs',
        properties: ['openDirectory', 'createDirectory'],
      });
      for (const directory of filePaths) batch.changeChoices({ destination: { directory } });
    },
    getBatchRows(firstIndex, rowCount, onlyFailed) {
      const rows = onlyFailed ? batch.rows.filter(({ status }) => status === 'failed') : batch.rows;
      visibleRows = rows.slice(firstIndex, firstIndex + rowCount);
      return visibleRows.map(toBatchRow);
    },
    getBatchThumbnail: (id) =>
      runExclusively(async () => {
        const row = findRow(id);
        if (!row?.job || isVideoFormat(row.job.format)) return undefined;
        // The row itself reports a file that can't be read.
        return imageService
          .callService((service) => service.createFileThumbnail(row.inputPath, THUMBNAIL_SIDE))
          .catch(() => undefined);
      }),
    revealBatchRow(id) {
      const path = getRowPath(id);
      if (path) shell.showItemInFolder(path);
    },
    async openBatchRow(id) {
      const row = findRow(id);
      if (row?.job && hasOutput(row)) await openBatchOutput(context, row.job);
    },
    async chooseFfmpegPath() {
      const filePaths = await choosePaths(context, {
        title: 'Choose the ffmpeg program',
        defaultPath: settings.current.ffmpegPath,
        // Homebrew's link stays valid after an upgrade, and its target doesn't.
        properties: ['openFile', 'noResolveAliases'],
      });
      for (const ffmpegPath of filePaths) settings.changeSettings({ ffmpegPath });
    },
    clearFfmpegPath: () => settings.changeSettings({ ffmpegPath: undefined }),
  };
}
