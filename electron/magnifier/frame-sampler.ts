/** The tile source of a live screen. It decides when to read the screen, and how much of it. */
import { getMonotonicMs } from '../platform/monotonic-clock.ts';
import {
  containsRect,
  createRectAtOrigin,
  expandRect,
  getBoundingRect,
  intersectRects,
  isSameRect,
  translateRect,
  type Rect,
} from '../shared/geometry.ts';
import type { Obstacles } from '../shared/ipc/magnifier-service.ts';
import { getCellSide } from '../shared/magnifier.ts';
import { excludeObstacles } from '../shared/placement.ts';
import { cropRaster } from '../shared/raster.ts';
import { getSourceRect, type View } from '../shared/view.ts';
import type { Cell, TileSource } from '../tiles/tile-source.ts';
import { hasMostlyChanged, hasSamePixels, restoreCoveredStrips } from './frame-comparison.ts';
import type { FrameSource } from './frame-source.ts';
import { estimateScrollOffset } from './scrolling.ts';
import { alignToGrid, Snapshot } from './snapshot.ts';

/** In output pixels: how far around the view is upscaled before the pointer gets there. */
const PREFETCH_MARGIN = 128;
/** Shorter than a frame at 60 Hz, so that a late read doesn't delay the next one. */
const MIN_READ_INTERVAL_MS = 12;
/** The time between reads, once the magnifier has covered its source for as long. */
const BLOCKED_READ_INTERVAL_MS = 250;
/** Content that changes twice within this is moving, and is prefetched only where it scrolls in. */
const MOVING_WINDOW_MS = 350;
/** The time between reads while every change has been reported. */
const VERIFICATION_INTERVAL_MS = 1000;
/** In source pixels. */
const SCROLL_PREFETCH_MARGIN = 48;

export type GetObstacles = (sinceMs: number) => Promise<Obstacles>;

