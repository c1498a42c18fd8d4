/** The part of an enlarged image that a window shows. All lengths are in physical pixels. */
import {
  clampNumber,
  createRectAtOrigin,
  getSize,
  intersectRects,
  type Point,
  type Rect,
  type Size,
} from './geometry.ts';

/** A rectangle of the image that results from enlarging all of `area` by `zoom`. */
export interface View extends Rect {
  zoom: number;
  /** A screen or a region in desktop coordinates, or a window or a document at the origin. */
  area: Rect;
  /** Rectangles of the area that are blacked out before it is upscaled. */
  redactions?: Rect[];
}

/** Equal for views that have the same redactions, and empty for none. */
export function getRedactionKey(view?: View): string {
  return view?.redactions?.length ? JSON.stringify(view.redactions) : '';
}

/**
 * Returns the view of canvasSize that shows point, in area, at anchor on the canvas, as far as the
 * area's edges allow. The default anchor is the canvas's centre.
 */
export function createView(
  area: Rect,
  zoom: number,
  canvasSize: Size,
  point: Point,
  anchor?: Point,
): View {
  const getStart = (axis: keyof Point, side: keyof Size): number => {
    const maxStart = Math.floor(area[side] * zoom) - canvasSize[side];
    const start = point[axis] * zoom - (anchor?.[axis] ?? canvasSize[side] / 2);
    return Math.round(maxStart < 0 ? maxStart / 2 : clampNumber(start, 0, maxStart));
  };
  return {
    x: getStart('x', 'width'),
    y: getStart('y', 'height'),
    ...getSize(canvasSize),
    zoom,
    area,
  };
}

/** Returns the pixels of the view's area that the view shows. */
export function getSourceRect({ x, y, width, height, zoom, area }: View): Rect {
  const [left, top] = [Math.floor(x / zoom), Math.floor(y / zoom)];
  const [right, bottom] = [Math.ceil((x + width) / zoom), Math.ceil((y + height) / zoom)];
  const unclipped = { x: left, y: top, width: right - left, height: bottom - top };
  return intersectRects(unclipped, createRectAtOrigin(area)) ?? createRectAtOrigin(area);
}
