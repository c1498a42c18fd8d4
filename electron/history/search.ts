/** Finds entries by their names, their recognised text and their text annotations. */
import { getSize } from '../shared/geometry.ts';
import type { EntrySummary } from '../shared/ipc/history-service.ts';
import type { EntryMetadata } from './entry-file.ts';

/** The number of words before a match that its excerpt includes. */
const EXCERPT_LEADING_WORD_COUNT = 2;
const MAX_EXCERPT_LENGTH = 100;

/** The index exists only in memory, so no file but the entry's own has its text. */
export interface IndexedEntry {
  id: string;
  metadata: EntryMetadata;
  byteCount: number;
  /** Normalised, and set by the first search. */
  searchText?: string;
}

/** Removes the differences of case, accents and ligatures. */
const normaliseText = (text: string): string =>
  text
    .normalize('NFKD')
    .replaceAll(/\p{Mn}/gu, '')
    .toLowerCase();

/** Has the names last, after the lines that can be an excerpt. */
function listTexts({ images, recognised }: EntryMetadata): string[] {
  const annotations = images.flatMap(({ edits }) => edits.shapes.flatMap(({ text }) => text ?? []));
  const content = [recognised?.text ?? '', ...annotations].join('\n');
  return [content, ...images.map(({ name }) => name)];
}

function getSearchText(entry: IndexedEntry): string {
  return (entry.searchText ??= normaliseText(listTexts(entry.metadata).join('\n')));
}

function findExcerpt(entry: IndexedEntry, term: string): string | undefined {
  const lineIndex = getSearchText(entry)
    .split('\n')
    .findIndex((line) => line.includes(term));
  const words = listTexts(entry.metadata)[0].split('\n').at(lineIndex)?.trim().split(/\s+/);
  if (!words) return undefined;
  const matchIndex = words.findIndex((word) => normaliseText(word).includes(term));
  const startIndex = Math.max(0, matchIndex - EXCERPT_LEADING_WORD_COUNT);
  const excerpt = words.slice(startIndex).join(' ').slice(0, MAX_EXCERPT_LENGTH);
  return startIndex > 0 ? `…${excerpt}` : excerpt;
}

/** Keeps the order of entries. An entry matches if it contains every word of query. */
export function searchEntries(entries: IndexedEntry[], query: string): EntrySummary[] {
  const terms = normaliseText(query).split(/\s+/).filter(Boolean);
  return entries
    .filter((entry) => terms.every((term) => getSearchText(entry).includes(term)))
    .map((entry) => {
      const { images, modifiedAtMs } = entry.metadata;
      const { name, edits } = images.at(-1)!;
      const excerpt = terms.length > 0 ? findExcerpt(entry, terms[0]) : undefined;
      const size = getSize(edits.crop ?? entry.metadata);
      return { id: entry.id, name, modifiedAtMs, excerpt, ...size };
    });
}
