import type { DocumentSource } from '../../shared/ipc/document-service.ts';

const MAX_DOCUMENT_COUNT = 50;
const MAX_SOURCE_BYTES = 1e9;

interface Candidate {
  source: DocumentSource;
  isRemoved?: boolean;
}

/** A video isn't in memory. */
function getByteCount(source: DocumentSource): number {
  if (source.kind === 'capture') return source.raster.data.length;
  const baselineByteCount = source.baseline ? getByteCount(source.baseline) : 0;
  return baselineByteCount + (source.kind === 'file' ? source.bytes.length : 0);
}

/** Takes entries oldest first, and returns those past either limit: removed ones, then the oldest, but never the newest. */
export function listExcessDocuments<T extends Candidate>(
  entries: Iterable<[number, T]>,
): [number, T][] {
  const countedSources = new Set<DocumentSource>();
  let byteCount = 0;
  return [...entries]
    .reverse()
    .sort(([, a], [, b]) => Number(a.isRemoved) - Number(b.isRemoved))
    .filter(([, { source }], index) => {
      if (!countedSources.has(source)) byteCount += getByteCount(source);
      countedSources.add(source);
      return index > 0 && (index >= MAX_DOCUMENT_COUNT || byteCount > MAX_SOURCE_BYTES);
    });
}
