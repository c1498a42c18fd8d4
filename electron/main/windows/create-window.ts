import { setTimeout } from 'node:timers/promises';
import { BrowserWindow, nativeTheme, type BrowserWindowConstructorOptions } from 'electron';
import { IS_WAYLAND } from '../../platform/os.ts';
import { getPackagePath } from '../../platform/package-root.ts';
import { getRendererSession, ORIGIN } from '../app/security.ts';

export const ICON_PATH = getPackagePath('build', 'icon.png');

/** The time for a window to fade out, and for the windows beneath it to be drawn. */
const WINDOW_HIDE_MS = 300;

export const waitForWindowHide = (): Promise<void> => setTimeout(WINDOW_HIDE_MS);

/** The windows that have had a key press or a click since they got the focus. */
const windowsWithInput = new WeakSet<BrowserWindow>();

function trackInput(window: BrowserWindow): void {
  window.on('blur', () => windowsWithInput.delete(window));
  window.webContents.on('input-event', (_, { type }) => {
    if (/^(rawKeyDown|keyDown|mouseDown)$/.test(type)) windowsWithInput.add(window);
  });
}

/** Wayland gives Chromium the clipboard only then. This is always false on other systems. */
export function hasFocusedWindowWithInput(): boolean {
  const window = BrowserWindow.getFocusedWindow();
  return window !== null && windowsWithInput.has(window);
}

/** route selects the component, as in renderer/mount.ts. The window starts hidden. */
export function createWindow(
  route: string,
  options: BrowserWindowConstructorOptions,
): BrowserWindow {
  const window = new BrowserWindow({
    show: false,
    icon: ICON_PATH,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1b1d22' : '#ffffff',
    ...options,
    webPreferences: {
      ...options.webPreferences,
      preload: getPackagePath('dist', 'preload', 'preload.cjs'),
      session: getRendererSession(),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  if (IS_WAYLAND) trackInput(window);
  // Loading rejects if the window closes early, which is not an error.
  window.loadURL(`${ORIGIN}/index.html#${route}`).catch(() => undefined);
  return window;
}

/** On Wayland a hidden window may never paint, and so never emit ready-to-show. */
export function runWhenReadyToShow(window: BrowserWindow, callback: () => void): void {
  if (IS_WAYLAND) window.webContents.once('did-finish-load', callback);
  else window.once('ready-to-show', callback);
}
