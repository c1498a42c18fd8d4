import { getMonotonicMs } from '../../platform/monotonic-clock.ts';
import type { Rect } from '../../shared/geometry.ts';
import type { Obstacles } from '../../shared/ipc/magnifier-service.ts';

/** How long a window may stay visible at its previous bounds, as when a compositor is frames behind. */
const VISIBLE_MS = 80;
/** Longer than any read of the screen. */
const RETENTION_MS = 5000;

type Owner = 'magnifier' | 'outline';

/** The desktop rectangles where the magnifier and its outline are, or have recently been. */
export class BoundsHistory {
  #entries: { owner: Owner; rects: Rect[]; endTimeMs: number }[] = [];

  /** Call before the window moves. Without rects, the window is off the screen. */
  recordBounds(owner: Owner, rects: Rect[]): void {
    const nowMs = getMonotonicMs();
    const latest = this.#entries.findLast((entry) => entry.owner === owner);
    if (latest?.endTimeMs === Infinity) {
      if (JSON.stringify(latest.rects) === JSON.stringify(rects)) return;
      latest.endTimeMs = nowMs + VISIBLE_MS;
    }
    this.#entries = this.#entries.filter(({ endTimeMs }) => nowMs - endTimeMs < RETENTION_MS);
    if (rects.length > 0) this.#entries.push({ owner, rects, endTimeMs: Infinity });
  }

  getObstacles(sinceMs: number): Obstacles {
    const entries = this.#entries.filter(({ endTimeMs }) => endTimeMs > sinceMs);
    const listRects = (owner: Owner): Rect[] =>
      entries.flatMap((entry) => (entry.owner === owner ? entry.rects : []));
    return {
      rects: listRects('magnifier'),
      outlineRects: listRects('outline'),
      isTransient: entries.some(({ endTimeMs }) => endTimeMs < Infinity),
    };
  }
}
