/** The times of a document's frames. */

export type SequenceKind = 'animation' | 'video' | 'pages';

/** The start of each frame, from 0, and last the end of the last frame. A page lasts 1 ms. */
export type Timeline = Float64Array;

export const getFrameCount = (timeline: Timeline): number => timeline.length - 1;

export function createTimeline(delaysMs: number[]): Timeline {
  let elapsedMs = 0;
  return Float64Array.from([0, ...delaysMs], (delayMs) => (elapsedMs += delayMs));
}

/** Returns the index of the frame that is displayed at timeMs, or of the nearest frame. */
export function findFrameIndex(timeline: Timeline, timeMs: number): number {
  let [low, high] = [0, getFrameCount(timeline) - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (timeline[middle] <= timeMs) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Gives `1:02.50`, with hours only if there are any. */
export function formatTimestamp(timeMs: number): string {
  return new Date(Math.round(timeMs))
    .toISOString()
    .slice(11, 22)
    .replace(/^(00:)?0?/, '');
}
