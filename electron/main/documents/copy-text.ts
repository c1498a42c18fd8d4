/** Recognises the text of a document or a capture, and puts it on the clipboard. */
import type { DocumentSource, ImageDocument } from '../../shared/ipc/document-service.ts';
import type { AppContext } from '../app/context.ts';
import { toImageDocument } from './document-store.ts';

/** Resolves with the text, or with undefined if the user cancels. Without text, the clipboard is unchanged. */
export async function copySourceText(
  { jobs, settings, notices, imageService, clipboard }: AppContext,
  input: DocumentSource | ImageDocument,
): Promise<string | undefined> {
  const { ocrLanguage } = settings.current;
  const recognised = await jobs.runJob('Reading the text', (service, jobId) => {
    imageService.startUpscaler().catch(() => undefined);
    return service.recogniseText(jobId, input, ocrLanguage);
  });
  if (!recognised) return undefined;
  const { text } = recognised.value;
  const lineCount = text.split('\n').filter(Boolean).length;
  if (text) await clipboard.writeText(text);
  notices.showNotice(
    text
      ? `Copied ${lineCount} ${lineCount === 1 ? 'line' : 'lines'} of text`
      : 'No text was found',
  );
  return text;
}

/** id defaults to the selected document. */
export async function copyDocumentText(
  context: AppContext,
  id?: number,
): Promise<string | undefined> {
  return copySourceText(context, toImageDocument(context.documents.getVisibleDocument(id)));
}
