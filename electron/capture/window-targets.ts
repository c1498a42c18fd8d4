/** Converts the windows' bounds to what the region overlay can highlight on one screen. */
import {
  createRectAtOrigin,
  intersectRects,
  isSameRect,
  type Rect,
  type Size,
} from '../shared/geometry.ts';
import type { WindowArea, WindowTarget } from '../shared/ipc/capture-service.ts';

/** areas are front to back. toFrameRect converts from desktop coordinates to the frame's pixels. */
export function listWindowTargets(
  areas: WindowArea[],
  frameSize: Size,
  toFrameRect: (desktopRect: Rect) => Rect,
): WindowTarget[] {
  return areas.flatMap(({ id, title, contentBounds, outerBounds }, index) => {
    const contentRect = toFrameRect(contentBounds);
    const rect = intersectRects(contentRect, createRectAtOrigin(frameSize));
    if (!rect) return [];
    const isCovered = areas
      .slice(0, index)
      .some((above) => intersectRects(above.outerBounds, contentBounds));
    const isWhole = !isCovered && isSameRect(rect, contentRect);
    return { title, rect, hitRect: toFrameRect(outerBounds), windowId: isWhole ? undefined : id };
  });
}
