/** A directory of history entries. One store at a time may write to it. */
import { chmod, mkdir, readdir, rm, rmdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import pLimit from 'p-limit';
import { rethrowWithContext } from '../platform/errors.ts';
import type {
  EntrySummary,
  EntryText,
  HistoryEntry,
  HistoryStatus,
} from '../shared/ipc/history-service.ts';
import type { Raster } from '../shared/raster.ts';
import { formatByteCount } from '../shared/units.ts';
import { addsRedaction, createEntryContent, type CreateThumbnail } from './entry-content.ts';
import {
  decompressPixels,
  ENTRY_EXTENSION,
  getEntryPath,
  getPixelChecksum,
  parseMetadata,
  readEntryFile,
  readSections,
  serializeEntry,
  writeEntryFile,
  type EntryContent,
} from './entry-file.ts';
import { searchEntries, type IndexedEntry } from './search.ts';

const DIRECTORY_MODE = 0o700;
const MAX_OPEN_FILE_COUNT = 16;

export class HistoryStore {
  readonly #directory: string;
  readonly #createThumbnail: CreateThumbnail;
  readonly #entries = new Map<string, IndexedEntry>();
  /** Those of damaged files and of newer versions. The size limit neither counts nor deletes them. */
  readonly #unreadableIds = new Set<string>();
  readonly #runExclusively = pLimit(1);

  private constructor(directory: string, createThumbnail: CreateThumbnail) {
    this.#directory = directory;
    this.#createThumbnail = createThumbnail;
  }

  /** Deletes the temporary files of a process that was killed. Only a write creates directory. */
  static async open(directory: string, createThumbnail: CreateThumbnail): Promise<HistoryStore> {
    const store = new HistoryStore(directory, createThumbnail);
    const names = await readdir(directory).catch((error: NodeJS.ErrnoException) =>
      error.code === 'ENOENT' ? [] : rethrowWithContext(`can't read ${directory}`)(error),
    );
    await pLimit(MAX_OPEN_FILE_COUNT).map(names, async (name) => {
      // The writer's pid in the name is no test of staleness here: another process may have it by now.
      if (name.endsWith('.partial')) await rm(join(directory, name), { force: true });
      else if (name.endsWith(ENTRY_EXTENSION))
        await store.#indexEntry(basename(name, ENTRY_EXTENSION));
    });
    return store;
  }

  getStatus(): HistoryStatus {
    return {
      entries: this.#listEntries().map(({ id, metadata }) => ({
        id,
        textLanguage: metadata.recognised?.language,
      })),
      byteCount: this.#getByteCount(),
      unreadableCount: this.#unreadableIds.size,
    };
  }

  searchEntries(query: string): EntrySummary[] {
    return searchEntries(this.#listEntries(), query);
  }

  /** Gives a PNG file. */
  async readThumbnail(id: string): Promise<Buffer> {
    return (await readSections(this.#getExistingPath(id), ['thumbnail'])).sections[0];
  }

  async readEntry(id: string): Promise<HistoryEntry & { raster: Raster }> {
    const content = await readEntryFile(this.#getExistingPath(id));
    const { createdAtMs, images } = content.metadata;
    return { id, createdAtMs, images, raster: await decompressPixels(content) };
  }

  /**
   * readSource gives the capture without redactions. After a failure the previous file is unchanged,
   * unless it has pixels that are redacted now: then it is deleted.
   */
  saveEntry(
    entry: HistoryEntry,
    readSource: () => Promise<Raster>,
    maxByteCount: number,
  ): Promise<void> {
    const { id, images } = entry;
    return this.#runExclusively(async () => {
      const previous = await readEntryFile(getEntryPath(this.#directory, id)).catch(
        () => undefined,
      );
      const writeEntry = (): Promise<void> =>
        createEntryContent(entry, previous, readSource, this.#createThumbnail).then((content) =>
          this.#writeContent(id, content, maxByteCount),
        );
      await writeEntry().catch(async (error: unknown) => {
        if (!addsRedaction(images, previous?.metadata.images ?? [])) throw error;
        await this.#deleteFile(id);
        // On a full disk, the previous file's space may be enough.
        await writeEntry();
      });
    });
  }

  /** Discards a text of pixels that have been redacted or deleted since. */
  saveText(id: string, entryText: EntryText, maxByteCount: number): Promise<void> {
    const { pixelChecksum, ...recognised } = entryText;
    return this.#runExclusively(async () => {
      if (!this.#entries.has(id)) return;
      const content = await readEntryFile(this.#getExistingPath(id));
      if (getPixelChecksum(content) !== pixelChecksum) return;
      content.metadata.recognised = recognised;
      await this.#writeContent(id, content, maxByteCount);
    });
  }

  limitSize(maxByteCount: number): Promise<void> {
    return this.#runExclusively(() => this.#evictEntries(maxByteCount));
  }

  deleteEntry(id: string): Promise<void> {
    return this.#runExclusively(() => (this.#entries.has(id) ? this.#deleteFile(id) : undefined));
  }

  /** Also deletes the unreadable entries, and the directory if it has no other file. */
  clearEntries(): Promise<void> {
    return this.#runExclusively(async () => {
      for (const id of [...this.#entries.keys(), ...this.#unreadableIds])
        await this.#deleteFile(id);
      await rmdir(this.#directory).catch(() => undefined);
    });
  }

  async #indexEntry(id: string): Promise<void> {
    try {
      const path = getEntryPath(this.#directory, id);
      const { sections, byteCount } = await readSections(path, ['metadata']);
      this.#entries.set(id, { id, metadata: parseMetadata(sections[0]), byteCount });
    } catch {
      this.#unreadableIds.add(id);
    }
  }

  /** Newest first. */
  #listEntries(): IndexedEntry[] {
    return [...this.#entries.values()].sort(
      (a, b) => b.metadata.createdAtMs - a.metadata.createdAtMs,
    );
  }

  #getByteCount(): number {
    return this.#entries.values().reduce((sum, { byteCount }) => sum + byteCount, 0);
  }

  #getExistingPath(id: string): string {
    if (!this.#entries.has(id)) throw new Error('it is no longer in the history');
    return getEntryPath(this.#directory, id);
  }

  /** Evicts only after the write, so that a failed write deletes nothing. */
  async #writeContent(id: string, content: EntryContent, maxByteCount: number): Promise<void> {
    const bytes = serializeEntry(content);
    if (bytes.length > maxByteCount) {
      throw new RangeError(
        `the capture takes ${formatByteCount(bytes.length)}, and the history's size limit is ${formatByteCount(maxByteCount)}`,
      );
    }
    await mkdir(this.#directory, { recursive: true, mode: DIRECTORY_MODE })
      // A directory that was restored from a backup may have another mode.
      .then(() => chmod(this.#directory, DIRECTORY_MODE))
      .catch(rethrowWithContext("can't write to the history"));
    await writeEntryFile(getEntryPath(this.#directory, id), bytes);
    this.#entries.set(id, { id, metadata: content.metadata, byteCount: bytes.length });
    this.#unreadableIds.delete(id);
    await this.#evictEntries(maxByteCount, id);
  }

  /** Deletes the least recently changed entries first. */
  async #evictEntries(maxByteCount: number, keptId?: string): Promise<void> {
    let excessByteCount = this.#getByteCount() - maxByteCount;
    const candidates = [...this.#entries.values()]
      .filter(({ id }) => id !== keptId)
      .sort((a, b) => a.metadata.modifiedAtMs - b.metadata.modifiedAtMs);
    for (const { id, byteCount } of candidates) {
      if (excessByteCount <= 0) return;
      await this.#deleteFile(id);
      excessByteCount -= byteCount;
    }
  }

  async #deleteFile(id: string): Promise<void> {
    const path = getEntryPath(this.#directory, id);
    await rm(path, { force: true }).catch(rethrowWithContext(`can't delete ${path}`));
    this.#entries.delete(id);
    this.#unreadableIds.delete(id);
  }
}
