/** Supplies one renderer with the pixels for its view: source pixels at once, then upscaled tiles. */
import {
  containsRect,
  intersectRects,
  isSameRect,
  padRect,
  translateRect,
  type Rect,
} from '../shared/geometry.ts';
import type { TileUpdate } from '../shared/ipc/tile-protocol.ts';
import { cropRaster } from '../shared/raster.ts';
import { getRedactionKey, getSourceRect, type View } from '../shared/view.ts';
import { LayerState, type LayerCaches } from './layer-state.ts';
import { ViewRedactor } from './redacted-view.ts';
import type { TileCache } from './tile-cache.ts';
import type { Cell, SourceFrame, TileSource } from './tile-source.ts';

/** New content waits this long for its tiles, so that it doesn't flicker. */
const MAX_HOLD_MS = 140;
const MAX_SLEEP_MS = 60_000;
/** A cell is refined once it and the view have been still for this long. */
const REST_MS = 50;
/** In source pixels: the pointer's movement in a frame or two. */
const CROP_MARGIN = 12;

export class TileScheduler {
  readonly #source: TileSource;
  readonly #caches: LayerCaches;
  readonly #postUpdate: (update: TileUpdate) => void;
  readonly #redactor = new ViewRedactor();
  #view?: View;
  #viewTimeMs = 0;
  #refinementTimeMs = Infinity;
  #layer?: LayerState;
  #pending: Omit<TileUpdate, 'isBlocked'> = { tiles: new Map() };
  #posted?: { isBlocked: boolean; sourceRect?: Rect };
  #isSourceCropped = false;
  #error?: Error;
  #wakeLoop = (): void => undefined;

  constructor(source: TileSource, cache: TileCache, postUpdate: (update: TileUpdate) => void) {
    this.#source = source;
    this.#caches = { cache };
    this.#postUpdate = postUpdate;
  }

  /** A view at rest then gets the tiles of cache, whose model may be too slow for motion. */
  setRefinementCache(cache: TileCache): void {
    this.#caches.refinementCache = cache;
    this.#wakeLoop();
  }

