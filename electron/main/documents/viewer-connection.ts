import { getErrorCode } from '../../shared/errors.ts';
import type { AppContext } from '../app/context.ts';
import { MIN_UPTIME_MS } from '../clients/image-service-client.ts';
import { toImageDocument } from './document-store.ts';

/** Gives renderer a tile port for a document, and a new one whenever the service restarts. */
export async function connectViewer(
  { documents, imageService, mainWindow }: AppContext,
  connectionId: number,
  documentId: number,
  showsConfidence: boolean,
  renderer = mainWindow.window.webContents,
): Promise<void> {
  for (let document; (document = documents.findDocument(documentId));) {
    const imageDocument = toImageDocument(document);
    // A pin keeps the frame that it was opened with.
    const hasPlayer =
      (document.sequence || document.isOutput) && renderer === mainWindow.window.webContents;
    const startTimeMs = performance.now();
    try {
      // A model that failed to load earlier may load now. serveTiles reports it if it doesn't.
      imageService.startUpscaler().catch(() => undefined);
      return await imageService.callService((service, serviceProcess) => {
        serviceProcess.connectRenderer(renderer, connectionId);
        return service[hasPlayer ? 'serveFrames' : 'serveTiles'](imageDocument, showsConfidence);
      });
    } catch (error) {
      const canRetry =
        getErrorCode(error) === 'SERVICE_STOPPED' &&
        performance.now() - startTimeMs > MIN_UPTIME_MS;
      if (!canRetry && documents.findDocument(documentId)) throw error;
    }
  }
}
