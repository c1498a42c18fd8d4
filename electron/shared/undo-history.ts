const MAX_ENTRY_COUNT = 500;

type Filter<Entry> = (entry: Entry) => boolean;

function moveLastEntry<Entry>(
  from: Entry[],
  to: Entry[],
  filter: Filter<Entry>,
): Entry | undefined {
  const index = from.findLastIndex(filter);
  if (index < 0) return undefined;
  to.push(...from.splice(index, 1));
  return to.at(-1);
}

/** The undo and redo stacks. A filter selects the entries that apply, and the caller applies them. */
export class UndoHistory<Entry> {
  #undoEntries: Entry[] = [];
  #redoEntries: Entry[] = [];

  recordEntry(entry: Entry): void {
    this.#undoEntries = [...this.#undoEntries, entry].slice(-MAX_ENTRY_COUNT);
    this.#redoEntries = [];
  }

  canUndo(filter: Filter<Entry> = () => true): boolean {
    return this.#undoEntries.some(filter);
  }

  canRedo(filter: Filter<Entry> = () => true): boolean {
    return this.#redoEntries.some(filter);
  }

  takeUndoEntry(filter: Filter<Entry> = () => true): Entry | undefined {
    return moveLastEntry(this.#undoEntries, this.#redoEntries, filter);
  }

  takeRedoEntry(filter: Filter<Entry> = () => true): Entry | undefined {
    return moveLastEntry(this.#redoEntries, this.#undoEntries, filter);
  }

  removeEntries(filter: Filter<Entry>): void {
    this.#undoEntries = this.#undoEntries.filter((entry) => !filter(entry));
    this.#redoEntries = this.#redoEntries.filter((entry) => !filter(entry));
  }
}
