/** Carries out a capture action, from hiding the app's windows to the actions that follow it. */
import { shell } from 'electron';
import { IS_MAC, IS_WAYLAND } from '../../platform/os.ts';
import type { CaptureAction } from '../../shared/ipc/actions.ts';
import type { CaptureSource } from '../../shared/ipc/app-state.ts';
import type { CaptureTarget } from '../../shared/ipc/capture-service.ts';
import type { AppContext } from '../app/context.ts';
import type { Publish } from '../app/state.ts';
import { captureSource, openCapture } from '../documents/open.ts';
import { AfterCapture } from './after-capture.ts';
import { runCountdown } from './countdown.ts';
import { selectRegion } from './region-selection.ts';

const MACOS_PERMISSIONS_URL =
  'x-apple.systempreferences:com.apple.preference.security?Privacy_ScreenCapture';

export async function openPermissionSettings(): Promise<void> {
  if (IS_MAC) await shell.openExternal(MACOS_PERMISSIONS_URL);
}

export class CaptureCommands {
  readonly afterCapture: AfterCapture;
  readonly #context: AppContext;
  readonly #publish: Publish<'captureSources' | 'isCapturing'>;
  #pickerController?: AbortController;

  constructor(context: AppContext, publish: Publish<'captureSources' | 'isCapturing' | 'toast'>) {
    this.afterCapture = new AfterCapture(context, publish);
    this.#context = context;
    this.#publish = publish;
  }

  startCapture(action: CaptureAction): Promise<void> {
    if (action === 'window') return this.#showPicker();
    if (action === 'text') return this.#captureText();
    const { settings } = this.#context;
    const { lastRegion } = settings.current;
    if (action === 'repeat' && lastRegion)
      return this.#captureDocument(() => this.#openTarget({ kind: 'region', rect: lastRegion }));
    this.#context.regionOverlays.prepareOverlays();
    return this.#captureDocument(() =>
      selectRegion(this.#context, ({ target, desktopRect }) => {
        settings.changeSettings({ lastRegion: desktopRect });
        return this.#openTarget(target);
      }),
    );
  }

  captureSource(kind: CaptureSource['kind'], id: number): Promise<void> {
    // A window's capture has nothing of what covers it, so the app's windows can stay visible.
    return this.#captureDocument(() => this.#openTarget({ kind, id }), kind === 'screen');
  }

  closePicker(): void {
    this.#pickerController?.abort();
    this.#publish({ captureSources: undefined });
  }

  /** Resolves with the new document's id. */
  async #openTarget(target: CaptureTarget): Promise<number> {
    const { settings, mainWindow } = this.#context;
    const documentId = await openCapture(this.#context, target);
    if (settings.current.afterCapture.includes('open')) mainWindow.showWindow();
    return documentId;
  }

  async #captureDocument(
    openDocument: () => Promise<number | undefined>,
    hidesWindows = true,
  ): Promise<void> {
    const documentId = await this.#runCapture(openDocument, hidesWindows);
    if (documentId !== undefined) await this.afterCapture.runActions(documentId);
  }

  async #captureText(): Promise<void> {
    this.#context.regionOverlays.prepareOverlays();
    const source = await this.#runCapture(() =>
      selectRegion(this.#context, ({ target }) => captureSource(this.#context, target)),
    );
    if (source) await this.afterCapture.copyText(source);
  }

  /** Resolves with undefined if the user cancels, or if another capture is in progress. */
  async #runCapture<T>(
    readScreen: () => Promise<T | undefined>,
    hidesWindows = true,
  ): Promise<T | undefined> {
    if (this.#context.state.current.isCapturing) return undefined;
    this.#publish({ isCapturing: true });
    const { state, notices, settings, gateway, mainWindow, imageService } = this.#context;
    const wasDenied = state.current.permissionError !== undefined;
    this.closePicker();
    notices.dismissPermissionError();
    notices.dismissNotice();
    const { delay: delaySeconds } = settings.current;
    const captureAfterDelay = async (): Promise<T | undefined> =>
      (await runCountdown(gateway, delaySeconds)) ? readScreen() : undefined;
    try {
      await this.afterCapture.toast.hideNotification();
      // GNOME asks the user for permission only while the program has the focus.
      if (wasDenied && IS_WAYLAND) {
        await imageService.callService((service) =>
          service.freezeScreens().then(() => service.releaseFrozenScreens()),
        );
      }
      return await (hidesWindows || delaySeconds > 0
        ? mainWindow.runWithAllWindowsHidden(captureAfterDelay)
        : captureAfterDelay());
    } finally {
      this.#endCapture();
    }
  }

  #endCapture(): void {
    this.#publish({ isCapturing: false });
    this.#context.regionOverlays.schedulePreparation();
  }

  /** Screens are shown as they will be captured, without the app. Window thumbnails are added as they arrive. */
  async #showPicker(): Promise<void> {
    if (this.#context.state.current.isCapturing) return;
    this.#publish({ isCapturing: true });
    const { mainWindow, imageService } = this.#context;
    const screens = await mainWindow
      .runWithAllWindowsHidden(() =>
        imageService.callService((service) => service.listScreenSources()),
      )
      .finally(() => this.#endCapture());
    this.#pickerController?.abort();
    const { signal } = (this.#pickerController = new AbortController());
    let isShown = false;
    const onEvent = (windows: CaptureSource[]): void => {
      if (signal.aborted) return;
      this.#publish({ captureSources: [...screens, ...windows] });
      if (!isShown) mainWindow.showWindow();
      isShown = true;
    };
    await imageService.runJob({ signal, onEvent }, (service, jobId) =>
      service.listWindowSources(jobId, process.pid),
    );
  }
}
