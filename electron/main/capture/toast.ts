/** Reports a capture's progress and result in a corner of the screen. */
import { app, Notification, type BrowserWindow } from 'electron';
import { IS_WAYLAND } from '../../platform/os.ts';
import type { AppState } from '../../shared/ipc/app-state.ts';
import type { AppContext } from '../app/context.ts';
import type { Publish } from '../app/state.ts';
import { runWhenReadyToShow, waitForWindowHide } from '../windows/create-window.ts';
import { createCornerWindow } from '../windows/overlays.ts';
import { shareState } from '../windows/share-state.ts';

/** In logical pixels. */
const SIZE = { width: 360, height: 56 };
const DURATION_MS = 3000;

/**
 * Many desktops hide or lack system notifications, so this is a window. Wayland would centre that window
 * and give it the keyboard focus, so there it is a notification, if the desktop has them.
 */
export class Toast {
  readonly #context: AppContext;
  readonly #publish: Publish<'toast'>;
  #window?: BrowserWindow;
  #notification?: Notification;
  #usesNotification = IS_WAYLAND;
  #timer?: NodeJS.Timeout;

  constructor(context: AppContext, publish: Publish<'toast'>) {
    this.#context = context;
    this.#publish = publish;
    const unsubscribe = context.state.subscribeToState(() => this.#updateToast());
    app.on('before-quit', (event) => {
      if (event.defaultPrevented) return;
      unsubscribe();
      this.#closeNotification();
    });
  }

  /** A toast of the kind `working` stays until it is replaced. undefined closes it. */
  setToast(toast: AppState['toast']): void {
    clearTimeout(this.#timer);
    this.#publish({ toast });
    if (toast && toast.kind !== 'working')
      this.#timer = setTimeout(() => this.setToast(undefined), DURATION_MS);
  }

  /** Call once a capture has started. It hides a window like any other, but not a notification. */
  async hideNotification(): Promise<void> {
    if (!this.#notification) return;
    this.#closeNotification();
    await waitForWindowHide();
  }

  #updateToast(): void {
    this.#usesNotification &&= !this.#context.state.current.toast || Notification.isSupported();
    if (this.#usesNotification) this.#updateNotification();
    else this.#updateWindow();
  }

  /** Closing also removes it from the desktop's history. */
  #closeNotification(): void {
    this.#notification?.close();
    this.#notification = undefined;
  }

  #updateNotification(): void {
    const { toast, isCapturing } = this.#context.state.current;
    if (isCapturing || toast?.text === this.#notification?.title) return;
    this.#closeNotification();
    if (!toast) return;
    // A title is plain text, but a body may be read as markup.
    this.#notification = new Notification({ title: toast.text, silent: true });
    this.#notification.once('failed', () => {
      [this.#usesNotification, this.#notification] = [false, undefined];
      this.#updateWindow();
    });
    this.#notification.show();
  }

  /** No window appears during a capture, which would contain it. */
  #updateWindow(): void {
    const { state, gateway } = this.#context;
    if (!state.current.toast) return this.#window?.destroy();
    if (this.#window?.isDestroyed() === false || state.current.isCapturing) return;
    const window = (this.#window = createCornerWindow('toast', SIZE));
    window.setIgnoreMouseEvents(true);
    gateway.registerHandlers(window.webContents, shareState(state, window));
    runWhenReadyToShow(window, () =>
      state.current.isCapturing ? window.destroy() : window.showInactive(),
    );
  }
}
