/** One opening of a magnifier: its window, its state and its tile port. */
import { setTimeout } from 'node:timers/promises';
import type { BrowserWindow } from 'electron';
import type { Rect } from '../../shared/geometry.ts';
import type { LensAction } from '../../shared/ipc/actions.ts';
import { CHANNELS, type RendererEvent } from '../../shared/ipc/bridge.ts';
import type { MagnifierHandlers } from '../../shared/ipc/calls.ts';
import type { FrameSourceRequest, MagnifierState } from '../../shared/ipc/magnifier-service.ts';
import type { MagnifierServiceClient } from '../clients/magnifier-service-client.ts';
import type { Gateway } from '../ipc/gateway.ts';
import type { BoundsHistory } from './bounds-history.ts';

const COPY_TIMEOUT_MS = 5000;

export class MagnifierSession {
  readonly initialZoom: number;
  readonly boundsHistory: BoundsHistory;
  readonly #refinesAtRest: boolean;
  readonly #service: MagnifierServiceClient;
  readonly #gateway: Gateway;
  readonly #controller = new AbortController();
  /** Its reason is an Error if an error ended the session. */
  readonly signal = this.#controller.signal;
  /** Settles when a copy or a save that the user requested has left the renderer. */
  pendingCopy?: Promise<void>;
  /** Set by the lens and the dock. */
  onLensAction?: (action: LensAction) => void;
  /** While this is set, it replaces the next Esc. */
  onEscape?: () => void;
  #window?: BrowserWindow;
  #state?: MagnifierState;

  constructor(
    { zoom, refinesAtRest }: { zoom: number; refinesAtRest: boolean },
    boundsHistory: BoundsHistory,
    service: MagnifierServiceClient,
    gateway: Gateway,
  ) {
    this.initialZoom = zoom;
    this.#refinesAtRest = refinesAtRest;
    this.boundsHistory = boundsHistory;
    this.#service = service;
    this.#gateway = gateway;
    // The service loads its model while the window opens.
    service.startProcess();
  }

  readonly endSession = (reason: unknown = 'closed'): void => {
    if (this.signal.aborted) return;
    this.#controller.abort(reason);
    this.#service.stopServing();
    if (!this.#window?.isDestroyed()) this.#window?.destroy();
    this.boundsHistory.recordBounds('magnifier', []);
  };

  /** Handles Esc. */
  endAfterCopy(): void {
    const { onEscape } = this;
    this.onEscape = undefined;
    if (onEscape) return onEscape();
    if (!this.pendingCopy) return this.endSession();
    void Promise.race([this.pendingCopy, setTimeout(COPY_TIMEOUT_MS)]).then(() =>
      this.endSession(),
    );
  }

  /** The session and window then end together. */
  attachWindow(
    window: BrowserWindow,
    getSourceRequest: () => FrameSourceRequest,
    handlers: Partial<MagnifierHandlers>,
  ): void {
    this.#window = window;
    if (this.signal.aborted) return window.destroy();
    window.once('closed', () => this.endSession());
    window.webContents.once('render-process-gone', () =>
      this.endSession(new Error('its renderer crashed')),
    );
    this.#gateway.registerHandlers(window.webContents, {
      ...handlers,
      closeMagnifier: () => this.endSession(),
      connectMagnifier: () => {
        this.serveTiles(getSourceRequest());
        if (this.#state) this.sendState(this.#state);
      },
    });
  }

  sendState(magnifierState: MagnifierState): void {
    this.#state = magnifierState;
    if (!this.signal.aborted)
      this.#window?.webContents.send(CHANNELS.event, { magnifierState } satisfies RendererEvent);
  }

  /** Replaces the renderer's tile port with one for request. */
  serveTiles(request: FrameSourceRequest): void {
    this.#service
      .serveTiles(this.#window!.webContents, request, this.#refinesAtRest)
      .catch(this.endSession);
  }

  findCaret(area: Rect): Promise<Rect | undefined> {
    return this.#service.findCaret(area);
  }
}
