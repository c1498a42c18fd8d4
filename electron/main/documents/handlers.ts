/** Handles the calls that open, edit and export documents. */
import type { DocumentHandlers } from '../../shared/ipc/calls.ts';
import type { AppContext } from '../app/context.ts';
import { copyDocumentText } from './copy-text.ts';
import { DragOut } from './drag-out.ts';
import { copyDocument, saveDocument } from './export.ts';
import { chooseFiles, cropDocument, openBytes, openFiles, openSample } from './open.ts';
import { createOverlayDrawer } from './overlay-drawer.ts';
import { runAndUpdatePreview } from './previews.ts';
import { connectViewer } from './viewer-connection.ts';

export function createDocumentHandlers(context: AppContext): DocumentHandlers {
  const { documents, jobs, mainWindow, imageService, notices, state } = context;
  imageService.drawOverlayTile = createOverlayDrawer(mainWindow.window.webContents);
  const dragOut = new DragOut(context);
  return {
    chooseFiles: () => chooseFiles(context),
    openSample: () => openSample(context),
    triggerPaste: () => mainWindow.window.webContents.paste(),
    openPath: (path) => openFiles(context, [path]),
    openBytes: (bytes, name) => openBytes(context, bytes, name),
    selectDocument: (id) => documents.selectDocument(id),
    removeDocument(id) {
      const document = documents.findDocument(id);
      documents.removeDocument(id);
      if (document) notices.showNotice(`Removed ${document.name}. Undo restores it.`);
    },
    editDocument: (id, edits) =>
      runAndUpdatePreview(context, id, () => documents.editDocument(id, edits)),
    undoChange: () =>
      runAndUpdatePreview(context, state.current.selectedId, () => documents.undoChange()),
    redoChange: () =>
      runAndUpdatePreview(context, state.current.selectedId, () => documents.redoChange()),
    cropDocument: (id, rect) => cropDocument(context, id, rect),
    setCropBox: (id, rect) => documents.setCropBox(id, rect),
    setShownFrame(id, frameIndex) {
      const document = documents.findDocument(id);
      if (document) document.frameIndex = frameIndex;
    },
    connectViewer: (...args) => connectViewer(context, ...args),

    copyDocument: async () => void (await copyDocument(context)),
    copyText: async () => void (await copyDocumentText(context)),
    saveDocument: () => saveDocument(context),
    prepareDrag: () => dragOut.prepareDrag(),
    startDrag: () => dragOut.startDrag(),
    cancelJob: () => jobs.cancelJob(),
  };
}
