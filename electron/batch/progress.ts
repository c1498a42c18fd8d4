import type { BatchEvent } from '../shared/batch.ts';

/** Returns a function that takes each event, and returns the number of finished entries, with fractions. */
export function createProgressCounter(): (event: BatchEvent) => number {
  const progressByIndex = new Map<number, number>();
  let totalProgress = 0;
  return (event) => {
    const progress = event.status === 'working' ? event.progress : 1;
    totalProgress += progress - (progressByIndex.get(event.index) ?? 0);
    progressByIndex.set(event.index, progress);
    return totalProgress;
  };
}
