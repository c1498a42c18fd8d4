/** Windows that lie over other programs' windows. */
import {
  screen as displays,
  type BaseWindow,
  type BaseWindowConstructorOptions,
  type BrowserWindow,
  type BrowserWindowConstructorOptions,
  type Display,
} from 'electron';
import { IS_MAC, IS_WAYLAND } from '../../platform/os.ts';
import type { Size } from '../../shared/geometry.ts';
import type { FrozenScreen } from '../../shared/ipc/capture-service.ts';
import { createWindow } from './create-window.ts';

type ScreenLocation = Pick<FrozenScreen, 'id' | 'bounds' | 'logicalBounds'>;

/** In logical pixels. */
const CORNER_INSET = 16;

/** Only a panel shows over another program's full screen without ending it. */
export const MAC_PANEL_OPTIONS = IS_MAC && {
  type: 'panel',
  acceptFirstMouse: true,
  resizable: false,
};

const OVERLAY_OPTIONS: BaseWindowConstructorOptions = {
  frame: false,
  enableLargerThanScreen: true,
  roundedCorners: false,
  skipTaskbar: true,
  // A shadow would make the window larger than its screen until it fills that.
  hasShadow: !IS_WAYLAND,
  ...MAC_PANEL_OPTIONS,
};

/** For an overlay that never takes the keyboard focus. On X11 it bypasses the window manager. */
export const PASSIVE_OPTIONS: BaseWindowConstructorOptions = {
  ...OVERLAY_OPTIONS,
  width: 1,
  height: 1,
  focusable: false,
  hasShadow: false,
  // On Windows an invisible frame would offset the window's shape.
  thickFrame: false,
};

export function keepOnTop(overlay: BaseWindow): void {
  overlay.removeMenu();
  overlay.setAlwaysOnTop(true, 'screen-saver');
  overlay.setVisibleOnAllWorkspaces(true, {
    visibleOnFullScreen: true,
    skipTransformProcessType: true,
  });
}

/** On macOS both use the system's id. Elsewhere the ids differ, so positions are compared. */
export function findDisplay({ id, bounds, logicalBounds }: ScreenLocation): Display {
  if (logicalBounds) return displays.getDisplayMatching(logicalBounds);
  if (IS_MAC)
    return (
      displays.getAllDisplays().find((display) => display.id === id) ?? displays.getPrimaryDisplay()
    );
  const centre = { x: bounds.x + (bounds.width >> 1), y: bounds.y + (bounds.height >> 1) };
  const { x, y } = displays.screenToDipPoint(centre);
  return displays.getDisplayNearestPoint({ x: Math.round(x), y: Math.round(y) });
}

/** The overlay covers display, unless options give other bounds. */
export function createDisplayOverlay(
  route: string,
  display: Display,
  options: BrowserWindowConstructorOptions = {},
): BrowserWindow {
  const overlay = createWindow(route, {
    ...display.bounds,
    ...OVERLAY_OPTIONS,
    backgroundColor: '#000000',
    ...options,
  });
  keepOnTop(overlay);
  return overlay;
}

export function createOverlay(
  route: string,
  screen: ScreenLocation,
  options?: BrowserWindowConstructorOptions,
): BrowserWindow {
  return createDisplayOverlay(route, findDisplay(screen), options);
}

export function showOverlay(overlay: BrowserWindow): void {
  // On Linux this also shows the window, so it can't be set earlier. macOS would move it to a new space.
  if (!IS_MAC) overlay.setFullScreen(true);
  overlay.show();
}

/** A message in the primary screen's top right corner, which never takes the keyboard focus. */
export function createCornerWindow(route: string, size: Size): BrowserWindow {
  const { x, y, width } = displays.getPrimaryDisplay().workArea;
  return createWindow(route, {
    ...size,
    x: x + width - size.width - CORNER_INSET,
    y: y + CORNER_INSET,
    frame: false,
    roundedCorners: false,
    resizable: false,
    focusable: false,
    thickFrame: false,
    ...MAC_PANEL_OPTIONS,
    alwaysOnTop: true,
    skipTaskbar: true,
  });
}
