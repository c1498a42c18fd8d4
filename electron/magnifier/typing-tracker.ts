/** Tells typing from other changes of the screen: it advances along a line, and a clock or a cursor stays. */
import type { Rect } from '../shared/geometry.ts';

/** In pixels. A taller change is not a line of text. */
const MAX_LINE_HEIGHT = 96;
/** A full stop and an apostrophe share a line, but no row. */
const MAX_ROW_GAP = 8;
/** In pixels. A smaller step is another glyph in the same position. */
const [MIN_STEP, MAX_STEP] = [3, 320];
/** The steps in one direction that start the following. A clock's digits make at most two. */
const MIN_STEP_COUNT = 3;
const TRACK_TIMEOUT_MS = 3000;

/** Successive changes on one line. */
interface Track {
  rect: Rect;
  startTimeMs: number;
  changeTimeMs: number;
  /** Negative for steps to the left. */
  stepCount: number;
}

const getRowGap = (a: Rect, b: Rect): number =>
  Math.max(a.y - b.y - b.height, b.y - a.y - a.height);

export class TypingTracker {
  #tracks: Track[] = [];
  #typing?: { track: Track; stepTimeMs: number };

  /** Takes the rectangles that have changed since the previous call. Returns the caret if it has moved. */
  recordChanges(rects: Rect[], nowMs: number): Rect | undefined {
    this.#tracks = this.#tracks.filter(
      ({ changeTimeMs }) => nowMs - changeTimeMs < TRACK_TIMEOUT_MS,
    );
    if (this.#typing && nowMs - this.#typing.stepTimeMs > TRACK_TIMEOUT_MS)
      this.#typing = undefined;
    const track = this.#advanceTracks(rects, nowMs).find((candidate) => this.#isTyping(candidate));
    if (!track) return undefined;
    this.#typing = { track, stepTimeMs: nowMs };
    // An insertion shifts the rest of its line, so the caret is near the change's left edge.
    const { width, height } = track.rect;
    return { ...track.rect, width: Math.min(width, 2 * height) };
  }

  /** Returns the tracks that have made a step. */
  #advanceTracks(rects: Rect[], nowMs: number): Track[] {
    const unmatchedRects = new Set(rects.filter(({ height }) => height <= MAX_LINE_HEIGHT));
    const pairs = [...unmatchedRects]
      .flatMap((rect) =>
        this.#tracks.map((track) => ({ rect, track, step: rect.x - track.rect.x })),
      )
      .filter(
        ({ rect, track, step }) =>
          getRowGap(rect, track.rect) < MAX_ROW_GAP && Math.abs(step) <= MAX_STEP,
      )
      .sort((a, b) => Math.abs(a.step) - Math.abs(b.step));
    const steppedTracks: Track[] = [];
    for (const { rect, track, step } of pairs) {
      if (track.changeTimeMs === nowMs || !unmatchedRects.delete(rect)) continue;
      [track.rect, track.changeTimeMs] = [rect, nowMs];
      if (Math.abs(step) < MIN_STEP) continue;
      track.stepCount = Math.sign(step) + (step * track.stepCount > 0 ? track.stepCount : 0);
      steppedTracks.push(track);
    }
    for (const rect of unmatchedRects)
      this.#tracks.push({ rect, startTimeMs: nowMs, changeTimeMs: nowMs, stepCount: 0 });
    return steppedTracks;
  }

  #isTyping(track: Track): boolean {
    const typing = this.#typing;
    if (track === typing?.track) return true;
    const hasAdvanced = Math.abs(track.stepCount) >= MIN_STEP_COUNT;
    if (!typing) return hasAdvanced;
    // Typing that continues elsewhere starts a new track. On a nearby line, one step confirms it.
    const isNear = getRowGap(track.rect, typing.track.rect) < MAX_LINE_HEIGHT;
    return track.startTimeMs >= typing.stepTimeMs && (isNear || hasAdvanced);
  }
}
