/** Formats quantities for the command line and the app. */
import type { VideoRate } from './video.ts';

const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

export function formatByteCount(byteCount: number): string {
  const rounded = Number(byteCount.toPrecision(3));
  const exponent = Math.floor((String(rounded).length - 1) / 3);
  return `${rounded / 1000 ** exponent} ${BYTE_UNITS[exponent]}`;
}

export function formatByteChange(inputBytes: number, outputBytes: number): string {
  return `${formatByteCount(inputBytes)} → ${formatByteCount(outputBytes)}`;
}

export function formatDuration(seconds: number): string {
  if (seconds < 60) return `${Math.ceil(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${(minutes / 60).toFixed(1)} h`;
}

export function formatVideoRate({ framesPerSecond, remainingSeconds }: VideoRate): string {
  return `${framesPerSecond.toFixed(1)} fps, ${formatDuration(remainingSeconds)} left`;
}
