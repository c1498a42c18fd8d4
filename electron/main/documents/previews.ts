import { getPixelKey } from '../../shared/figure.ts';
import type { AppContext } from '../app/context.ts';
import { toImageDocument } from './document-store.ts';

/** Runs callback, which may edit document id, and updates its thumbnail if its pixels change. */
export function runAndUpdatePreview<T>(
  context: AppContext,
  id: number | undefined,
  callback: () => T,
): T {
  const { documents, imageService, notices } = context;
  if (id === undefined) return callback();
  const getKey = (): string | undefined => {
    const document = documents.findDocument(id);
    return document && getPixelKey(document.edits);
  };
  const previousKey = getKey();
  const result = callback();
  const [document, key] = [documents.findDocument(id), getKey()];
  if (!document || key === previousKey) return result;
  const imageDocument = toImageDocument(document);
  void notices.runAndReportError(async () => {
    const preview = await imageService.callService((service) =>
      service.createPreview(imageDocument),
    );
    if ((getKey() ?? key) === key) documents.setPreview(id, preview);
  });
  return result;
}
