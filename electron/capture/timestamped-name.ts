import { formatTimestamp } from '../shared/capture-name.ts';

/** Returns a sortable, portable file name in local time: `Capture 2027-01-04 at 14.05.09`. */
export function createTimestampedName(prefix: string, now = new Date()): string {
  const { date, time } = formatTimestamp(now);
  return `${prefix} ${date} at ${time}`;
}
