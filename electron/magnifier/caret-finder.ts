/** Finds typing by comparing the screen with its previous pixels. It never reads the keyboard. */
import { getMonotonicMs } from '../platform/monotonic-clock.ts';
import { getBoundingRect, intersectRects, isSameRect, type Rect } from '../shared/geometry.ts';
import { copyRect, type Raster, type RasterRegion } from '../shared/raster.ts';
import { findChangedRects } from './changed-rects.ts';
import type { GetObstacles } from './frame-sampler.ts';
import { TypingTracker } from './typing-tracker.ts';

/** The largest fraction of the time that goes to reading and comparing, as when a video plays. */
const MAX_DUTY_CYCLE = 0.25;

export class CaretFinder {
  readonly #readPixels: (rect: Rect) => Promise<Raster>;
  readonly #getObstacles: GetObstacles;
  readonly #tracker = new TypingTracker();
  /** In desktop coordinates. */
  #screen?: RasterRegion;
  /** Where screen may contain the magnifier's own windows. */
  #obstacles: Rect[] = [];
  /** Stays false on a system that reports no damage, where the whole area is read each time. */
  #hasDamageReports = false;
  #damagedRect?: Rect;
  #nextReadTimeMs = 0;

  constructor(readPixels: (rect: Rect) => Promise<Raster>, getObstacles: GetObstacles) {
    this.#readPixels = readPixels;
    this.#getObstacles = getObstacles;
  }

  recordDamage(rect: Rect): void {
    this.#hasDamageReports = true;
    const overlap = this.#screen && intersectRects(rect, this.#screen);
    if (overlap) this.#damagedRect = getBoundingRect(overlap, this.#damagedRect ?? overlap);
  }

  /** Returns where typing has changed area since the previous call. */
  async findCaret(area: Rect): Promise<Rect | undefined> {
    const startTimeMs = getMonotonicMs();
    const screen = this.#screen && isSameRect(this.#screen, area) ? this.#screen : undefined;
    const rect = screen && this.#hasDamageReports ? this.#damagedRect : area;
    if (!rect || startTimeMs < this.#nextReadTimeMs) return undefined;
    this.#damagedRect = undefined;
    const pixels = { ...(await this.#readPixels(rect)), ...rect };
    const previousObstacles = this.#obstacles;
    const { rects, outlineRects } = await this.#getObstacles(startTimeMs);
    this.#obstacles = [...rects, ...outlineRects];
    if (!screen) return void (this.#screen = pixels);
    for (const obstacle of [...previousObstacles, ...this.#obstacles]) {
      const overlap = intersectRects(obstacle, pixels);
      if (overlap) copyRect(pixels, screen, overlap);
    }
    const changedRects = findChangedRects(screen, pixels);
    copyRect(pixels, screen, pixels);
    this.#nextReadTimeMs = startTimeMs + (getMonotonicMs() - startTimeMs) / MAX_DUTY_CYCLE;
    return this.#tracker.recordChanges(changedRects, startTimeMs);
  }
}
