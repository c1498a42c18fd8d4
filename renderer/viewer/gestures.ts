/** Pans and zooms a camera by wheel, trackpad, pointer, touch and keys. */
import type { Point } from '../../electron/shared/geometry.ts';
import { ARROW_DIRECTIONS, getPhysicalPoint } from '../shared/pointer-input.ts';
import type { Camera } from './camera.svelte.ts';
import type { Attachment } from 'svelte/attachments';
import { on } from 'svelte/events';

const ZOOM_LEVELS = [0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 36];
/** The deltaY that doubles the zoom. A trackpad's pinch arrives as Ctrl+wheel with smaller deltas. */
const [WHEEL_DOUBLING_DELTA, PINCH_DOUBLING_DELTA] = [360, 70];
const MAX_PINCH_DELTA = 30;
/** In logical pixels. */
const KEY_STEP = 80;

export function stepZoom(camera: Camera, direction: 1 | -1): void {
  const { zoom } = camera.target;
  const nextZoom =
    direction > 0
      ? ZOOM_LEVELS.find((level) => level > zoom * 1.01)
      : ZOOM_LEVELS.findLast((level) => level < zoom / 1.01);
  if (nextZoom) camera.zoomTo(nextZoom);
}

export function panByKey(camera: Camera, { key, shiftKey }: KeyboardEvent): void {
  const direction = ARROW_DIRECTIONS[key];
  const step = -KEY_STEP * devicePixelRatio * (shiftKey ? 4 : 1);
  if (direction) camera.panBy({ x: direction.x * step, y: direction.y * step }, true);
}

export function createWheelAttachment(camera: Camera): Attachment<HTMLElement> {
  return (element) =>
    on(
      element,
      'wheel',
      (event) => {
        event.preventDefault();
        const { deltaX, deltaY, ctrlKey } = event;
        if (Math.abs(deltaX) > Math.abs(deltaY))
          return camera.panBy({ x: -deltaX * devicePixelRatio, y: 0 });
        const isPinch = ctrlKey && Math.abs(deltaY) < MAX_PINCH_DELTA;
        const factor = 2 ** (-deltaY / (isPinch ? PINCH_DOUBLING_DELTA : WHEEL_DOUBLING_DELTA));
        camera.zoomTo(camera.target.zoom * factor, getPhysicalPoint(event, element), !isPinch);
      },
      { passive: false },
    );
}

/** One pointer pans; two also zoom about their midpoint. */
export function createDragAttachment(camera: Camera): Attachment<HTMLElement> {
  const pointers = new Map<number, Point>();
  const getGesture = (): Point & { span: number } => {
    const [a, b = a] = pointers.values();
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) };
  };
  return (element) => {
    const unsubscribers = [
      on(element, 'pointerdown', (event) => {
        element.setPointerCapture(event.pointerId);
        pointers.set(event.pointerId, getPhysicalPoint(event, element));
      }),
      on(element, 'pointermove', (event) => {
        if (!pointers.has(event.pointerId)) return;
        const before = getGesture();
        pointers.set(event.pointerId, getPhysicalPoint(event, element));
        const after = getGesture();
        camera.panBy({ x: after.x - before.x, y: after.y - before.y });
        if (before.span > 0)
          camera.zoomTo((camera.target.zoom * after.span) / before.span, after, false);
      }),
      on(element, 'lostpointercapture', ({ pointerId }) => pointers.delete(pointerId)),
    ];
    return () => unsubscribers.forEach((unsubscribe) => unsubscribe());
  };
}
