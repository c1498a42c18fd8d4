/** Small windows that keep a document on top of other programs. */
import { screen, type BrowserWindow } from 'electron';
import { getPinBounds, MIN_PIN_SIZE } from '../../shared/pin-layout.ts';
import type { AppContext } from '../app/context.ts';
import { connectViewer } from '../documents/viewer-connection.ts';
import { createWindow, runWhenReadyToShow } from '../windows/create-window.ts';
import { MAC_PANEL_OPTIONS } from '../windows/overlays.ts';
import { shareState } from '../windows/share-state.ts';

export class Pins {
  readonly #context: AppContext;
  readonly #copyDocument: (documentId: number) => Promise<void>;
  /** By document id. */
  readonly #pins = new Map<number, { window: BrowserWindow; cascadeIndex: number }>();

  constructor(context: AppContext, copyDocument: (documentId: number) => Promise<void>) {
    this.#context = context;
    this.#copyDocument = copyDocument;
    context.state.subscribeToState(({ documents }) => {
      for (const [documentId, { window }] of this.#pins)
        if (documents?.every(({ id }) => id !== documentId)) window.destroy();
    });
  }

  /** The pin closes when its document is removed. */
  openPin(documentId: number): void {
    const { state, gateway, documents, batch, mainWindow } = this.#context;
    const document = state.current.documents.find(({ id }) => id === documentId);
    if (!document || this.#pins.has(documentId)) return this.#pins.get(documentId)?.window.show();
    let cascadeIndex = 0;
    while (this.#pins.values().some((pin) => pin.cascadeIndex === cascadeIndex)) cascadeIndex++;
    const display = screen.getDisplayNearestPoint(screen.getCursorScreenPoint());
    const window = createWindow(`pin/${documentId}`, {
      ...getPinBounds(document, display, cascadeIndex),
      minWidth: MIN_PIN_SIZE.width,
      minHeight: MIN_PIN_SIZE.height,
      ...MAC_PANEL_OPTIONS,
      resizable: true,
      frame: false,
      roundedCorners: false,
      alwaysOnTop: true,
      fullscreenable: false,
    });
    this.#pins.set(documentId, { window, cascadeIndex });
    window.removeMenu();
    window.once('closed', () => this.#pins.delete(documentId));
    window.webContents.once('render-process-gone', () => window.destroy());
    const actions = {
      copy: () => this.#copyDocument(documentId),
      open() {
        documents.selectDocument(documentId);
        batch.setVisible(false);
        mainWindow.showWindow();
      },
      close: () => window.destroy(),
    };
    gateway.registerHandlers(window.webContents, {
      ...shareState(state, window),
      connectViewer: (connectionId, _documentId, showsConfidence) =>
        connectViewer(this.#context, connectionId, documentId, showsConfidence, window.webContents),
      getPinEdits: () => documents.findDocument(documentId)?.edits,
      applyPinAction: (action) => actions[action](),
    });
    runWhenReadyToShow(window, () => window.show());
  }
}
