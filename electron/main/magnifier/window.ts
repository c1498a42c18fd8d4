/** An ordinary window with a live view, which a call or a recorder can share. */
import { runWithWindows } from '../../capture/windows.ts';
import { IS_WAYLAND } from '../../platform/os.ts';
import { containsRect, intersectRects, padRect, type Rect } from '../../shared/geometry.ts';
import type { FrameSourceRequest, MagnifierTarget } from '../../shared/ipc/magnifier-service.ts';
import { LENS_GAP_PX } from '../../shared/placement.ts';
import type { AppContext } from '../app/context.ts';
import { selectRegion } from '../capture/region-selection.ts';
import { createWindow, waitForWindowHide } from '../windows/create-window.ts';
import { getDesktopPixel } from './display-layout.ts';
import { LiveInput } from './live-input.ts';
import type { MagnifierSession } from './session.ts';
import { WindowStack } from './window-stack.ts';

/** Sharing programs find a window by its title, so it never changes. */
const TITLE = 'Crispen Magnifier';
const INITIAL_SIZE = { width: 800, height: 450 };
/** In logical pixels: the window's frame and shadow, which its bounds leave out on X11. */
const FRAME_WIDTHS = { side: 8, top: 40 };
/** How often windows are listed: to know what covers this one, or to draw the pointer on another. */
const STACK_INTERVALS_MS = { covers: 250, pointer: 1000 };

export async function openMagnifierWindow(
  context: AppContext,
  session: MagnifierSession,
): Promise<void> {
  const input = await LiveInput.open(context, session);
  const { layout, pointer } = input;
  const stack = new WindowStack((rect) => layout.convertToPhysical(rect), sendState);
  let windowBounds: Rect | undefined;
  /** As the renderer last reported it. */
  let sourceSize = 0;
  /** What a view that follows the pointer is centred on. */
  let followed = {
    area: pointer.screen.bounds as Rect,
    focus: input.getFocusIn(pointer.screen.bounds),
  };
  /** Undefined while the view follows the pointer. Wayland can't, so it then has no view. */
  let fixedTarget: MagnifierTarget | undefined;

  const { workArea } = pointer.screen.display;
  const window = createWindow('magnifier', {
    ...INITIAL_SIZE,
    x: workArea.x + Math.max(0, workArea.width - INITIAL_SIZE.width - FRAME_WIDTHS.top),
    y: workArea.y + Math.max(0, workArea.height - INITIAL_SIZE.height - FRAME_WIDTHS.top),
    title: TITLE,
    useContentSize: true,
    minWidth: 400,
    minHeight: 200,
    backgroundColor: '#000000',
    // A shared window must keep drawing while it is covered.
    webPreferences: { backgroundThrottling: false },
  });
  window.removeMenu();
  window.on('page-title-updated', (event) => event.preventDefault());

  /** Returns undefined if the view doesn't depend on which windows are in front. */
  function getStackIntervalMs(): number | undefined {
    if (fixedTarget?.kind === 'window') return IS_WAYLAND ? undefined : STACK_INTERVALS_MS.pointer;
    const neighbourhood = padRect(
      { ...input.focus, width: 1, height: 1 },
      sourceSize / 2 + LENS_GAP_PX,
    );
    const isNear = windowBounds && intersectRects(windowBounds, fixedTarget?.area ?? neighbourhood);
    return isNear && STACK_INTERVALS_MS.covers;
  }

  function sendState(): void {
    if (session.signal.aborted) return;
    stack.setRefreshInterval(getStackIntervalMs());
    const obstacles = windowBounds ? stack.listUncoveredRects(TITLE, windowBounds) : [];
    session.boundsHistory.recordBounds('magnifier', obstacles);
    const [pixel, area] = [getDesktopPixel(input.pointer), input.pointer.screen.bounds];
    const isOnWindow = obstacles.some((obstacle) => containsRect(obstacle, pixel));
    // The view stays still while the pointer is over the window's own controls.
    if (!isOnWindow) followed = { area, focus: input.getFocusIn(area) };
    const target: MagnifierTarget | undefined = IS_WAYLAND
      ? fixedTarget
      : (fixedTarget ?? { kind: 'pointer', ...followed, obstacles });
    const pointerArea =
      target?.kind === 'window' ? stack.getBoundsAt(target.id, pixel) : target?.area;
    const live = input.getLiveState(isOnWindow ? undefined : pointerArea);
    session.sendState({
      mode: 'window',
      live,
      zoom: session.initialZoom,
      target,
      canFollowPointer: !IS_WAYLAND,
    });
  }

  function updateWindowBounds(): void {
    if (session.signal.aborted) return;
    const { x, y, width, height } = window.getBounds();
    const { side, top } = FRAME_WIDTHS;
    const framedBounds = {
      x: x - side,
      y: y - top,
      width: width + 2 * side,
      height: height + top + side,
    };
    windowBounds =
      IS_WAYLAND || window.isMinimized() ? undefined : layout.convertToPhysical(framedBounds);
    sendState();
  }

  async function selectRegionTarget(): Promise<void> {
    // Wayland would forget the window's position, and end any sharing of it.
    if (!IS_WAYLAND) window.hide();
    try {
      context.regionOverlays.prepareOverlays();
      await waitForWindowHide();
      await selectRegion(
        context,
        ({ desktopRect }) => (fixedTarget = { kind: 'region', area: desktopRect }),
      );
    } finally {
      if (!window.isDestroyed()) window.show();
    }
  }

  const getSourceRequest = (): FrameSourceRequest =>
    fixedTarget?.kind === 'window' ? fixedTarget : { kind: 'desktop' };
  session.attachWindow(window, getSourceRequest, {
    showWindow: () => window.show(),
    listWindows: () =>
      runWithWindows((windows) => Promise.resolve(windows.map(({ id, title }) => ({ id, title })))),
    async setMagnifierTarget(target) {
      if (target === 'pointer') fixedTarget = undefined;
      else if (target === 'region') await selectRegionTarget();
      else fixedTarget = { kind: 'window', id: target };
      if (session.signal.aborted) return;
      session.serveTiles(getSourceRequest());
      input.setSource();
      sendState();
    },
    setMagnifierFilter: (filter) => input.setFilter(filter),
    setSourceRect(rect) {
      const isFirst = sourceSize === 0;
      sourceSize = Math.max(rect.width, rect.height);
      if (fixedTarget?.kind !== 'window')
        input.setSource({ area: (fixedTarget ?? followed).area, rect }, Boolean(fixedTarget));
      if (isFirst) sendState();
    },
  });
  if (session.signal.aborted) return;
  window
    .on('move', updateWindowBounds)
    .on('resize', updateWindowBounds)
    .on('minimize', updateWindowBounds)
    .on('restore', updateWindowBounds)
    .on('focus', () => {
      // The window has been raised, so the list is outdated.
      stack.setRefreshInterval();
      sendState();
    });
  session.signal.addEventListener('abort', () => stack.setRefreshInterval());
  updateWindowBounds();
  await input.trackInput(window, sendState);
}
