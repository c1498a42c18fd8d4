/** The open documents and their undo history. Their sources are never read here. */
import type { Format } from '../../shared/formats.ts';
import { getSize, translateRect, type Rect } from '../../shared/geometry.ts';
import type {
  DocumentPreview,
  DocumentSource,
  ImageDocument,
} from '../../shared/ipc/document-service.ts';
import type { DocumentState } from '../../shared/ipc/document-state.ts';
import type { Edits } from '../../shared/ipc/edits-schema.ts';
import { UndoHistory } from '../../shared/undo-history.ts';
import type { Publish } from '../app/state.ts';
import { listExcessDocuments } from './eviction.ts';

export interface OpenDocument extends ImageDocument, DocumentPreview {
  name: string;
  source: DocumentSource;
  /** The default format for exports. */
  format: Format;
  /** The file that the source was read from. */
  path?: string;
  /** For a batch's output, the file that it was upscaled from. */
  baselinePath?: string;
  /** The document that this one is a crop of, as it was then. */
  parent?: { id: number; edits: Edits };
}

interface StoredDocument extends OpenDocument {
  /** The edits with which it exists elsewhere: as its file, or as a copy, a save or a drag. */
  savedEdits?: Edits;
  /** A removed document is kept while the limits allow, so that undo can restore it. */
  isRemoved?: boolean;
  /** Set for a crop that is removed because it was undone. */
  isUndone?: boolean;
}

type Change = { id: number } & (
  { kind: 'crop' | 'removal' } | { kind: 'edit'; before: Edits; after: Edits }
);

/** Returns document cropped to rect, which is relative to its current crop. Its preview is not updated. */
export function appendCrop(document: OpenDocument, rect: Rect): OpenDocument {
  const { edits } = document;
  return {
    ...document,
    ...getSize(rect),
    name: document.name.replace(/( cropped)?$/, ' cropped'),
    edits: { ...edits, crop: translateRect(rect, edits.crop ?? { x: 0, y: 0 }) },
  };
}

/** Leaves out the source, which the service requests only if it doesn't have it decoded. */
export const toImageDocument = ({ sourceId, edits, frameIndex }: ImageDocument): ImageDocument => ({
  sourceId,
  edits,
  frameIndex,
});

export class DocumentStore {
  /** Oldest first. */
  readonly #documents = new Map<number, StoredDocument>();
  readonly #history = new UndoHistory<Change>();
  readonly #publish: Publish<keyof DocumentState>;
  readonly #onSourceReleased: (sourceId: number) => void;
  /** The edits that the history of captures has, by document id. */
  #storedEdits = new Map<number, Edits>();
  #selectedId?: number;
  #cropBox: DocumentState['cropBox'];
  #lastId = 0;
  #lastSourceId = 0;
  #revision = 0;

  /** The changes to the selected document apply, and so does one that restores a document. */
  readonly #isUndoable = ({ id, kind }: Change): boolean =>
    id === this.#selectedId || kind === 'removal';
  readonly #isRedoable = ({ id, kind }: Change): boolean =>
    id === this.#selectedId || kind === 'crop';

  constructor(publish: Publish<keyof DocumentState>, onSourceReleased: (sourceId: number) => void) {
    this.#publish = publish;
    this.#onSourceReleased = onSourceReleased;
  }

