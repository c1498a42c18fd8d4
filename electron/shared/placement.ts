/** Keeps a magnifier's window and its source apart, so that it never magnifies itself. */
import {
  clampNumber,
  containsRect,
  createRectAtOrigin,
  intersectRects,
  padRect,
  translateRect,
  type Point,
  type Rect,
  type Size,
} from './geometry.ts';
import { createView, getSourceRect, type View } from './view.ts';

/** Between a lens and its source: the model's margin, plus the pointer's movement in one frame. */
export const LENS_GAP_PX = 48;
/** Where there is room. Text that scrolls out from under the lens is then upscaled before it is in view. */
const PREFERRED_GAP_PX = 88;

const SIDES = ['below', 'right', 'above', 'left'] as const;
export type Side = (typeof SIDES)[number];

export const getCentre = ({ x, y, width, height }: Rect): Point => ({
  x: x + width / 2,
  y: y + height / 2,
});

/** Returns a rectangle of size, gap away from one side of other, and aligned with centre within bounds. */
function placeBeside(
  other: Rect,
  side: Side,
  size: Size,
  gap: number,
  centre: Point,
  bounds: Size,
): Rect {
  const { width, height } = size;
  const x = clampNumber(Math.round(centre.x - width / 2), 0, bounds.width - width);
  const y = clampNumber(Math.round(centre.y - height / 2), 0, bounds.height - height);
  const corners = {
    below: { x, y: other.y + other.height + gap },
    right: { x: other.x + other.width + gap, y },
    above: { x, y: other.y - gap - height },
    left: { x: other.x - gap - width, y },
  };
  return { ...corners[side], width, height };
}

/** Reduces requested, if necessary, so that the lens fits beside its source anywhere on screen. */
export function fitLensSize(requested: Size, zoom: number, screen: Size): Size {
  // Rounding adds up to two pixels to the source, and one to the space that each side needs.
  const getBesideFactor = (side: keyof Size): number =>
    (screen[side] - 2 * LENS_GAP_PX - 4) / (requested[side] * (2 + 1 / zoom));
  const screenFactor = Math.min(screen.width / requested.width, screen.height / requested.height);
  const factor = Math.min(
    1,
    screenFactor,
    Math.max(getBesideFactor('width'), getBesideFactor('height')),
  );
  return {
    width: Math.floor(requested.width * factor),
    height: Math.floor(requested.height * factor),
  };
}

/** rect is relative to the screen. The lens stays on previousSide for as long as it fits there. */
export function placeLens(view: View, previousSide: Side = SIDES[0]): { side: Side; rect: Rect } {
  const source = getSourceRect(view);
  const { area } = view;
  const placeOnSide = (side: Side, gap: number): Rect =>
    placeBeside(source, side, view, gap, getCentre(source), area);
  const side =
    [previousSide, ...SIDES].find((candidate) =>
      containsRect(createRectAtOrigin(area), placeOnSide(candidate, LENS_GAP_PX)),
    ) ?? previousSide;
  const { x, y, width, height } = placeOnSide(side, PREFERRED_GAP_PX);
  const corner = {
    x: clampNumber(x, 0, area.width - width),
    y: clampNumber(y, 0, area.height - height),
  };
  return { side, rect: { ...corner, width, height } };
}

/** Returns the nearest view whose source avoids desktopRects, or view itself if there is none. */
export function moveViewOffObstacles(view: View, desktopRects: Rect[]): View {
  const { area, zoom } = view;
  const source = getSourceRect(view);
  const obstacles = desktopRects.map((rect) => translateRect(rect, area, -1));
  const gap = LENS_GAP_PX / 3;
  const isClear = (rect: Rect): boolean =>
    !obstacles.some((obstacle) => intersectRects(padRect(rect, gap), obstacle));
  if (isClear(source)) return view;
  const getDistance = (rect: Rect): number => Math.hypot(rect.x - source.x, rect.y - source.y);
  const listNeighbours = (rect: Rect): Rect[] =>
    obstacles.flatMap((obstacle) =>
      SIDES.map((side) => placeBeside(obstacle, side, rect, gap, getCentre(rect), area)),
    );
  // The second move reaches the corner between two obstacles.
  const [nearest] = listNeighbours(source)
    .flatMap((rect) => [rect, ...listNeighbours(rect)])
    .filter((rect) => containsRect(createRectAtOrigin(area), rect) && isClear(rect))
    .sort((a, b) => getDistance(a) - getDistance(b));
  return nearest ? createView(area, zoom, view, getCentre(nearest)) : view;
}

/** Returns the parts of rect that are outside hole: above, below, left and right of it. */
export function subtractRect(rect: Rect, hole: Rect): Rect[] {
  const overlap = intersectRects(rect, hole);
  if (!overlap) return [rect];
  const [right, bottom] = [overlap.x + overlap.width, overlap.y + overlap.height];
  const { x, y, width, height } = rect;
  return [
    { x, y, width, height: overlap.y - y },
    { x, y: bottom, width, height: y + height - bottom },
    { ...overlap, x, width: overlap.x - x },
    { ...overlap, x: right, width: x + width - right },
  ].filter((part) => part.width > 0 && part.height > 0);
}

/** Shrinks requested until it meets no obstacle. Returns undefined if an obstacle meets required. */
export function excludeObstacles(
  requested: Rect,
  required: Rect,
  obstacles: Rect[],
): Rect | undefined {
  let [left, top] = [requested.x, requested.y];
  let [right, bottom] = [left + requested.width, top + requested.height];
  const getRemainder = (): Rect => ({ x: left, y: top, width: right - left, height: bottom - top });
  for (const obstacle of obstacles) {
    if (!intersectRects(obstacle, getRemainder())) continue;
    const { x, y, width, height } = obstacle;
    if (y >= required.y + required.height) bottom = y;
    else if (y + height <= required.y) top = y + height;
    else if (x >= required.x + required.width) right = x;
    else if (x + width <= required.x) left = x + width;
    else return undefined;
  }
  return getRemainder();
}