export class FrameSampler implements TileSource {
  frame?: Snapshot;
  isStale = true;
  isBlocked = false;
  readonly #source: FrameSource;
  readonly #margin: number;
  readonly #getObstacles: GetObstacles;
  /** The rectangle of the last read, before obstacles were excluded from it. */
  #requestedRect?: Rect;
  /** Whether the last read was cropped by an obstacle that is about to expire. */
  #isCroppedBriefly = false;
  /** How far down the content moved in its last change. */
  #scrollOffset = 0;
  /** The desktop rectangle of the read that is in progress. */
  #readingRect?: Rect;
  /** Some compositors redraw the screen without a damage report. */
  #hasUnreportedChange = false;
  readonly #timesMs = {
    read: -Infinity,
    unblocked: performance.now(),
    change: -Infinity,
    previousChange: -Infinity,
  };

  /** margin is the largest of the models' margins. */
  constructor(source: FrameSource, margin: number, getObstacles: GetObstacles) {
    this.#source = source;
    this.#margin = margin;
    this.#getObstacles = getObstacles;
  }

  /** Records that a rectangle of the desktop was redrawn. Returns whether it affects the frame. */
  recordDamage(rect: Rect): boolean {
    const { frame } = this;
    const isAffected =
      this.#source.isWhole ||
      !frame ||
      [translateRect(frame.pixels, frame.area), this.#readingRect].some(
        (read) => read && intersectRects(rect, read),
      );
    this.isStale ||= isAffected;
    return isAffected;
  }

  listCells(view: View): Cell[] {
    const { frame } = this;
    const needsTiles = frame && view.zoom > 1 && isSameRect(frame.area, view.area);
    if (!needsTiles) return [];
    const cells = frame.listCells(this.#getPrefetchRect(view), view.zoom);
    if (!this.isMoving) return cells;
    // A cell that is cut by the frame's edge is different in the next frame, so it isn't worth prefetching.
    const [side, sourceRect] = [getCellSide(view.zoom), getSourceRect(view)];
    return cells.filter((cell) => cell.height === side || intersectRects(cell, sourceRect));
  }

  getMsUntilRead(view?: View): number {
    const [source, timesMs] = [this.#source, this.#timesMs];
    if (!view && !source.isWhole) return Infinity;
    const staysBlocked =
      this.isBlocked && timesMs.read - timesMs.unblocked > BLOCKED_READ_INTERVAL_MS;
    const minIntervalMs = staysBlocked ? BLOCKED_READ_INTERVAL_MS : MIN_READ_INTERVAL_MS;
    const isDue = this.isStale || this.isBlocked || (!source.isWhole && !this.#coversView(view!));
    const isReported = source.reportsDamage && !this.#hasUnreportedChange && !this.isMoving;
    const intervalMs = isReported ? VERIFICATION_INTERVAL_MS : source.getIntervalMs(this.isMoving);
    return timesMs.read + (isDue ? minIntervalMs : intervalMs) - performance.now();
  }

  async readFrame(view?: View): Promise<Snapshot | undefined> {
    const [timesMs, wasStale] = [this.#timesMs, this.isStale];
    this.isStale = false;
    timesMs.read = performance.now();
    const [previous, next] = [this.frame, await this.#captureSnapshot(view)];
    this.#readingRect = undefined;
    this.isBlocked = !next;
    if (!next) return undefined;
    timesMs.unblocked = timesMs.read;
    const isComparable = previous && isSameRect(previous.area, next.area);
    const overlap = isComparable && intersectRects(previous.pixels, next.pixels);
    const hasChanged = overlap && !hasSamePixels(previous.pixels, next.pixels, overlap);
    if (overlap && !hasChanged && isSameRect(previous.pixels, next.pixels)) return undefined;
    if (previous) next.gridOrigin = previous.gridOrigin;
    if (hasChanged) {
      [timesMs.previousChange, timesMs.change] = [timesMs.change, timesMs.read];
      const focus = view ? getSourceRect(view) : overlap;
      this.#scrollOffset = estimateScrollOffset(previous.pixels, next.pixels, focus);
      this.#hasUnreportedChange ||= !wasStale && !this.isStale;
      const { x, y } = previous.gridOrigin;
      const hasScrolled = this.#scrollOffset !== 0 && Math.abs(this.#scrollOffset) < focus.height;
      const isNewSlide =
        !this.isMoving && !hasScrolled && hasMostlyChanged(previous.pixels, next.pixels, focus);
      // Nothing cached is of use for a new slide, and a grid that starts at the view has the fewest cells.
      next.gridOrigin = isNewSlide ? { x: focus.x, y: focus.y } : { x, y: y + this.#scrollOffset };
    }
    if (overlap) next.inheritHashes(previous, hasChanged ? this.#scrollOffset : 0);
    return (this.frame = next);
  }

  get isMoving(): boolean {
    return performance.now() - this.#timesMs.previousChange < MOVING_WINDOW_MS;
  }

  /** Returns getSurroundings, expanded to the grid of cells. */
  #getPrefetchRect(view: View): Rect {
    const gridOrigin = this.frame?.gridOrigin ?? { x: 0, y: 0 };
    return alignToGrid(this.#getSurroundings(view), getCellSide(view.zoom), gridOrigin);
  }

  /** Returns the view's source, and what is upscaled around it. */
  #getSurroundings(view: View): Rect {
    const sourceRect = getSourceRect(view);
    // Rows that scroll faster than a view's height in a frame may never be shown.
    const direction =
      Math.abs(this.#scrollOffset) < sourceRect.height ? -Math.sign(this.#scrollOffset) : 0;
    const ahead = { x: 0, y: direction * SCROLL_PREFETCH_MARGIN };
    return this.isMoving
      ? expandRect(getBoundingRect(sourceRect, translateRect(sourceRect, ahead)), 0, view.area)
      : expandRect(sourceRect, Math.ceil(PREFETCH_MARGIN / view.zoom), view.area);
  }

  #coversView(view: View): boolean {
    const [{ frame }, margin] = [this, this.#margin];
    return (
      frame !== undefined &&
      !this.#isCroppedBriefly &&
      isSameRect(frame.area, view.area) &&
      containsRect(frame.pixels, expandRect(getSourceRect(view), margin, view.area)) &&
      containsRect(this.#requestedRect!, expandRect(this.#getPrefetchRect(view), margin, view.area))
    );
  }

  /** Resolves with undefined if the magnifier covers the view's source. */
  async #captureSnapshot(view?: View): Promise<Snapshot | undefined> {
    const [source, margin] = [this.#source, this.#margin];
    if (source.isWhole) {
      const pixels = await source.readPixels();
      return new Snapshot(pixels, createRectAtOrigin(pixels), margin);
    }
    const { area, zoom } = view!;
    const [{ x, width }, { y, height }] = [
      this.#getPrefetchRect(view!),
      this.#getSurroundings(view!),
    ];
    // If the content has scrolled, the grid's rows may start anywhere.
    const side = getCellSide(zoom);
    const requestedRect = expandRect(
      { x, y: y - side, width, height: height + 2 * side },
      margin,
      area,
    );
    const startTimeMs = getMonotonicMs();
    const raster = await source.readPixels(
      (this.#readingRect = translateRect(requestedRect, area)),
    );
    const pixels = { ...raster, ...requestedRect };
    // Queried after the read, since the magnifier may have moved over the rectangle meanwhile.
    const { rects, outlineRects, isTransient } = await this.#getObstacles(startTimeMs);
    const toAreaRects = (desktopRects: Rect[]): Rect[] =>
      desktopRects.map((rect) => translateRect(rect, area, -1));
    const previous = this.frame && isSameRect(this.frame.area, area) && this.frame.pixels;
    const isRestored =
      previous && restoreCoveredStrips(pixels, previous, toAreaRects(outlineRects));
    const validRect = excludeObstacles(
      requestedRect,
      expandRect(getSourceRect(view!), margin, area),
      toAreaRects(isRestored ? rects : [...rects, ...outlineRects]),
    );
    if (!validRect) return undefined;
    const isCropped = !isSameRect(validRect, requestedRect);
    this.#requestedRect = requestedRect;
    this.#isCroppedBriefly = isCropped && isTransient;
    return new Snapshot(isCropped ? cropRaster(pixels, validRect) : pixels, area, margin);
  }
}
