import type { Edits } from '../../electron/shared/ipc/edits-schema.ts';
import { app } from '../shared/app.svelte.ts';
import { callMain } from '../shared/bridge.ts';

/**
 * The edits of the selected document. A change shows at once, and the next one builds on it, without
 * waiting for the main process. Construct it while a component is initialised.
 */
export class DocumentEdits {
  current: Edits = $state.raw($state.snapshot(app.selectedEdits!));
  readonly #documentId: number;
  #pendingCount = $state(0);
  #minRevision = 0;

  constructor(documentId: number) {
    this.#documentId = documentId;
    $effect.pre(() => {
      const isCurrent = app.editRevision! >= this.#minRevision;
      if (this.#pendingCount === 0 && isCurrent && app.selectedId === documentId)
        this.current = $state.snapshot(app.selectedEdits!);
    });
  }

  async changeEdits(change: Partial<Edits>): Promise<void> {
    const edits = (this.current = { ...this.current, ...change });
    this.#pendingCount++;
    try {
      this.#minRevision = await callMain('editDocument', this.#documentId, edits);
    } finally {
      this.#pendingCount--;
    }
  }
}
