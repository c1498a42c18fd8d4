/** Relates the open documents to their history entries. */
import { randomUUID } from 'node:crypto';
import type { DocumentSource } from '../../shared/ipc/document-service.ts';
import type { HistoryEntry, HistoryImage } from '../../shared/ipc/history-service.ts';
import type { DocumentStore } from '../documents/document-store.ts';

export interface CaptureImage extends HistoryImage {
  /** Undefined for an image that has been read from the history, but not yet opened. */
  documentId?: number;
}

/** It keeps the images of closed documents, and keeps its source until its last write has ended. */
export interface OpenCapture extends HistoryEntry {
  sourceId: number;
  source: DocumentSource;
  /** Replaced on each change. */
  images: CaptureImage[];
  /** The images of the last write that was started. */
  attemptedImages?: CaptureImage[];
  /** The images that the entry's file has. */
  storedImages?: CaptureImage[];
  writeState?: 'pending' | 'failed';
  /** Its documents are about to be added. */
  isOpening?: boolean;
  /** The user has deleted its entry, so a later edit must not store it again. */
  isDeleted?: boolean;
}

export class OpenCaptures {
  /** By source id. */
  readonly #captures = new Map<number, OpenCapture>();
  readonly #documents: DocumentStore;
  #lastCreatedAtMs = 0;

  constructor(documents: DocumentStore) {
    this.#documents = documents;
  }

  listCaptures(): OpenCapture[] {
    return [...this.#captures.values()];
  }

  findCapture(entryId: string): OpenCapture | undefined {
    return this.#captures.values().find(({ id }) => id === entryId);
  }

  addCapture(capture: OpenCapture): void {
    this.#captures.set(capture.sourceId, capture);
  }

  removeCaptures(): void {
    this.#captures.clear();
  }

  /** Copies the documents' edits to their captures. */
  updateCaptures(): void {
    const documentsBySource = Map.groupBy(
      this.#documents.listCaptureDocuments(),
      ({ sourceId }) => sourceId,
    );
    for (const { sourceId, writeState, isOpening } of this.#captures.values())
      if (!documentsBySource.has(sourceId) && writeState !== 'pending' && !isOpening)
        this.#captures.delete(sourceId);

    for (const [sourceId, documents] of documentsBySource) {
      if (!this.#captures.has(sourceId)) {
        if (documents.every(({ isRemoved }) => isRemoved)) continue;
        const createdAtMs = (this.#lastCreatedAtMs = Math.max(
          Date.now(),
          this.#lastCreatedAtMs + 1,
        ));
        const [{ source }] = documents;
        this.addCapture({ id: randomUUID(), createdAtMs, sourceId, source, images: [] });
      }
      const capture = this.#captures.get(sourceId)!;
      for (const { id: documentId, name, edits, isUndone } of documents) {
        const { images } = capture;
        const index = images.findIndex((image) => image.documentId === documentId);
        const image = { documentId, name, edits };
        if (isUndone) capture.images = index < 0 ? images : images.toSpliced(index, 1);
        else if (index < 0) capture.images = [...images, image];
        else if (images[index].edits !== edits) capture.images = images.with(index, image);
      }
    }
  }

  /** Tells the document store which documents need no saving. */
  markStoredDocuments(): void {
    const images = this.listCaptures().flatMap(({ storedImages }) => storedImages ?? []);
    this.#documents.setStoredEdits(
      new Map(images.map(({ documentId, edits }) => [documentId ?? 0, edits])),
    );
  }
}
