import { globalShortcut } from 'electron';
import { IS_WAYLAND } from '../../platform/os.ts';
import {
  CAPTURE_ACTIONS,
  LENS_LABELS,
  MODE_SHORTCUTS,
  SHORTCUT_LABELS,
  SHORTCUTS,
  type LensAction,
  type Shortcut,
} from '../../shared/ipc/actions.ts';
import { getWaylandRestriction, MAGNIFIER_MODES } from '../../shared/magnifier.ts';
import type { Commands } from './commands.ts';
import type { AppContext } from './context.ts';
import type { Publish } from './state.ts';

/** Keeps the global shortcuts registered as the settings and the open magnifier require. */
export class GlobalShortcuts {
  readonly #context: AppContext;
  readonly #commands: Commands;
  readonly #publish: Publish<'shortcutErrors'>;

  constructor(context: AppContext, commands: Commands, publish: Publish<'shortcutErrors'>) {
    this.#context = context;
    this.#commands = commands;
    this.#publish = publish;
    context.settings.subscribeToSettings(['shortcuts'], () => this.#registerAll());
    // Wayland has no lens, and may ask the user about each new set of shortcuts.
    if (IS_WAYLAND) return;
    context.state.subscribeToState((change) => {
      const isFrozen = context.state.current.magnifierMode === 'freeze';
      if ('magnifierMode' in change || ('isCapturing' in change && isFrozen)) this.#registerAll();
    });
  }

  setSuspended(isSuspended: boolean): void {
    this.#context.mainWindow.window.webContents.setIgnoreMenuShortcuts(isSuspended);
    if (isSuspended) globalShortcut.unregisterAll();
    else this.#registerAll();
  }

  #getActiveCallbacks(): Map<Shortcut, () => unknown> {
    const { captures, magnifiers } = this.#commands;
    const callbacks = new Map<Shortcut, () => unknown>();
    for (const action of CAPTURE_ACTIONS)
      callbacks.set(action, () => captures.startCapture(action));
    for (const mode of MAGNIFIER_MODES) {
      if (!(IS_WAYLAND && getWaylandRestriction(mode)))
        callbacks.set(MODE_SHORTCUTS[mode], () => magnifiers.toggleMagnifier(mode));
    }
    const { magnifierMode } = this.#context.state.current;
    if (magnifierMode !== 'lens' && magnifierMode !== 'dock') return callbacks;
    for (const action of Object.keys(LENS_LABELS) as LensAction[])
      callbacks.set(action, () => magnifiers.adjustLens(action));
    return callbacks;
  }

  /** Defers callback, because changing the shortcuts inside Electron's callback hangs the app on X11. */
  #registerKeys(keys: string, callback: () => unknown): boolean {
    return globalShortcut.register(keys, () =>
      setImmediate(() => void this.#context.notices.runAndReportError(callback)),
    );
  }

  /** Returns the reason if the shortcut doesn't work. Without callback, the keys are only checked. */
  #registerShortcut(shortcut: Shortcut, callback?: () => unknown): string | undefined {
    const { shortcuts } = this.#context.settings.current;
    const keys = shortcuts[shortcut];
    if (!keys || (!callback && IS_WAYLAND)) return undefined;
    const owner = SHORTCUTS.find((other) => shortcuts[other] === keys)!;
    if (owner !== shortcut) return `These keys are in use for “${SHORTCUT_LABELS[owner]}”.`;
    try {
      const isRegistered = this.#registerKeys(keys, callback ?? (() => undefined));
      if (isRegistered && !callback) globalShortcut.unregister(keys);
      return isRegistered ? undefined : 'Another program or the system has taken these keys.';
    } catch {
      return "These keys can't be a shortcut.";
    }
  }

  #registerAll(): void {
    globalShortcut.unregisterAll();
    const callbacks = this.#getActiveCallbacks();
    const errors = SHORTCUTS.map(
      (shortcut) => [shortcut, this.#registerShortcut(shortcut, callbacks.get(shortcut))] as const,
    );
    // Esc must work even if the frozen screen has lost the keyboard focus, or hangs.
    // During a capture that screen is hidden, and Esc belongs to the region overlay.
    const { magnifierMode, isCapturing } = this.#context.state.current;
    if (magnifierMode === 'freeze' && !isCapturing) {
      this.#registerKeys('Escape', () => this.#commands.magnifiers.closeAfterCopy());
    }
    this.#publish({ shortcutErrors: Object.fromEntries(errors) });
  }
}
