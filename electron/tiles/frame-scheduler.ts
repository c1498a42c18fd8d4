/** Supplies one renderer with the frames that it requests, and with tiles for the cells that change. */
import type { Baseline, FrameRequest, FrameUpdate } from '../shared/ipc/frame-protocol.ts';
import type { Raster } from '../shared/raster.ts';
import { getSourceRect, type View } from '../shared/view.ts';
import { ChangingCells, createSourceFrame, type ChangingCell } from './changing-cells.ts';
import type { TileCache } from './tile-cache.ts';
import type { SourceFrame } from './tile-source.ts';

/** A frame waits for its changed tiles if they should take less than the first, and at most the second. */
const [EXPECTED_HOLD_MS, MAX_HOLD_MS] = [100, 250];
/** It always waits for this many, which covers typing and a moving pointer. */
const MIN_HELD_CELL_COUNT = 12;

/** raster is undefined if it equals the previous frame's, and is otherwise never overwritten. */
export type ReadFrame = (
  request: FrameRequest & { frameIndex: number },
) => Promise<{ raster?: Raster; baseline?: Baseline }>;

type PendingUpdate = Omit<FrameUpdate, 'isBlocked' | 'frameIndex' | 'isComplete'>;

export class FrameScheduler {
  readonly #readFrame: ReadFrame;
  readonly #cache: TileCache;
  readonly #postUpdate: (update: FrameUpdate) => void;
  #request: FrameRequest & { frameIndex: number };
  #view?: View;
  #cells?: ChangingCells;
  #frame?: SourceFrame;
  #frameIndex?: number;
  #layerZoom?: number;
  /** By position key, the cache key of each tile that the renderer has or is about to receive. */
  #layerKeys = new Map<string, string>();
  #pending: PendingUpdate = { tiles: new Map() };
  #posted?: Pick<FrameUpdate, 'frameIndex' | 'isComplete'>;
  /** How many cells are upscaled in EXPECTED_HOLD_MS, as the last hold measured it. */
  #maxHeldCellCount = MIN_HELD_CELL_COUNT;
  #error?: Error;
  #wakeLoop = (): void => undefined;

  constructor(
    readFrame: ReadFrame,
    frameIndex: number,
    cache: TileCache,
    postUpdate: (update: FrameUpdate) => void,
  ) {
    this.#readFrame = readFrame;
    this.#request = { frameIndex, frameStep: 1, isTransient: false, needsTiles: false };
    this.#cache = cache;
    this.#postUpdate = postUpdate;
  }

  /** Until the model's margin is known, frames have no tiles. */
  setMargin(margin: number): void {
    this.#cells = new ChangingCells(margin);
    this.#wakeLoop();
  }

  handleMessage(message: View | FrameRequest): void {
    if ('zoom' in message) this.#view = message;
    else this.#request = { ...message, frameIndex: message.frameIndex ?? this.#request.frameIndex };
    this.#wakeLoop();
  }

  /** Runs until signal is aborted. Rejects if a frame can't be read or upscaled. */
  async runLoop(signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', () => this.#wakeLoop());
    let hold: { startMs: number; cellCount: number } | undefined;
    while (!signal.aborted) {
      if (this.#error) throw this.#error;
      const isNewFrame = !hold && this.#request.frameIndex !== this.#frameIndex;
      if (isNewFrame) await this.#advanceFrame();
      const woken = new Promise<void>((resolve) => (this.#wakeLoop = resolve));
      const missingCells = this.#queueCachedTiles();
      const changedCells = missingCells.filter(({ hasChanged }) => hasChanged);
      const cellCount = changedCells.length;
      if (isNewFrame && cellCount > 0 && cellCount <= this.#maxHeldCellCount)
        hold = { startMs: performance.now(), cellCount };
      const heldMs = performance.now() - (hold?.startMs ?? 0);
      if (hold && (cellCount === 0 || heldMs >= MAX_HOLD_MS)) {
        const measuredCount = (hold.cellCount * EXPECTED_HOLD_MS) / heldMs;
        this.#maxHeldCellCount = Math.max(MIN_HELD_CELL_COUNT, measuredCount);
        hold = undefined;
      }
      // The tiles of a large change would be outdated when they arrive, and would slow the decoder.
      const skipsChanges = this.#request.isTransient && cellCount > this.#maxHeldCellCount;
      if (hold) this.#startStrips(changedCells);
      else this.#startStrips(missingCells.filter((cell) => !(skipsChanges && cell.isNearChange)));
      if (!hold) this.#postPending(missingCells.length === 0);
      if (!hold && this.#request.frameIndex !== this.#frameIndex) continue;
      const timer = hold && setTimeout(this.#wakeLoop, MAX_HOLD_MS - heldMs);
      if (!signal.aborted) await woken;
      clearTimeout(timer);
    }
  }

  async #advanceFrame(): Promise<void> {
    const { frameIndex } = this.#request;
    const { raster, baseline } = await this.#readFrame(this.#request);
    this.#frameIndex = frameIndex;
    this.#pending.baseline = baseline;
    if (!raster) return this.#cells?.clearChanges();
    const { pixels, area } = (this.#frame = createSourceFrame(raster));
    this.#pending.source = { pixels, area };
  }

  /** Returns the cells in view whose tile isn't cached. */
  #queueCachedTiles(): ChangingCell[] {
    const [view, frame] = [this.#request.needsTiles ? this.#view : undefined, this.#frame!];
    if (view && view.zoom !== this.#layerZoom) {
      this.#pending.layer = { zoom: (this.#layerZoom = view.zoom), redactionKey: '' };
      this.#layerKeys.clear();
      this.#pending.tiles.clear();
    }
    const layerKeys = new Map<string, string>();
    const missingCells: ChangingCell[] = [];
    for (const cell of (view && this.#cells?.listCells(frame, view)) ?? []) {
      const { positionKey, cacheKey } = cell;
      const shownKey = this.#layerKeys.get(positionKey);
      const tile = shownKey === cacheKey ? undefined : this.#cache.getTile(cell, frame, view!.zoom);
      if (tile) this.#pending.tiles.set(positionKey, tile);
      if (tile || shownKey === cacheKey) layerKeys.set(positionKey, cacheKey);
      else {
        missingCells.push(cell);
        // If only its margin has changed, the old tile is nearer to the new one than the source is.
        if (shownKey && !cell.hasChanged) layerKeys.set(positionKey, shownKey);
      }
    }
    for (const positionKey of this.#layerKeys.keys()) {
      if (!layerKeys.has(positionKey)) this.#pending.tiles.set(positionKey, undefined);
    }
    this.#layerKeys = layerKeys;
    return missingCells;
  }

  #startStrips(cells: ChangingCell[]): void {
    if (cells.length === 0) return;
    const view = this.#view!;
    for (const strip of this.#cache.startStrips(
      cells,
      this.#frame!,
      view.zoom,
      getSourceRect(view),
    ))
      void strip.catch((error: Error) => (this.#error = error)).then(() => this.#wakeLoop());
  }

  #postPending(isComplete: boolean): void {
    const frameIndex = this.#frameIndex!;
    const isPosted =
      this.#posted?.frameIndex === frameIndex && this.#posted.isComplete === isComplete;
    if (isPosted && this.#pending.tiles.size === 0) return;
    this.#posted = { frameIndex, isComplete };
    this.#postUpdate({ ...this.#pending, ...this.#posted, isBlocked: false });
    this.#pending = { tiles: new Map() };
  }
}
