/** The X11 pointer's position, clicks and wheel. No keyboard event is selected. */
import type { Point } from '../../shared/geometry.ts';
import { loadExtension, sendX11Request } from './connection.ts';
import { connectUntilAborted } from './live.ts';

const [BUTTON_PRESS_MASK, GRAB_MODE_ASYNC] = [4, 1];
const [WHEEL_UP, WHEEL_DOWN] = [4, 5];
const ALT_SHIFT_MASK = 0b1001;
/** With and without Caps Lock and Num Lock, which X11 counts as modifiers. */
const LOCK_MASKS = [0, 0b10, 0b10000, 0b10010];
/** A program that moves the pointer causes no motion event. */
const MOTION_TIMEOUT_MS = 250;

export interface PointerListeners {
  onClick?: () => void;
  /** Takes Alt+Shift+wheel from other programs. direction is 1 for up, and -1 for down. */
  onWheel?: (direction: number) => void;
}

export interface PointerReader {
  /** In the desktop's physical pixels. */
  queryPointer(): Promise<Point>;
  /** Resolves when a resting pointer should be queried again. */
  waitForMotion(): Promise<void>;
}

/** Electron's own position of the pointer is stale outside its windows. */
export async function openPointerReader(
  signal: AbortSignal,
  { onClick, onWheel }: PointerListeners,
): Promise<PointerReader> {
  const display = await connectUntilAborted(signal);
  const [{ client }, [{ root }]] = [display, display.screen];
  const xinput = await loadExtension(display, 'xinput');
  for (const button of onWheel ? [WHEEL_UP, WHEEL_DOWN] : []) {
    for (const lockMask of LOCK_MASKS) {
      const [mode, modifiers] = [GRAB_MODE_ASYNC, ALT_SHIFT_MASK | lockMask];
      client.GrabButton(root, 0, BUTTON_PRESS_MASK, mode, mode, 0, 0, button, modifiers);
    }
  }
  /** Motion is selected only at rest, since a mouse can report it a thousand times a second. */
  function selectEvents(includesMotion: boolean): void {
    const { RawButtonPress, RawMotion } = xinput.EventMask;
    const mask = RawButtonPress | (includesMotion ? RawMotion : 0);
    if (!signal.aborted) xinput.XISelectEvents(root, { deviceId: xinput.AllMasterDevices, mask });
  }
  selectEvents(false);
  let onMotion: (() => void) | undefined;
  client.on('event', (event) => {
    if (event.name === 'ButtonPress') onWheel?.(event.keycode === WHEEL_UP ? 1 : -1);
    else if (event.name === 'XIRawButtonPress' && event.detail < WHEEL_UP) onClick?.();
    onMotion?.();
  });
  return {
    async queryPointer() {
      const { rootX, rootY } = await sendX11Request<{ rootX: number; rootY: number }>((callback) =>
        client.QueryPointer(root, callback),
      );
      return { x: rootX, y: rootY };
    },
    async waitForMotion() {
      selectEvents(true);
      const { promise, resolve } = Promise.withResolvers<void>();
      const timer = setTimeout((onMotion = resolve), MOTION_TIMEOUT_MS);
      await promise;
      clearTimeout(timer);
      selectEvents(false);
    },
  };
}
