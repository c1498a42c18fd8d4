/** What an X11 window manager knows about a window's visibility and frame. */
import type { Display } from 'x11';
import type { Rect } from '../../shared/geometry.ts';
import type { WindowArea } from '../../shared/ipc/capture-service.ts';
import { readProperty, sendX11Request } from './connection.ts';

const VIEWABLE = 2;
export const ALL_WORKSPACES = 0xffffffff;

export function internAtom({ client }: Display, name: string): Promise<number> {
  return sendX11Request((callback) => client.InternAtom(false, name, callback));
}

/** Returns a property's 32-bit values, or none if it is not set. */
async function readIntegers(display: Display, windowId: number, name: string): Promise<number[]> {
  const property = await readProperty(display, windowId, await internAtom(display, name));
  return property ? [...new Uint32Array(new Uint8Array(property.data).buffer)] : [];
}

function addExtents(
  rect: Rect,
  [left = 0, right = 0, top = 0, bottom = 0]: number[],
  sign: 1 | -1,
): Rect {
  return {
    x: rect.x - sign * left,
    y: rect.y - sign * top,
    width: rect.width + sign * (left + right),
    height: rect.height + sign * (top + bottom),
  };
}

/** Returns undefined for the desktop's background, and for a window that is not on the screen. */
export async function readVisibleBounds(
  display: Display,
  windowId: number,
  clientBounds: Rect,
): Promise<Pick<WindowArea, 'contentBounds' | 'outerBounds'> | undefined> {
  const [attributes, backgroundType, types, [workspace], [currentWorkspace], frame, shadow] =
    await Promise.all([
      sendX11Request<{ mapState: number }>((callback) =>
        display.client.GetWindowAttributes(windowId, callback),
      ).catch(() => undefined),
      internAtom(display, '_NET_WM_WINDOW_TYPE_DESKTOP'),
      readIntegers(display, windowId, '_NET_WM_WINDOW_TYPE'),
      readIntegers(display, windowId, '_NET_WM_DESKTOP'),
      readIntegers(display, display.screen[0].root, '_NET_CURRENT_DESKTOP'),
      readIntegers(display, windowId, '_NET_FRAME_EXTENTS'),
      readIntegers(display, windowId, '_GTK_FRAME_EXTENTS'),
    ]);
  // A compositing window manager may keep the windows of other workspaces mapped.
  const isOnWorkspace = [undefined, ALL_WORKSPACES, currentWorkspace].includes(workspace);
  if (attributes?.mapState !== VIEWABLE || !isOnWorkspace || types.includes(backgroundType))
    return undefined;
  const contentBounds = addExtents(clientBounds, shadow, -1);
  return { contentBounds, outerBounds: addExtents(contentBounds, frame, 1) };
}
