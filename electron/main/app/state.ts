/** Collects the parts of AppState from their owners, and tells subscribers of each change. */
import type { AppState } from '../../shared/ipc/app-state.ts';

/** Publishes the fields that one owner is responsible for. */
export type Publish<Field extends keyof AppState> = (
  change: Partial<Pick<AppState, Field>>,
) => void;

export interface StateReader {
  readonly current: Readonly<AppState>;
  /** Returns a function that unsubscribes. */
  subscribeToState(listener: (change: Partial<AppState>) => void): () => void;
}

/** Only main.ts holds this. It gives each owner a Publish, and other modules a StateReader. */
export class StateHub implements StateReader {
  readonly current: AppState;
  readonly #listeners = new Set<(change: Partial<AppState>) => void>();

  constructor(initialState: AppState) {
    this.current = initialState;
  }

  readonly publishChange = (change: Partial<AppState>): void => {
    Object.assign(this.current, change);
    for (const listener of this.#listeners) listener(change);
  };

  subscribeToState(listener: (change: Partial<AppState>) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
