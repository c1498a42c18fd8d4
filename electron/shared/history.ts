/** The history's limits and labels. */
export const MIN_HISTORY_MEGABYTES = 1;
export const MAX_HISTORY_MEGABYTES = 100_000;
export const MAX_QUERY_LENGTH = 200;

export const formatCaptureCount = (count: number): string =>
  `${count} ${count === 1 ? 'capture' : 'captures'}`;
