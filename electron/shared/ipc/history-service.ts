/** The image service's calls for the history, and what the main window shows of it. */
import type { Size } from '../geometry.ts';
import type { Raster } from '../raster.ts';
import type { Edits } from './edits-schema.ts';

/** A capture, or one of its crops. */
export interface HistoryImage {
  name: string;
  edits: Edits;
}

export interface HistoryEntry {
  id: string;
  createdAtMs: number;
  /** Oldest first. They share the entry's pixels. */
  images: HistoryImage[];
}

export interface EntryText {
  language: string;
  text: string;
  /** Identifies the pixels that text was read from. */
  pixelChecksum: number;
}

/** The size is that of the entry's newest image. */
export interface EntrySummary extends Size {
  id: string;
  name: string;
  modifiedAtMs: number;
  /** The line of the entry's text that matches the query. */
  excerpt?: string;
}

export interface HistoryStatus {
  /** Newest first. textLanguage is undefined until the entry's text is recognised. */
  entries: { id: string; textLanguage?: string }[];
  byteCount: number;
  /** The number of files that are damaged or have a newer version. */
  unreadableCount: number;
}

export interface HistorySummary extends Omit<HistoryStatus, 'entries'> {
  entryCount: number;
  /** The number of entries whose text is still to be recognised. */
  unrecognisedCount: number;
  recognitionError?: string;
}

export interface HistoryService {
  getHistoryStatus(): Promise<HistoryStatus>;
  searchHistory(query: string): Promise<EntrySummary[]>;
  /** Gives a data URL. */
  readHistoryThumbnail(id: string): Promise<string>;
  readHistoryEntry(id: string): Promise<HistoryEntry & { raster: Raster }>;
  saveHistoryEntry(entry: HistoryEntry, sourceId: number, maxByteCount: number): Promise<void>;
  /** Does nothing if the entry's pixels have changed since text was read. */
  saveHistoryText(id: string, text: EntryText, maxByteCount: number): Promise<void>;
  limitHistory(maxByteCount: number): Promise<void>;
  deleteHistoryEntry(id: string): Promise<void>;
  clearHistory(): Promise<void>;

  /** Gives the process, and the threads that it starts afterwards, the lowest scheduling priority. */
  lowerPriority(): void;
  /** Writes nothing, so a second process can make this call. */
  recogniseHistoryEntry(id: string, language: string): Promise<EntryText>;
}
