/** Moves and resizes a region, which stays within its frame and keeps at least one pixel. */
import { clampNumber, type Point, type Rect, type Size } from '../../electron/shared/geometry.ts';

/** x and y are 0 for the left or top edge, 1 for the opposite edge, and 0.5 for neither. */
export type Handle = Point;

export const HANDLES: Handle[] = [0, 0.5, 1]
  .flatMap((y) => [0, 0.5, 1].map((x) => ({ x, y })))
  .filter(({ x, y }) => x !== 0.5 || y !== 0.5);

export function moveRegion(region: Rect, offset: Point, frame: Size): Rect {
  return {
    ...region,
    x: clampNumber(region.x + offset.x, 0, frame.width - region.width),
    y: clampNumber(region.y + offset.y, 0, frame.height - region.height),
  };
}

/** Returns the start and length along one axis. An edge may cross the opposite one. */
function dragEdge(start: number, length: number, edge: number, position: number): [number, number] {
  if (edge === 0.5) return [start, length];
  const fixedPosition = edge === 0 ? start + length : start;
  if (position === fixedPosition) return [edge === 0 ? position - 1 : position, 1];
  return [Math.min(position, fixedPosition), Math.abs(position - fixedPosition)];
}

/** point must be within the frame. */
export function dragHandle(region: Rect, handle: Handle, point: Point): Rect {
  const [x, width] = dragEdge(region.x, region.width, handle.x, point.x);
  const [y, height] = dragEdge(region.y, region.height, handle.y, point.y);
  return { x, y, width, height };
}
