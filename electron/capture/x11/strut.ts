/** Reserves an edge of the desktop, as the Extended Window Manager Hints specify. */
import { getStrutRect } from '../../shared/dock-layout.ts';
import { intersectRects, type Rect } from '../../shared/geometry.ts';
import type { DockEdge } from '../../shared/magnifier.ts';
import { connectUntilAborted } from './live.ts';
import { ALL_WORKSPACES, internAtom } from './window-bounds.ts';

const [ATOM_TYPE, CARDINAL_TYPE] = [4, 6];
const REPLACE_MODE = 0;
/** In the order of _NET_WM_STRUT_PARTIAL. */
const STRUT_EDGES = ['left', 'right', 'top', 'bottom'];
const ATOM_NAMES = [
  '_NET_WM_WINDOW_TYPE',
  '_NET_WM_WINDOW_TYPE_DOCK',
  '_NET_WM_DESKTOP',
  '_NET_WM_STRUT_PARTIAL',
];

/** Returns the 12 values of _NET_WM_STRUT_PARTIAL. They are 0 if the strut would cover another screen. */
export function computeStrut(desktop: Rect, screens: Rect[], edge: DockEdge, dock: Rect): number[] {
  const values = Array<number>(12).fill(0);
  const strut = getStrutRect(desktop, edge, dock);
  if (screens.filter((screen) => intersectRects(screen, strut)).length > 1) return values;
  const { x, y, width, height } = strut;
  const index = STRUT_EDGES.indexOf(edge);
  const [size, start, length] = index < 2 ? [width, y, height] : [height, x, width];
  values[index] = size;
  values.splice(4 + 2 * index, 2, start, start + length - 1);
  return values;
}

/**
 * The dock bypasses the window manager, to stay above a full-screen window. A managed window of one
 * pixel, beneath it, therefore holds the strut. The server destroys that window when signal aborts.
 */
export async function openStrut(
  signal: AbortSignal,
  screens: Rect[],
): Promise<(edge: DockEdge, dock: Rect) => void> {
  const display = await connectUntilAborted(signal);
  const [{ client }, [{ root, pixel_width: width, pixel_height: height }]] = [
    display,
    display.screen,
  ];
  const [typeAtom, dockAtom, workspaceAtom, strutAtom] = await Promise.all(
    ATOM_NAMES.map((name) => internAtom(display, name)),
  );
  const windowId = client.AllocID();
  function setProperty(atom: number, type: number, values: number[]): void {
    const data = Buffer.from(Uint32Array.from(values).buffer);
    client.ChangeProperty(REPLACE_MODE, windowId, atom, type, 32, data);
  }
  client.CreateWindow(windowId, root, 0, 0, 1, 1);
  setProperty(typeAtom, ATOM_TYPE, [dockAtom]);
  setProperty(workspaceAtom, CARDINAL_TYPE, [ALL_WORKSPACES]);
  return (edge, dock) => {
    setProperty(
      strutAtom,
      CARDINAL_TYPE,
      computeStrut({ x: 0, y: 0, width, height }, screens, edge, dock),
    );
    client.MoveWindow(windowId, dock.x, dock.y);
    client.MapWindow(windowId);
  };
}
