/** The screens and the pointer in physical pixels, and the conversion from Electron's logical ones. */
import { setTimeout } from 'node:timers/promises';
import { screen as displays, type Display, type Rectangle } from 'electron';
import { createClickCounter } from '../../capture/click-counter.ts';
import { fromLogicalRect, toPhysicalRect, type PhysicalRect } from '../../capture/coordinates.ts';
import {
  findOverlayScreenId,
  getScreenById,
  listScreens,
  type Screen,
} from '../../capture/screens.ts';
import {
  openPointerReader,
  type PointerListeners,
  type PointerReader,
} from '../../capture/x11/pointer.ts';
import { IS_WAYLAND, IS_X11 } from '../../platform/os.ts';
import { containsRect, translateRect, type Point, type Rect } from '../../shared/geometry.ts';
import { findDisplay } from '../windows/overlays.ts';

/** Shorter than a frame at 60 Hz, so that every frame has a new position. */
const MOVING_POLL_MS = 12;
const IDLE_POLL_MS = 40;
const IDLE_AFTER_MS = 500;
const ONE_PIXEL = { width: 1, height: 1 };

/** x and y are relative to the screen's corner. */
export interface PointerPosition extends Point {
  screen: Screen & { display: Display };
}

/** Returns position in desktop coordinates, as a rectangle of one pixel. */
export function getDesktopPixel({ x, y, screen }: PointerPosition): Rect {
  return translateRect({ x, y, ...ONE_PIXEL }, screen.bounds);
}

export interface DisplayLayout {
  screens: PointerPosition['screen'][];
  convertToPhysical(logicalRect: Rectangle): PhysicalRect;
  getPointerPosition(): Promise<PointerPosition>;
  /** Calls onMove with every new position, until the layout's signal is aborted. */
  trackPointer(onMove: (position: PointerPosition) => void): Promise<void>;
}

export async function openDisplayLayout(
  signal: AbortSignal,
  listeners: PointerListeners = {},
): Promise<DisplayLayout> {
  const screens = (await listScreens()).map((screen) => ({
    ...screen,
    display: findDisplay(screen),
  }));

  function convertToPhysical(logicalRect: Rectangle): PhysicalRect {
    const { id } = displays.getDisplayMatching(logicalRect);
    const { bounds, display } = screens.find((screen) => screen.display.id === id) ?? screens[0];
    return toPhysicalRect(translateRect(fromLogicalRect(logicalRect, display), bounds));
  }

  function createPollingReader({ onClick }: PointerListeners): PointerReader {
    const countClicks = onClick ? createClickCounter() : () => 0;
    let clickCount = countClicks();
    return {
      queryPointer() {
        const previousCount = clickCount;
        clickCount = countClicks();
        if (clickCount !== previousCount) onClick?.();
        return Promise.resolve(
          convertToPhysical({ ...displays.getCursorScreenPoint(), ...ONE_PIXEL }),
        );
      },
      waitForMotion: () => setTimeout(IDLE_POLL_MS),
    };
  }

  /** Wayland doesn't give the pointer's position, so this is the centre of the screen that is in use. */
  async function openFixedReader(): Promise<PointerReader> {
    const { x, y, width, height } = getScreenById(screens, await findOverlayScreenId()).bounds;
    return {
      queryPointer: () => Promise.resolve({ x: x + (width >> 1), y: y + (height >> 1) }),
      waitForMotion: () => setTimeout(IDLE_POLL_MS),
    };
  }

  const reader = await (IS_X11
    ? openPointerReader(signal, listeners)
    : IS_WAYLAND
      ? openFixedReader()
      : createPollingReader(listeners));

  async function getPointerPosition(): Promise<PointerPosition> {
    const { x, y } = await reader.queryPointer();
    const screen =
      screens.find(({ bounds }) => containsRect(bounds, { x, y, ...ONE_PIXEL })) ?? screens[0];
    return { x: x - screen.bounds.x, y: y - screen.bounds.y, screen };
  }

  async function trackPointer(onMove: (position: PointerPosition) => void): Promise<void> {
    let previous: PointerPosition | undefined;
    let moveTimeMs = 0;
    while (!signal.aborted) {
      const isIdle = performance.now() - moveTimeMs > IDLE_AFTER_MS;
      const interval = isIdle ? undefined : setTimeout(MOVING_POLL_MS);
      const position = await getPointerPosition();
      const hasMoved =
        position.x !== previous?.x ||
        position.y !== previous.y ||
        position.screen !== previous.screen;
      if (hasMoved && !signal.aborted) {
        [previous, moveTimeMs] = [position, performance.now()];
        onMove(position);
        if (isIdle) continue;
      }
      await (interval ?? reader.waitForMotion());
    }
  }

  return { screens, convertToPhysical, getPointerPosition, trackPointer };
}
