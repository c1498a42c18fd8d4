/** A strip along one edge of a screen that shows the pointer's surroundings. */
import { openAppBar } from '../../capture/app-bar.ts';
import { openStrut } from '../../capture/x11/strut.ts';
import { IS_MAC, IS_X11 } from '../../platform/os.ts';
import {
  getDockArea,
  getEdgeDistance,
  getMaxDockSize,
  placeDock,
} from '../../shared/dock-layout.ts';
import {
  clampNumber,
  containsRect,
  getSize,
  padRect,
  type Rect,
  type Size,
} from '../../shared/geometry.ts';
import {
  DOCK_EDGES,
  DOCK_SIZE_RANGE,
  getNextValue,
  stepValue,
  type DockEdge,
} from '../../shared/magnifier.ts';
import type { AppContext } from '../app/context.ts';
import { openLiveOverlay, type LiveOverlay } from './live-overlay.ts';
import type { MagnifierSession } from './session.ts';

/** In logical pixels. */
const ROUNDING_TOLERANCE = 2;
const RESTORE_DELAY_MS = 20;

type ReserveSpace = (edge: DockEdge, dock: Rect) => void;

/** macOS has no public way to reserve an edge. */
async function openReservation(
  { input, window }: LiveOverlay,
  signal: AbortSignal,
): Promise<ReserveSpace | undefined> {
  if (IS_MAC) return undefined;
  const screens = input.layout.screens.map(({ bounds }) => bounds);
  return IS_X11 ? openStrut(signal, screens) : openAppBar(signal, window.getNativeWindowHandle());
}

export async function openDock(context: AppContext, session: MagnifierSession): Promise<void> {
  const { settings } = context;
  // A resizable window's edges would pass the drag to the window manager, which ignores the dock.
  const overlay = await openLiveOverlay(context, session, 'dock', { resizable: false });
  const { input, window } = overlay;
  const { screen } = input.pointer;
  // The work area is from before the dock reserved its part.
  const { workArea, scaleFactor } = screen.display;
  let reserveSpace: ReserveSpace | undefined;
  let isResizing = false;
  let [boundsKey, reservationKey] = ['', ''];

  /** In logical pixels. */
  function getDockSize(): number {
    const { dockEdge, dockSize } = settings.current;
    const maxSize = Math.min(DOCK_SIZE_RANGE.max, getMaxDockSize(workArea, dockEdge));
    if (!isResizing) return Math.min(dockSize, maxSize);
    const distance = getEdgeDistance(
      input.layout.convertToPhysical(workArea),
      dockEdge,
      input.focus,
    );
    return clampNumber(Math.round(distance / scaleFactor), DOCK_SIZE_RANGE.min, maxSize);
  }

  const getDockBounds = (): Rect => placeDock(workArea, settings.current.dockEdge, getDockSize());
  const getPhysicalSize = (): Size => getSize(input.layout.convertToPhysical(getDockBounds()));

  function changeSize(direction: 1 | -1): { size: Size; isAtLimit: boolean } {
    const previousSize = getDockSize();
    settings.changeSettings({ dockSize: stepValue(previousSize, direction, DOCK_SIZE_RANGE) });
    return { size: getPhysicalSize(), isAtLimit: getDockSize() === previousSize };
  }

  function updateWindow(): void {
    const [edge, bounds] = [settings.current.dockEdge, getDockBounds()];
    const rect = input.layout.convertToPhysical(bounds);
    // At a fractional scale, rounding can move each edge by a pixel.
    const obstacle = padRect(rect, Number.isInteger(scaleFactor) ? 0 : 1);
    const nextKey = JSON.stringify([edge, bounds]);
    if (nextKey !== boundsKey) {
      boundsKey = nextKey;
      session.boundsHistory.recordBounds('magnifier', [obstacle]);
      window.setBounds(bounds);
      if (isResizing) input.setReadout(`${rect.width} × ${rect.height}`);
    }
    // Maximised windows are laid out again only when a drag has ended.
    if (reserveSpace && !isResizing && nextKey !== reservationKey) {
      reservationKey = nextKey;
      reserveSpace(edge, rect);
    }
    const area =
      input.pointer.screen === screen
        ? getDockArea(screen.bounds, edge, obstacle, input.focus)
        : input.pointer.screen.bounds;
    session.sendState({ mode: 'dock', ...overlay.createState(area, rect), edge });
  }

  function setDockResizing(nextIsResizing: boolean): void {
    const [dockSize, hasEnded] = [getDockSize(), isResizing && !nextIsResizing];
    isResizing = nextIsResizing;
    if (hasEnded) settings.changeSettings({ dockSize });
    else updateWindow();
  }

  // Chromium on Windows moves every window into a changed work area, which now excludes the dock's space.
  // It then ignores any move until its next task.
  function restoreBounds(): void {
    if (session.signal.aborted) return;
    const bounds = getDockBounds();
    if (!containsRect(padRect(bounds, ROUNDING_TOLERANCE), window.getBounds()))
      window.setBounds(bounds);
  }
  if (process.platform === 'win32')
    window.on('move', () => setTimeout(restoreBounds, RESTORE_DELAY_MS));

  const running = overlay.runMode({
    updateWindow,
    changeSize,
    changeShape: () =>
      settings.changeSettings({ dockEdge: getNextValue(DOCK_EDGES, settings.current.dockEdge) }),
    handlers: { setDockResizing },
  });
  const reserving = openReservation(overlay, session.signal).then((reservation) => {
    reserveSpace = reservation;
    if (!session.signal.aborted) updateWindow();
  });
  await Promise.all([running, reserving]);
}
