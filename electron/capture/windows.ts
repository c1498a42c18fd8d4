/** Lists and captures the windows of other programs. */
import { Window } from 'node-screenshots';
import type { Display } from 'x11';
import { rethrowWithContext } from '../platform/errors.ts';
import { IS_WAYLAND, IS_X11 } from '../platform/os.ts';
import type { Rect } from '../shared/geometry.ts';
import type { WindowArea } from '../shared/ipc/capture-service.ts';
import type { Raster } from '../shared/raster.ts';
import { captureRaster } from './capture-raster.ts';
import { assertCapturePermitted } from './permission.ts';
import { createWindowFilter } from './window-filter.ts';
import { connectToDisplay, readLegacyTitle, runWithRedirectedWindows } from './x11/connection.ts';
import { readVisibleBounds } from './x11/window-bounds.ts';

export interface DesktopWindow {
  id: number;
  title: string;
  /** In the desktop's physical pixels, or in points on macOS. */
  bounds: Rect;
  capturePixels(): Promise<Raster>;
}

/** Excludes the helper windows of programs. */
const MIN_WINDOW_SIDE = 40;
const WAYLAND_ADVICE = "; on Wayland only XWayland's windows are listed, so capture a region";

/** Returns undefined on an error: a window may close during a query, or lack an X11 property. */
function tryQuery<T>(runQuery: () => T): T | undefined {
  try {
    return runQuery();
  } catch {
    return undefined;
  }
}

function describeWindow(window: Window, legacyTitle?: string): DesktopWindow | undefined {
  const title = tryQuery(() => window.title()) || legacyTitle || window.appName();
  const bounds = { x: window.x(), y: window.y(), width: window.width(), height: window.height() };
  const isTooSmall = Math.max(bounds.width, bounds.height) < MIN_WINDOW_SIDE;
  if (!title || isTooSmall || window.isMinimized()) return undefined;
  const captureWindow = (): Promise<Raster> =>
    captureRaster(window).catch(rethrowWithContext(`can't capture “${title}”`));
  return { id: window.id(), title, bounds, capturePixels: captureWindow };
}

async function listWindows(excludedPid: number, display?: Display): Promise<DesktopWindow[]> {
  const isProgramWindow = createWindowFilter();
  const windows = Window.all().filter(
    (window) => isProgramWindow(window.id()) && tryQuery(() => window.pid()) !== excludedPid,
  );
  const legacyTitles = await Promise.all(
    windows.map(async (window) => display && readLegacyTitle(display, window.id())),
  );
  return windows.flatMap(
    (window, i) => tryQuery(() => describeWindow(window, legacyTitles[i])) ?? [],
  );
}

/**
 * Passes the open windows, except those of excludedPid, to callback, front to back. They can be
 * captured until it settles.
 */
export async function runWithWindows<T>(
  callback: (windows: DesktopWindow[]) => Promise<T>,
  excludedPid = process.pid,
): Promise<T> {
  assertCapturePermitted();
  // Wayland lists no windows, so only those of XWayland can be captured.
  if (IS_WAYLAND && !process.env.DISPLAY) return callback([]);
  const runWithWindowList = async (display?: Display): Promise<T> =>
    callback(await listWindows(excludedPid, display));
  return process.platform === 'linux'
    ? runWithRedirectedWindows(runWithWindowList)
    : runWithWindowList();
}

/** Returns the windows that are on the screen, front to back. Wayland doesn't give their positions. */
export async function listWindowAreas(excludedPid: number): Promise<WindowArea[]> {
  if (IS_WAYLAND) return [];
  using display = IS_X11 ? await connectToDisplay() : undefined;
  const areas = await Promise.all(
    (await listWindows(excludedPid, display)).map(async ({ id, title, bounds }) => {
      const visibleBounds = display
        ? await readVisibleBounds(display, id, bounds)
        : { contentBounds: bounds, outerBounds: bounds };
      return visibleBounds ? [{ id, title, ...visibleBounds }] : [];
    }),
  );
  return areas.flat();
}

/** id comes from runWithWindows. On X11, the caller must keep windows redirected off-screen. */
export function getWindowById(id: number): DesktopWindow {
  const window = Window.all().find((candidate) => candidate.id() === id);
  const desktopWindow = window && describeWindow(window, `window ${id}`);
  if (!desktopWindow) throw new Error('that window is no longer there: choose another');
  return desktopWindow;
}

/** Returns the frontmost window with exactly this title, or else the only one that contains it. */
export function findWindow(windows: DesktopWindow[], title: string): DesktopWindow {
  const normalizeTitle = (text: string): string => text.normalize().toLowerCase();
  const matches = windows.filter((window) =>
    normalizeTitle(window.title).includes(normalizeTitle(title)),
  );
  const exactMatch = matches.find(
    (window) => normalizeTitle(window.title) === normalizeTitle(title),
  );
  if (exactMatch || matches.length === 1) return exactMatch ?? matches[0];
  const formatTitles = (candidates: DesktopWindow[]): string =>
    candidates.map((window) => `“${window.title}”`).join(', ');
  throw new Error(
    matches.length > 1
      ? `“${title}” fits several windows: ${formatTitles(matches)}; give more of the title`
      : `no window's title contains “${title}”; the open windows are: ${formatTitles(windows) || 'none'}${IS_WAYLAND ? WAYLAND_ADVICE : ''}`,
  );
}
