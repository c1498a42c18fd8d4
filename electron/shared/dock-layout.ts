/** Where a dock lies, and which part of its screen it can show. */
import { getBoundingRect, type Point, type Rect } from './geometry.ts';
import type { DockEdge } from './magnifier.ts';

const OPPOSITE_EDGES = { top: 'bottom', right: 'left', bottom: 'top', left: 'right' } as const;

/** Returns the coordinate and the side that cross edge, and whether edge is at their start. */
function getAxis(edge: DockEdge): [start: keyof Point, side: 'width' | 'height', isStart: boolean] {
  const isStart = edge === 'top' || edge === 'left';
  return edge === 'top' || edge === 'bottom' ? ['y', 'height', isStart] : ['x', 'width', isStart];
}

/** Returns the part of bounds that is within size of edge. */
function getStrip(bounds: Rect, edge: DockEdge, size: number): Rect {
  const [start, side, isStart] = getAxis(edge);
  const { x, y, width, height } = bounds;
  const offset = isStart ? 0 : bounds[side] - size;
  return { x, y, width, height, [start]: bounds[start] + offset, [side]: size };
}

/** Returns how far point is inside one edge of bounds. */
export function getEdgeDistance(bounds: Rect, edge: DockEdge, point: Point): number {
  const [start, side, isStart] = getAxis(edge);
  return isStart ? point[start] - bounds[start] : bounds[start] + bounds[side] - point[start];
}

/** A dock takes at most half of workArea. */
export function getMaxDockSize(workArea: Rect, edge: DockEdge): number {
  return workArea[getAxis(edge)[1]] >> 1;
}

export function placeDock(workArea: Rect, edge: DockEdge, size: number): Rect {
  return getStrip(workArea, edge, Math.min(size, getMaxDockSize(workArea, edge)));
}

/** Returns the part of screen between edge and dock. It may be empty. */
function getStripBeside(screen: Rect, edge: DockEdge, dock: Rect): Rect {
  const [, side, isStart] = getAxis(edge);
  const size = getEdgeDistance(screen, edge, dock) - (isStart ? 0 : dock[side]);
  return getStrip(screen, edge, Math.max(0, size));
}

/**
 * Returns the part of screen that the dock shows for point, which never includes the dock. If point is
 * on a taskbar between the dock and the screen's edge, that is the taskbar.
 */
export function getDockArea(screen: Rect, edge: DockEdge, dock: Rect, point: Point): Rect {
  const taskbar = getStripBeside(screen, edge, dock);
  const size = taskbar[getAxis(edge)[1]];
  const isOnTaskbar = size > 0 && getEdgeDistance(screen, edge, point) <= size;
  return isOnTaskbar ? taskbar : getStripBeside(screen, OPPOSITE_EDGES[edge], dock);
}

/** Returns dock, extended to edge of desktop. X11 can reserve only such a rectangle. */
export function getStrutRect(desktop: Rect, edge: DockEdge, dock: Rect): Rect {
  const [start, side] = getAxis(edge);
  return getBoundingRect(dock, { ...dock, [start]: getStrip(desktop, edge, 0)[start], [side]: 0 });
}
