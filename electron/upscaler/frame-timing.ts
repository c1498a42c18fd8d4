/** Converts an animation's delays to a format's resolution, and keeps its total duration. */
import type { Format } from '../shared/formats.ts';

/** Browsers play a delay of at most this as DEFAULT_DELAY_MS. */
const MAX_IGNORED_DELAY_MS = 10;
const DEFAULT_DELAY_MS = 100;

export const getPlayedDelay = (delayMs: number): number =>
  delayMs > MAX_IGNORED_DELAY_MS ? delayMs : DEFAULT_DELAY_MS;

/**
 * Returns each frame's delay in whole ticks of the format, or undefined for a frame that is dropped
 * because the previous frame's delay would be at most MAX_IGNORED_DELAY_MS. The first is kept.
 */
export function computeFrameDelays(delaysMs: number[], format: Format): (number | undefined)[] {
  const tickMs = format === 'gif' ? 10 : 1;
  const outputDelaysMs: (number | undefined)[] = [];
  let [elapsedMs, shownIndex, shownStartMs] = [0, 0, 0];
  // Rounding each frame's end time, and not its delay, prevents drift.
  const getShownDelayMs = (): number => Math.round(elapsedMs / tickMs) * tickMs - shownStartMs;
  for (const [index, delayMs] of delaysMs.entries()) {
    if (getShownDelayMs() > MAX_IGNORED_DELAY_MS) {
      [shownIndex, shownStartMs] = [index, shownStartMs + getShownDelayMs()];
    }
    elapsedMs += getPlayedDelay(delayMs);
    outputDelaysMs.push(undefined);
    outputDelaysMs[shownIndex] = Math.max(getShownDelayMs(), MAX_IGNORED_DELAY_MS + tickMs);
  }
  return outputDelaysMs;
}

/** For an output in the input's own format, where even a delay of 0 keeps its meaning. */
export function roundFrameDelays(delaysMs: number[]): number[] {
  let elapsedMs = 0;
  return delaysMs.map((delayMs) => {
    const startMs = Math.round(elapsedMs);
    elapsedMs += delayMs;
    return Math.round(elapsedMs) - startMs;
  });
}
