import { ZOOM_STEP } from '../../electron/shared/magnifier.ts';

/** The deltaY of one notch of a mouse wheel. */
const WHEEL_NOTCH_DELTA = 120;
const KEY_STEP_COUNTS: Partial<Record<string, number>> = {
  '+': 1,
  '=': 1,
  ArrowUp: 1,
  '-': -1,
  ArrowDown: -1,
};

/** Returns the factor by which a key or a turn of the wheel changes the zoom. */
export function getZoomFactor(event: KeyboardEvent | WheelEvent): number {
  return (
    ZOOM_STEP **
    ('key' in event ? (KEY_STEP_COUNTS[event.key] ?? 0) : -event.deltaY / WHEEL_NOTCH_DELTA)
  );
}
