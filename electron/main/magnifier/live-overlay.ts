/** What the lens and the dock share: a window that never takes the focus, and the keys that adjust it. */
import type { BrowserWindow, BrowserWindowConstructorOptions } from 'electron';
import type { Rect, Size } from '../../shared/geometry.ts';
import type { MagnifierHandlers } from '../../shared/ipc/calls.ts';
import type { LiveState } from '../../shared/ipc/magnifier-service.ts';
import {
  clampZoom,
  FILTERS,
  formatZoom,
  getNextValue,
  snapZoom,
  ZOOM_STEP,
} from '../../shared/magnifier.ts';
import { createView, getSourceRect, type View } from '../../shared/view.ts';
import type { AppContext } from '../app/context.ts';
import { createOverlay, PASSIVE_OPTIONS } from '../windows/overlays.ts';
import { LiveInput } from './live-input.ts';
import type { MagnifierSession } from './session.ts';

/** On Windows a slide show can raise itself above always-on-top windows. */
const RAISE_INTERVAL_MS = 1000;

export interface OverlayMode {
  /** Positions the window, and sends its state. */
  updateWindow(): void;
  /** direction is 1 for larger. Returns the new size, and whether it was at its limit already. */
  changeSize(direction: 1 | -1): { size: Size; isAtLimit: boolean };
  changeShape(): void;
  handlers?: Partial<MagnifierHandlers>;
}

export interface LiveOverlay {
  input: LiveInput;
  window: BrowserWindow;
  getZoom(): number;
  /** Returns the state for a view of size around the focus, and makes that view the input's source. */
  createState(area: Rect, size: Size): { view: View; live: LiveState; isRaw: boolean };
  /** Runs until the session ends. */
  runMode(mode: OverlayMode): Promise<void>;
}

export async function openLiveOverlay(
  context: AppContext,
  session: MagnifierSession,
  route: 'lens' | 'dock',
  options?: BrowserWindowConstructorOptions,
): Promise<LiveOverlay> {
  const input = await LiveInput.open(context, session, (direction) =>
    session.onLensAction?.(direction > 0 ? 'zoomIn' : 'zoomOut'),
  );
  const window = createOverlay(route, input.pointer.screen, { ...PASSIVE_OPTIONS, ...options });
  let [zoom, isRaw] = [session.initialZoom, false];

  async function runMode(mode: OverlayMode): Promise<void> {
    session.attachWindow(window, () => ({ kind: 'desktop' }), {
      ...mode.handlers,
      showWindow: () => window.showInactive(),
    });
    if (session.signal.aborted) return;
    session.onLensAction = (action) => {
      if (action === 'raw') isRaw = !isRaw;
      else if (action === 'shape') mode.changeShape();
      else if (action === 'filter')
        input.setFilter(getNextValue(FILTERS, context.settings.current.magnifierFilter));
      else if (action === 'zoomIn' || action === 'zoomOut') {
        zoom = clampZoom(action === 'zoomIn' ? zoom * ZOOM_STEP : zoom / ZOOM_STEP);
        input.setReadout(formatZoom(snapZoom(zoom)));
      } else {
        const { size, isAtLimit } = mode.changeSize(action === 'larger' ? 1 : -1);
        const limit = action === 'larger' ? 'Largest size: ' : 'Smallest size: ';
        input.setReadout(`${isAtLimit ? limit : ''}${size.width} × ${size.height}`);
      }
      mode.updateWindow();
    };
    const raiseTimer =
      process.platform === 'win32'
        ? setInterval(() => window.isVisible() && window.moveTop(), RAISE_INTERVAL_MS)
        : undefined;
    session.signal.addEventListener('abort', () => {
      clearInterval(raiseTimer);
      session.onLensAction = undefined;
    });
    await input.trackInput(window, () => mode.updateWindow());
  }

  return {
    input,
    window,
    runMode,
    getZoom: () => snapZoom(zoom),
    createState(area, size) {
      const view = createView(area, snapZoom(zoom), size, input.getFocusIn(area));
      input.setSource({ area, rect: getSourceRect(view) });
      return { view, live: input.getLiveState(area), isRaw };
    },
  };
}
