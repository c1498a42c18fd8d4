/** Input from the pointer and the keyboard. */
import type { Point, Rect } from '../../electron/shared/geometry.ts';

export const ARROW_DIRECTIONS: Partial<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

export function createRectFromCorners(a: Point, b: Point): Rect {
  return {
    x: Math.min(a.x, b.x),
    y: Math.min(a.y, b.y),
    width: Math.abs(a.x - b.x),
    height: Math.abs(a.y - b.y),
  };
}

/** Returns the pointer's position in element, in physical pixels. Pointer events give logical ones. */
export function getPhysicalPoint({ clientX, clientY }: MouseEvent, element: Element): Point {
  const { left, top } = element.getBoundingClientRect();
  return { x: (clientX - left) * devicePixelRatio, y: (clientY - top) * devicePixelRatio };
}

/** Returns one pixel in the arrow key's direction, or ten with Shift. */
export function getArrowKeyOffset({ key, shiftKey }: KeyboardEvent): Point | undefined {
  const direction = ARROW_DIRECTIONS[key];
  const step = shiftKey ? 10 : 1;
  return direction && { x: direction.x * step, y: direction.y * step };
}

/** Returns the key's Latin capital under any layout, which only keyCode has. */
export const getKeyLetter = ({ keyCode }: KeyboardEvent): string => String.fromCharCode(keyCode);

export function isTextField(element: Element | null): boolean {
  return (
    element?.matches(
      'textarea, input:not([type=checkbox], [type=radio], [type=color], [type=range])',
    ) ?? false
  );
}

/** Whether a key is free for the viewer: it has no modifier, and no field or dialog has the focus. */
export function isViewerKey({ ctrlKey, metaKey, altKey, target }: KeyboardEvent): boolean {
  const controls = 'input:not([type=range]), select, textarea, dialog, [popover]';
  return !ctrlKey && !metaKey && !altKey && !(target as Element).closest(controls);
}

/** Returns the CSS that positions an element over a rectangle of physical pixels. */
export function getPositionStyle(
  { x, y, width, height }: Rect,
  pixelRatio = devicePixelRatio,
): string {
  return `left:${x / pixelRatio}px;top:${y / pixelRatio}px;width:${width / pixelRatio}px;height:${height / pixelRatio}px`;
}
