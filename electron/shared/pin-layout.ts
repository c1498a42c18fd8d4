/** The size and position of a pin's window, in logical pixels. */
import type { Rect, Size } from './geometry.ts';

export const PIN_BAR_HEIGHT = 28;
export const MIN_PIN_SIZE = { width: 170, height: PIN_BAR_HEIGHT + 40 };
const MAX_WORK_AREA_FRACTION = 0.4;
const CASCADE_OFFSET = 32;
const MAX_CASCADE_COUNT = 10;

/**
 * The image has its size on the screen, unless that is too large. The first pin is in the work area's
 * top left corner, and each later one is offset from it, so that none hides another's bar.
 */
export function getPinBounds(
  imageSize: Size,
  { workArea, scaleFactor }: { workArea: Rect; scaleFactor: number },
  cascadeIndex: number,
): Rect {
  const factor = Math.min(
    1 / scaleFactor,
    (workArea.width * MAX_WORK_AREA_FRACTION) / imageSize.width,
    (workArea.height * MAX_WORK_AREA_FRACTION) / imageSize.height,
  );
  const width = Math.max(MIN_PIN_SIZE.width, Math.ceil(imageSize.width * factor));
  const height = Math.max(
    MIN_PIN_SIZE.height,
    Math.ceil(imageSize.height * factor) + PIN_BAR_HEIGHT,
  );
  const offset = CASCADE_OFFSET * (1 + (cascadeIndex % MAX_CASCADE_COUNT));
  return { x: workArea.x + offset, y: workArea.y + offset, width, height };
}