  setView(view: View): void {
    if (view.zoom !== this.#view?.zoom || !isSameRect(view, this.#view))
      this.#viewTimeMs = performance.now();
    this.#view = view;
    this.#wakeLoop();
  }

  /** Call when the source has become stale. */
  checkSource(): void {
    this.#wakeLoop();
  }

  /** Runs until signal is aborted. Rejects if the pixels can't be read or upscaled. */
  async runLoop(signal: AbortSignal): Promise<void> {
    const source = this.#source;
    signal.addEventListener('abort', () => this.#wakeLoop());
    let [isHolding, holdEndTimeMs] = [false, -Infinity];
    /** Motion that the model can't keep up with is not held, so that it stays smooth. */
    let isOverloaded = false;
    while (!signal.aborted) {
      if (this.#error) throw this.#error;
      const woken = new Promise<void>((resolve) => (this.#wakeLoop = resolve));
      if (!isHolding && source.getMsUntilRead(this.#view) <= 0) {
        const readTimeMs = performance.now();
        const frame = await source.readFrame(this.#view);
        holdEndTimeMs = frame && !isOverloaded ? readTimeMs + MAX_HOLD_MS : 0;
        if (frame) this.#queueSource(frame, Boolean(source.isMoving));
      }
      if (this.#isSourceCropped && !(source.isMoving && this.#hasPostedSource()))
        this.#queueSource(source.frame!, false);
      const holdMs = holdEndTimeMs - performance.now();
      const isComplete = this.#updateTiles();
      if (isComplete || !source.isMoving) isOverloaded = false;
      else if (isHolding && holdMs <= 0) isOverloaded = true;
      isHolding = !isComplete && holdMs > 0 && this.#hasPostedSource();
      if (!isHolding) this.#postPending();
      const delayMs = isHolding
        ? holdMs
        : Math.min(source.getMsUntilRead(this.#view), this.#refinementTimeMs - performance.now());
      // Even a read that is due yields first, so that finished strips and new views are handled.
      const timer = setTimeout(this.#wakeLoop, Math.min(Math.max(0, delayMs), MAX_SLEEP_MS));
      await woken;
      clearTimeout(timer);
    }
  }

  /** A moving source's surroundings would be replaced before they are used, so they are cropped off. */
  #queueSource({ pixels, area }: SourceFrame, shouldCrop: boolean): void {
    const sourceRect = shouldCrop && this.#view && getSourceRect(this.#view);
    const rect = sourceRect && intersectRects(padRect(sourceRect, CROP_MARGIN), pixels);
    this.#isSourceCropped = Boolean(rect);
    this.#pending.source = { pixels: rect ? cropRaster(pixels, rect) : pixels, area };
  }

  /** If the renderer lacks the view's source, as when the pointer moves, nothing is held back. */
  #hasPostedSource(): boolean {
    const [view, sourceRect] = [this.#view, this.#posted?.sourceRect];
    return Boolean(
      view && sourceRect && containsRect(sourceRect, translateRect(getSourceRect(view), view.area)),
    );
  }

  /** Queues cached tiles, and starts missing ones. Returns whether the view has all of its tiles. */
  #updateTiles(): boolean {
    const [view, source] = [this.#view, this.#source];
    this.#refinementTimeMs = Infinity;
    if (!view || !source.frame) return true;
    const frame = this.#redactor.redactFrame(source.frame, view);
    const redactionKey = getRedactionKey(view);
    if (view.zoom !== this.#layer?.zoom || redactionKey !== this.#layer.redactionKey) {
      this.#layer = new LayerState(view.zoom, redactionKey, this.#caches);
      const layer = { zoom: view.zoom, redactionKey };
      this.#pending = { source: this.#pending.source, layer, tiles: new Map() };
    }
    const cells = this.#redactor.redactCells(source.listCells(view), view);
    const missingCells = this.#layer.updateCells(cells, frame, this.#pending);
    const sourceRect = getSourceRect(view);
    const visibleCells = missingCells.filter((cell) => intersectRects(cell, sourceRect));
    const isComplete = visibleCells.length === 0;

    const [restingCells, nowMs] = [[] as Cell[], performance.now()];
    for (const { cell, changeTimeMs } of isComplete
      ? this.#layer.listUnrefinedEntries(sourceRect)
      : []) {
      const dueTimeMs = Math.max(changeTimeMs, this.#viewTimeMs) + REST_MS;
      if (dueTimeMs <= nowMs) restingCells.push(cell);
      else this.#refinementTimeMs = Math.min(this.#refinementTimeMs, dueTimeMs);
    }

    const { cache, refinementCache } = this.#caches;
    const startStrips = (target: TileCache, nextCells: Cell[]): void => {
      for (const strip of target.startStrips(nextCells, frame, view.zoom, sourceRect))
        void strip.catch((error: Error) => (this.#error = error)).then(() => this.#wakeLoop());
    };
    startStrips(cache, visibleCells);
    if (refinementCache) startStrips(refinementCache, restingCells);
    // Prefetching would delay the refinement of a still view.
    const isRefining =
      restingCells.length > 0 ||
      (this.#refinementTimeMs < Infinity && nowMs - this.#viewTimeMs > REST_MS);
    // A moving source lists only the cells that are about to scroll in, so those are never wasted.
    if (source.isMoving || (isComplete && !isRefining && !source.isStale))
      startStrips(cache, missingCells);
    return isComplete;
  }

  #postPending(): void {
    const [{ source, tiles, moves }, { isBlocked }] = [this.#pending, this.#source];
    if (!source && !moves && tiles.size === 0 && isBlocked === this.#posted?.isBlocked) return;
    this.#postUpdate({ ...this.#pending, isBlocked });
    const sourceRect = source
      ? translateRect(source.pixels, source.area)
      : this.#posted?.sourceRect;
    this.#posted = { isBlocked, sourceRect };
    this.#pending = { tiles: new Map() };
  }
}
