/** Fits a frozen screen to the window that covers it. */
import { innerWidth } from 'svelte/reactivity/window';

const nativeRatio = Object.getOwnPropertyDescriptor(window, 'devicePixelRatio')!;

/**
 * Returns the frame's pixels per logical pixel. At a fractional scale the window's width is rounded, so
 * the devicePixelRatio is the exact one, unless the desktop resamples the window and it doesn't fit.
 */
export function getFramePixelRatio(frameWidth: number, windowWidth: number): number {
  const ratio = nativeRatio.get!.call(window) as number;
  return Math.abs(frameWidth / ratio - windowWidth) <= 2 ? ratio : frameWidth / windowWidth;
}

/** Makes devicePixelRatio that of the frame, for the drawing and pointer code that the viewer shares. */
export function overridePixelRatio(getFrameWidth: () => number | undefined): void {
  Object.defineProperty(window, 'devicePixelRatio', {
    get() {
      const frameWidth = getFrameWidth();
      return frameWidth
        ? getFramePixelRatio(frameWidth, innerWidth.current!)
        : (nativeRatio.get!.call(window) as number);
    },
  });
}
