/** Opens and closes the magnifiers. At most one is open at a time. */
import { app, screen } from 'electron';
import { rethrowWithContext } from '../../platform/errors.ts';
import { IS_WAYLAND } from '../../platform/os.ts';
import { getErrorCode } from '../../shared/errors.ts';
import type { LensAction } from '../../shared/ipc/actions.ts';
import { getWaylandRestriction, type MagnifierMode } from '../../shared/magnifier.ts';
import type { AppContext } from '../app/context.ts';
import type { Publish } from '../app/state.ts';
import { MagnifierServiceClient } from '../clients/magnifier-service-client.ts';
import { waitForWindowHide } from '../windows/create-window.ts';
import { BoundsHistory } from './bounds-history.ts';
import { openDock } from './dock.ts';
import { openFreeze } from './freeze.ts';
import { openLens } from './lens.ts';
import { MagnifierSession } from './session.ts';
import { openMagnifierWindow } from './window.ts';

const OPENERS = { lens: openLens, freeze: openFreeze, window: openMagnifierWindow, dock: openDock };

function rethrowEndReason(reason: unknown): void {
  if (getErrorCode(reason) === 'CAPTURE_DENIED') throw reason;
  if (reason instanceof Error) rethrowWithContext('the magnifier has closed')(reason);
}

export class Magnifiers {
  readonly #context: AppContext;
  readonly #publish: Publish<'magnifierMode'>;
  /** Shared by the sessions, since the previous window may still be visible. */
  readonly #boundsHistory = new BoundsHistory();
  readonly #service = new MagnifierServiceClient({
    getObstacles: (sinceMs) => this.#boundsHistory.getObstacles(sinceMs),
  });
  #current?: { mode: MagnifierMode; session: MagnifierSession };

  constructor(context: AppContext, publish: Publish<'magnifierMode'>) {
    this.#context = context;
    this.#publish = publish;
    const closeMagnifier = (): void => this.#current?.session.endSession();
    // A magnifier's desktop coordinates are invalid once the displays change.
    screen
      .on('display-added', closeMagnifier)
      .on('display-removed', closeMagnifier)
      .on('display-metrics-changed', (_event, _display, metrics) => {
        if (metrics.some((metric) => metric !== 'workArea')) closeMagnifier();
      });
    app.on('before-quit', (event) => event.defaultPrevented || closeMagnifier());
  }

  /** Opens mode. If mode is open already and zoom is undefined, closes it. */
  async toggleMagnifier(mode: MagnifierMode, zoom?: number): Promise<void> {
    const { settings, notices, gateway } = this.#context;
    const restriction = IS_WAYLAND && getWaylandRestriction(mode);
    if (restriction) throw new Error(restriction);
    const previous = this.#current;
    previous?.session.endSession();
    if (previous?.mode === mode && zoom === undefined) return;
    const session = new MagnifierSession(
      {
        zoom: zoom ?? settings.current.magnifierZoom,
        refinesAtRest: settings.current.refineAtRest,
      },
      this.#boundsHistory,
      this.#service,
      gateway,
    );
    session.signal.addEventListener('abort', () => {
      this.#current = undefined;
      this.#publish({ magnifierMode: undefined });
      void notices.runAndReportError(() => rethrowEndReason(session.signal.reason));
    });
    this.#current = { mode, session };
    this.#publish({ magnifierMode: mode });
    // The previous magnifier must be off the screen before the screen is read.
    if (previous) await waitForWindowHide();
    if (!session.signal.aborted) OPENERS[mode](this.#context, session).catch(session.endSession);
  }

  closeAfterCopy(): void {
    this.#current?.session.endAfterCopy();
  }

  adjustLens(action: LensAction): void {
    this.#current?.session.onLensAction?.(action);
  }
}