  get unsavedCount(): number {
    return [...this.#documents.keys()].filter((id) => this.#isUnsaved(id)).length;
  }

  get hasUnsavedCapture(): boolean {
    return this.listCaptureDocuments().some(({ id }) => this.#isUnsaved(id));
  }

  /** Lists the captures and their crops, oldest first, with those that are removed. */
  listCaptureDocuments(): (StoredDocument & { id: number })[] {
    return [...this.#documents]
      .filter(([, { source }]) => source.kind === 'capture')
      .map(([id, document]) => ({ ...document, id }));
  }

  setStoredEdits(editsById: Map<number, Edits>): void {
    this.#storedEdits = editsById;
  }

  createSourceId(): number {
    return ++this.#lastSourceId;
  }

  /** Returns undefined for a document that was removed while a renderer's call was in transit. */
  findDocument(id: number): OpenDocument | undefined {
    const document = this.#documents.get(id);
    return document?.isRemoved ? undefined : document;
  }

  getSource(sourceId: number): DocumentSource {
    const document = this.#documents.values().find((candidate) => candidate.sourceId === sourceId);
    if (!document) throw new Error('the image has been closed');
    return document.source;
  }

  /** Returns a document, by default the selected one, as the viewer shows it: with any crop box applied. */
  getVisibleDocument(id = this.#selectedId ?? 0): OpenDocument & { id: number } {
    const document = this.findDocument(id);
    if (!document) throw new Error('there is no image: capture or open one first');
    return {
      ...(this.#cropBox?.documentId === id ? appendCrop(document, this.#cropBox.rect) : document),
      id,
    };
  }

  listSourcePaths(): string[] {
    return this.#listOpenEntries().flatMap(([, { path, baselinePath }]) =>
      [path, baselinePath].filter((item) => item !== undefined),
    );
  }

  /** Also selects it. Returns its id. */
  addDocument(document: OpenDocument): number {
    const id = (this.#selectedId = ++this.#lastId);
    const { path, parent, edits } = document;
    const savedEdits = path && !parent ? edits : undefined;
    this.#documents.set(id, { ...document, savedEdits, isRemoved: false });
    if (parent) this.#history.recordEntry({ kind: 'crop', id });
    for (const [otherId] of listExcessDocuments(this.#documents))
      if (!this.#isUnsaved(otherId)) this.#deleteDocument(otherId);
    this.#publishDocuments();
    return id;
  }

  selectDocument(id: number): void {
    if (!this.findDocument(id)) return;
    this.#selectedId = id;
    this.#publishSelection();
  }

  /** Undo restores it. */
  removeDocument(id: number): void {
    if (!this.findDocument(id)) return;
    this.#history.recordEntry({ kind: 'removal', id });
    this.#setRemoved(id, true);
    this.#publishDocuments();
  }

  /** Unlike removeDocument, this can't be undone. */
  closeDocument(id: number): void {
    if (this.findDocument(id)) this.#setRemoved(id, true);
    this.#deleteDocument(id);
    this.#publishDocuments();
  }

  /** The crop stays as it is. Returns the first revision that has the change. */
  editDocument(id: number, { shapes, padding }: Edits): number {
    const document = this.findDocument(id);
    if (document) {
      const [before, after] = [document.edits, { crop: document.edits.crop, shapes, padding }];
      this.#history.recordEntry({ kind: 'edit', id, before, after });
      document.edits = after;
    }
    this.#publishSelection();
    return this.#revision;
  }

  setPreview(id: number, preview: DocumentPreview): void {
    Object.assign(this.#documents.get(id) ?? {}, preview);
    this.#publishDocuments();
  }

  undoChange(): void {
    this.#applyChange(this.#history.takeUndoEntry(this.#isUndoable), true);
  }

  redoChange(): void {
    this.#applyChange(this.#history.takeRedoEntry(this.#isRedoable), false);
  }

  setCropBox(documentId: number, rect?: Rect): void {
    if (!rect && this.#cropBox?.documentId !== documentId) return;
    this.#publish({ cropBox: (this.#cropBox = rect && { documentId, rect }) });
  }

  /** An exported crop also counts for the documents that it was cut from, unless those were edited since. */
  markExported(id: number, edits: Edits): void {
    const document = this.#documents.get(id);
    if (!document) return;
    document.savedEdits = edits;
    const { parent } = document;
    if (parent && this.#documents.get(parent.id)?.edits === parent.edits)
      this.markExported(parent.id, parent.edits);
  }

  #isUnsaved(id: number): boolean {
    const { edits, savedEdits, isRemoved } = this.#documents.get(id)!;
    return edits !== savedEdits && edits !== this.#storedEdits.get(id) && !isRemoved;
  }

  #applyChange(change: Change | undefined, isUndo: boolean): void {
    if (!change) return;
    const document = this.#documents.get(change.id)!;
    if (change.kind === 'edit') document.edits = isUndo ? change.before : change.after;
    else this.#setRemoved(change.id, isUndo === (change.kind === 'crop'));
    if (change.kind === 'crop') document.isUndone = isUndo;
    if (change.kind === 'crop' && isUndo) this.selectDocument(document.parent!.id);
    this.#publishDocuments();
  }

  /** A restored document is selected. After a selected one, the next older is, or else the next newer. */
  #setRemoved(id: number, isRemoved: boolean): void {
    this.#documents.get(id)!.isRemoved = isRemoved;
    const ids = this.#listOpenEntries().map(([other]) => other);
    if (!isRemoved) this.#selectedId = id;
    else if (this.#selectedId === id)
      this.#selectedId = ids.findLast((other) => other < id) ?? ids.find((other) => other > id);
  }

  #listOpenEntries(): [number, StoredDocument][] {
    return [...this.#documents].filter(([, { isRemoved }]) => !isRemoved);
  }

  #deleteDocument(id: number): void {
    const sourceId = this.#documents.get(id)?.sourceId;
    this.#documents.delete(id);
    this.#history.removeEntries((change) => change.id === id);
    if (
      sourceId !== undefined &&
      !this.#documents.values().some((other) => other.sourceId === sourceId)
    ) {
      this.#onSourceReleased(sourceId);
    }
  }

  #publishDocuments(): void {
    const documents = this.#listOpenEntries()
      .reverse()
      .map(([id, { name, width, height, thumbnail, compressedByteCount, sequence, isOutput }]) => ({
        id,
        name,
        width,
        height,
        thumbnail,
        compressedByteCount,
        sequence,
        isOutput,
      }));
    this.#publishSelection({ documents });
  }

  #publishSelection(otherFields: Partial<DocumentState> = {}): void {
    this.#publish({
      ...otherFields,
      selectedId: this.#selectedId,
      selectedEdits: this.#documents.get(this.#selectedId ?? 0)?.edits,
      editRevision: ++this.#revision,
      canUndo: this.#history.canUndo(this.#isUndoable),
      canRedo: this.#history.canRedo(this.#isRedoable),
    });
  }
}
