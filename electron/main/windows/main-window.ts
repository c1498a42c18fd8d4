import { app, BrowserWindow, screen } from 'electron';
import { IS_MAC } from '../../platform/os.ts';
import { CHANNELS, type RendererEvent } from '../../shared/ipc/bridge.ts';
import type { MenuCommand } from '../../shared/ipc/document-state.ts';
import type { SettingsStore } from '../app/settings-store.ts';
import type { StateReader } from '../app/state.ts';
import { createWindow, runWhenReadyToShow, waitForWindowHide } from './create-window.ts';

interface MainWindowOptions {
  state: StateReader;
  settings: SettingsStore;
  startsHidden: boolean;
  requestQuit: () => Promise<void>;
}

export class MainWindow {
  readonly window: BrowserWindow;
  #mustStayHidden = false;
  #isShowDeferred = false;

  constructor({ state, settings, startsHidden, requestQuit }: MainWindowOptions) {
    const { windowSize } = settings.current;
    const { workAreaSize } = screen.getPrimaryDisplay();
    const window = (this.window = createWindow('main', {
      title: 'Crispen',
      width: Math.min(windowSize.width, workAreaSize.width),
      height: Math.min(windowSize.height, workAreaSize.height),
      // The toolbar has a button for the menu. On Linux, Alt would show a bar that ignores the theme.
      autoHideMenuBar: process.platform !== 'linux',
      // Otherwise the viewer would upscale each capture while the window is still in the tray.
      paintWhenInitiallyHidden: !startsHidden,
      minWidth: 760,
      minHeight: 480,
      // On macOS a full-screen window that hides, as this does for a capture, leaves a black space.
      fullscreenable: !IS_MAC,
    }));
    if (!startsHidden) runWhenReadyToShow(window, () => this.showWindow());

    let isQuitting = false;
    app.on('before-quit', (event) => (isQuitting = !event.defaultPrevented));
    window.on('close', (event) => {
      const { width, height } = window.getNormalBounds();
      settings.changeSettings({ windowSize: { width, height } });
      if (isQuitting) return;
      event.preventDefault();
      if (settings.current.stayInTray) window.hide();
      else setImmediate(() => void requestQuit());
    });
    window.on('closed', () => app.quit());
    window.webContents.on('render-process-gone', (_, { reason }) => {
      if (!isQuitting && reason !== 'launch-failed') window.reload();
    });

    state.subscribeToState((change) => {
      this.#sendEvent({ change });
      // A shortcut may fail while the window is in the tray.
      if (!isQuitting && (change.permissionError ?? change.notice?.kind === 'error'))
        this.showWindow();
    });
  }

  get isOnScreen(): boolean {
    return this.window.isVisible() && !this.window.isMinimized();
  }

  showWindow(): void {
    this.#isShowDeferred = this.#mustStayHidden;
    if (this.#mustStayHidden) return;
    if (this.window.isMinimized()) this.window.restore();
    this.window.show();
  }

  sendCommand(command: MenuCommand): void {
    this.showWindow();
    this.#sendEvent({ command });
  }

  /** Keeps this window off the screen while callback runs. A call of showWindow takes effect afterwards. */
  async runWithMainWindowHidden<T>(callback: () => Promise<T>): Promise<T> {
    const { window } = this;
    const [wasVisible, wasFocused] = [this.isOnScreen, window.isFocused()];
    this.#mustStayHidden = true;
    try {
      if (wasVisible) {
        window.hide();
        await waitForWindowHide();
      }
      return await callback();
    } finally {
      this.#mustStayHidden = false;
      if (!window.isDestroyed()) {
        if (wasFocused || this.#isShowDeferred) this.showWindow();
        else if (wasVisible) window.showInactive();
      }
    }
  }

  /** Also hides any magnifier and pin, so that no capture contains a Crispen window. */
  runWithAllWindowsHidden<T>(callback: () => Promise<T>): Promise<T> {
    const focusedWindow = BrowserWindow.getFocusedWindow();
    const otherWindows = BrowserWindow.getAllWindows().filter(
      (window) => window !== this.window && window.isVisible() && !window.isMinimized(),
    );
    for (const window of otherWindows) window.hide();
    const hiding = otherWindows.length > 0 ? waitForWindowHide() : Promise.resolve();
    return this.runWithMainWindowHidden(() =>
      hiding.then(callback).finally(() => {
        for (const window of otherWindows) {
          if (window.isDestroyed()) continue;
          if (window === focusedWindow) window.show();
          else window.showInactive();
        }
      }),
    );
  }

  #sendEvent(event: RendererEvent): void {
    if (!this.window.isDestroyed()) this.window.webContents.send(CHANNELS.event, event);
  }
}
