/** Which tiles a renderer has at one zoom, and the changes that bring it up to date. */
import { intersectRects, type Rect } from '../shared/geometry.ts';
import type { TileUpdate } from '../shared/ipc/tile-protocol.ts';
import { getOutputRect } from '../shared/scale-mapping.ts';
import type { TileCache } from './tile-cache.ts';
import type { Cell, SourceFrame } from './tile-source.ts';

/** A tile that the renderer has or is about to receive. */
interface Entry {
  cell: Cell;
  changeTimeMs: number;
  isRefined: boolean;
}

export interface LayerCaches {
  cache: TileCache;
  refinementCache?: TileCache;
}

type PendingTiles = Pick<TileUpdate, 'tiles' | 'moves'>;

export class LayerState {
  readonly zoom: number;
  readonly redactionKey: string;
  readonly #caches: LayerCaches;
  /** By position key. */
  #entries = new Map<string, Entry>();

  constructor(zoom: number, redactionKey: string, caches: LayerCaches) {
    this.zoom = zoom;
    this.redactionKey = redactionKey;
    this.#caches = caches;
  }

  /** Adds to pending the cached tiles of cells that the renderer lacks. Returns the cells that have none. */
  updateCells(cells: Cell[], frame: SourceFrame, pending: PendingTiles): Cell[] {
    const entries = new Map<string, Entry>();
    const missingCells: Cell[] = [];
    for (const cell of cells) {
      const entry = this.#updateEntry(cell, frame, pending);
      if (entry) entries.set(cell.positionKey, entry);
      else missingCells.push(cell);
    }
    for (const positionKey of this.#entries.keys()) {
      if (!entries.has(positionKey)) pending.tiles.set(positionKey, undefined);
    }
    this.#entries = entries;
    return missingCells;
  }

  /** Returns the entries in rect that can still be refined. */
  listUnrefinedEntries(rect: Rect): Entry[] {
    if (!this.#caches.refinementCache) return [];
    return [...this.#entries.values()].filter(
      ({ cell, isRefined }) => !isRefined && intersectRects(cell, rect),
    );
  }

  #updateEntry(cell: Cell, frame: SourceFrame, pending: PendingTiles): Entry | undefined {
    const [{ positionKey, cacheKey }, { cache, refinementCache }, { zoom }] = [
      cell,
      this.#caches,
      this,
    ];
    const createEntry = (isRefined: boolean): Entry => ({
      cell,
      changeTimeMs: performance.now(),
      isRefined,
    });
    const entry = this.#entries.get(positionKey);
    const isSame = entry?.cell.cacheKey === cacheKey;
    const refinedTile = !(isSame && entry.isRefined) && refinementCache?.getTile(cell, frame, zoom);
    if (refinedTile) {
      const fadesIn = isSame && !pending.tiles.has(positionKey);
      pending.tiles.set(positionKey, { ...refinedTile, isRefined: true, fadesIn });
      return createEntry(true);
    }
    if (isSame) {
      if (entry.cell.y === cell.y) return entry;
      const { x, y } = getOutputRect(cell, frame.getMapping(zoom));
      (pending.moves ??= new Map()).set(positionKey, { x, y });
      return createEntry(entry.isRefined);
    }
    const tile = cache.getTile(cell, frame, zoom);
    if (tile) pending.tiles.set(positionKey, tile);
    return tile && createEntry(false);
  }
}
