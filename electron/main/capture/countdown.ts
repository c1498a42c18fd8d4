import { setTimeout } from 'node:timers/promises';
import type { Gateway } from '../ipc/gateway.ts';
import { runWhenReadyToShow, waitForWindowHide } from '../windows/create-window.ts';
import { createCornerWindow } from '../windows/overlays.ts';

/** In logical pixels. */
const SIZE = { width: 230, height: 56 };

/** Counts down in a corner, without taking the focus from an open menu. Resolves with false if cancelled. */
export async function runCountdown(gateway: Gateway, delaySeconds: number): Promise<boolean> {
  if (delaySeconds === 0) return true;
  const window = createCornerWindow(`countdown/${Date.now() + delaySeconds * 1000}`, SIZE);
  runWhenReadyToShow(window, () => window.showInactive());
  const cancellation = Promise.withResolvers<false>();
  gateway.registerHandlers(window.webContents, {
    cancelCapture: () => cancellation.resolve(false),
  });
  const hasFinished = await Promise.race([
    setTimeout(delaySeconds * 1000, true),
    cancellation.promise,
  ]);
  window.destroy();
  await waitForWindowHide();
  return hasFinished;
}
