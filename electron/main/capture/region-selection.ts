/** Freezes every screen under an overlay, and lets the user select a region or a window on one. */
import type { BrowserWindow } from 'electron';
import { fromLogicalRect } from '../../capture/coordinates.ts';
import { findOverlayScreenId } from '../../capture/screens.ts';
import { listWindowTargets } from '../../capture/window-targets.ts';
import { IS_MAC, IS_WAYLAND } from '../../platform/os.ts';
import { assertRectWithin, translateRect, type Rect } from '../../shared/geometry.ts';
import type { RegionHandlers } from '../../shared/ipc/calls.ts';
import {
  FRAME_CONNECTION_ID,
  type FrozenScreen,
  type FrozenTarget,
  type WindowArea,
} from '../../shared/ipc/capture-service.ts';
import type { AppContext } from '../app/context.ts';
import { findDisplay, showOverlay } from '../windows/overlays.ts';

export interface RegionSelection {
  target: FrozenTarget;
  /** In the desktop's physical pixels. */
  desktopRect: Rect;
}

/** Resolves with undefined if the user cancels. */
async function showOverlays(context: AppContext): Promise<RegionSelection | undefined> {
  const { imageService, regionOverlays, settings } = context;
  const screenId = await findOverlayScreenId();
  const freezing = imageService.callService((service) => service.freezeScreens(screenId));
  regionOverlays.prepareOverlays();
  const screens = await freezing;
  const { promise, resolve, reject } = Promise.withResolvers<RegionSelection | undefined>();
  const cancelCapture = (): void => resolve(undefined);
  let listing: Promise<WindowArea[]> | undefined;

  const createHandlers = (screen: FrozenScreen, overlay: BrowserWindow): RegionHandlers => ({
    connectOverlay() {
      imageService
        .callService((service, serviceProcess) => {
          serviceProcess.connectRenderer(overlay.webContents, FRAME_CONNECTION_ID);
          return service.sendFrozenFrame(screen.id);
        })
        .catch(reject);
      return {
        isAdjustable: settings.current.adjustRegion,
        screenCount: screens.length,
        listsWindows: !IS_WAYLAND,
      };
    },
    async listWindowTargets() {
      listing ??= imageService.callService((service) => service.listWindowAreas(process.pid));
      return listWindowTargets(await listing, screen.frameSize, (rect) =>
        IS_MAC
          ? fromLogicalRect(rect, findDisplay(screen))
          : translateRect(rect, screen.bounds, -1),
      );
    },
    showWindow: () => showOverlay(overlay),
    focusNextScreen: () => overlays[(overlays.indexOf(overlay) + 1) % overlays.length].focus(),
    cancelCapture,
    chooseRegion(rect, windowId) {
      assertRectWithin(screen.frameSize, rect);
      resolve({
        target: { kind: 'frozen', screenId: screen.id, rect, windowId },
        desktopRect: translateRect(rect, screen.bounds),
      });
    },
  });

  const overlays: BrowserWindow[] = screens.map((screen) =>
    regionOverlays
      .takeOverlay(findDisplay(screen), (overlay) => createHandlers(screen, overlay))
      .once('closed', cancelCapture),
  );
  return promise.finally(() => overlays.forEach((overlay) => overlay.destroy()));
}

/** Calls onSelect while the service still has the frozen screen. Resolves with undefined if the user cancels. */
export async function selectRegion<T>(
  context: AppContext,
  onSelect: (selection: RegionSelection) => T | Promise<T>,
): Promise<T | undefined> {
  try {
    const selection = await showOverlays(context);
    return selection && (await onSelect(selection));
  } finally {
    context.imageService
      .callService((service) => service.releaseFrozenScreens())
      .catch(() => undefined);
  }
}
