/** Moves a magnifier's focus so that typing stays in its view. */
import { setTimeout } from 'node:timers/promises';
import { powerMonitor, systemPreferences } from 'electron';
import type { Point, Rect } from '../../shared/geometry.ts';
import { getCentre } from '../../shared/placement.ts';
import type { MagnifierSession } from './session.ts';

const [TYPING_POLL_MS, IDLE_POLL_MS] = [80, 500];
/** The system's idle time counts whole seconds, so only after this can it exclude the pointer's input. */
const POINTER_REST_MS = 1000;
/** The view moves when the caret is within this fraction of its edge. */
const EDGE_FRACTION = 0.15;
const [GLIDE_MS, GLIDE_STEP_MS] = [240, 16];

/** All positions are in desktop coordinates. */
export interface FollowedView {
  /** Returns undefined while typing is not to be followed. */
  getSource(): { area: Rect; rect: Rect } | undefined;
  getPointerMoveTimeMs(): number;
  setFocus(focus: Point): void;
}

/** Returns the centre of a view that shows caret. It is that of source on an axis that needs no move. */
function getCaretFocus(source: Rect, caret: Rect): Point {
  const [current, target] = [getCentre(source), getCentre(caret)];
  const getCoordinate = (axis: keyof Point, length: number): number =>
    Math.abs(target[axis] - current[axis]) > (0.5 - EDGE_FRACTION) * length
      ? target[axis]
      : current[axis];
  return { x: getCoordinate('x', source.width), y: getCoordinate('y', source.height) };
}

async function glideFocus(
  view: FollowedView,
  start: Point,
  end: Point,
  shouldStop: () => boolean,
): Promise<void> {
  const startTimeMs = performance.now();
  const { prefersReducedMotion } = systemPreferences.getAnimationSettings();
  for (let progress = 0; progress < 1;) {
    await setTimeout(GLIDE_STEP_MS);
    if (shouldStop()) return;
    progress = prefersReducedMotion ? 1 : Math.min(1, (performance.now() - startTimeMs) / GLIDE_MS);
    const fraction = (1 - Math.cos(Math.PI * progress)) / 2;
    view.setFocus({
      x: start.x + fraction * (end.x - start.x),
      y: start.y + fraction * (end.y - start.y),
    });
  }
}

/** Runs until the session ends. The screen is searched only while there is input and the pointer rests. */
export async function followTyping(session: MagnifierSession, view: FollowedView): Promise<void> {
  const shouldStop = (): boolean =>
    session.signal.aborted || performance.now() - view.getPointerMoveTimeMs() < POINTER_REST_MS;
  while (!session.signal.aborted) {
    const source = view.getSource();
    const isTyping = source && !shouldStop() && powerMonitor.getSystemIdleTime() === 0;
    const caret = isTyping && (await session.findCaret(source.area));
    if (caret) {
      const [start, end] = [getCentre(source.rect), getCaretFocus(source.rect, caret)];
      if (start.x !== end.x || start.y !== end.y) await glideFocus(view, start, end, shouldStop);
    }
    await setTimeout(isTyping ? TYPING_POLL_MS : IDLE_POLL_MS);
  }
}
