import type { DocumentPreview } from '../../shared/ipc/document-service.ts';
import type { ImageServiceClient } from '../clients/image-service-client.ts';
import type { DocumentStore } from '../documents/document-store.ts';
import type { OpenCapture, OpenCaptures } from './open-captures.ts';

interface Dependencies {
  documents: DocumentStore;
  imageService: ImageServiceClient;
}

async function readCapture(
  { documents, imageService }: Dependencies,
  id: string,
): Promise<OpenCapture> {
  const { raster, ...entry } = await imageService.callService((service) =>
    service.readHistoryEntry(id),
  );
  return {
    ...entry,
    sourceId: documents.createSourceId(),
    source: { kind: 'capture', raster },
    attemptedImages: entry.images,
    storedImages: entry.images,
  };
}

/** Opens those of an entry's images that aren't open, and selects its newest. */
export async function openEntry(
  dependencies: Dependencies,
  captures: OpenCaptures,
  id: string,
): Promise<void> {
  const { documents, imageService } = dependencies;
  // A capture that is still in memory keeps the pixels under its redactions.
  const capture = captures.findCapture(id) ?? (await readCapture(dependencies, id));
  const { sourceId, source } = capture;
  const previews = new Map<object, DocumentPreview>();
  captures.addCapture(capture);
  capture.isOpening = true;
  try {
    for (const image of capture.images) {
      if (documents.findDocument(image.documentId ?? 0)) continue;
      const preview = await imageService.callService((service) =>
        service.createPreview({ sourceId, edits: image.edits }),
      );
      previews.set(image, preview);
    }
  } finally {
    capture.isOpening = false;
  }
  for (const image of capture.images) {
    const { documentId: removedId, name, edits } = image;
    const preview = previews.get(image);
    if (!preview) continue;
    const document = { ...preview, name, edits, sourceId, source, format: 'png' } as const;
    image.documentId = documents.addDocument(document);
    // Undo would otherwise restore a second document for this image.
    if (removedId !== undefined) documents.closeDocument(removedId);
  }
  documents.selectDocument(capture.images.at(-1)!.documentId!);
  captures.markStoredDocuments();
}
