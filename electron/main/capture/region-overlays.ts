/** Loads the region overlays before they are needed, which is most of the time to a frozen screen. */
import { app, screen, type BrowserWindow, type Display } from 'electron';
import type { RegionHandlers } from '../../shared/ipc/calls.ts';
import type { StateReader } from '../app/state.ts';
import type { Gateway } from '../ipc/gateway.ts';
import type { MainWindow } from '../windows/main-window.ts';
import { createDisplayOverlay } from '../windows/overlays.ts';

/** Lets the work that follows hiding the main window, such as opening a magnifier, finish first. */
const PREPARE_DELAY_MS = 1000;

interface PreparedOverlay {
  window: BrowserWindow;
  setHandlers: (handlers: RegionHandlers) => void;
}

/** An overlay is used once, so that no frozen frame outlives its selection. */
export class RegionOverlays {
  readonly #gateway: Gateway;
  readonly #mainWindow: MainWindow;
  readonly #state: StateReader;
  /** By display id. */
  readonly #prepared = new Map<number, PreparedOverlay>();
  #timer?: NodeJS.Timeout;
  #isQuitting = false;

  constructor(gateway: Gateway, mainWindow: MainWindow, state: StateReader) {
    this.#gateway = gateway;
    this.#mainWindow = mainWindow;
    this.#state = state;
    const schedulePreparation = (): void => this.schedulePreparation();
    const replaceOverlays = (): void => {
      for (const { window } of [...this.#prepared.values()]) window.destroy();
      schedulePreparation();
    };
    mainWindow.window.on('hide', schedulePreparation).on('minimize', schedulePreparation);
    screen
      .on('display-added', replaceOverlays)
      .on('display-removed', replaceOverlays)
      .on('display-metrics-changed', (_event, _display, metrics) => {
        if (metrics.some((metric) => metric !== 'workArea')) replaceOverlays();
      });
    app.on('before-quit', (event) => (this.#isQuitting = !event.defaultPrevented));
  }

  /** Does nothing while the main window is on the screen: the overlays then load while it hides. */
  schedulePreparation(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (!this.#isQuitting && !this.#mainWindow.isOnScreen && !this.#state.current.isCapturing)
        this.prepareOverlays();
    }, PREPARE_DELAY_MS);
  }

  prepareOverlays(): void {
    for (const display of screen.getAllDisplays()) this.#prepareOverlay(display);
  }

  /** Returns a hidden overlay for display. The caller destroys it. */
  takeOverlay(
    display: Display,
    createHandlers: (window: BrowserWindow) => RegionHandlers,
  ): BrowserWindow {
    const { window, setHandlers } = this.#prepareOverlay(display);
    this.#prepared.delete(display.id);
    const handlers = createHandlers(window);
    this.#gateway.registerHandlers(window.webContents, handlers);
    setHandlers(handlers);
    return window;
  }

  #prepareOverlay(display: Display): PreparedOverlay {
    const existing = this.#prepared.get(display.id);
    if (existing) return existing;
    const window = createDisplayOverlay('region', display);
    const { promise, resolve } = Promise.withResolvers<RegionHandlers>();
    const overlay = { window, setHandlers: resolve };
    this.#prepared.set(display.id, overlay);
    this.#gateway.registerHandlers(window.webContents, {
      connectOverlay: async () => (await promise).connectOverlay(),
    });
    window.webContents.once('render-process-gone', () => window.destroy());
    window.once('closed', () => {
      if (this.#prepared.get(display.id) === overlay) this.#prepared.delete(display.id);
    });
    return overlay;
  }
}
