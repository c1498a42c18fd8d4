import type { BatchSummary, CheckState } from '../../electron/shared/ipc/batch-state.ts';
import { formatByteChange, formatByteCount, formatDuration } from '../../electron/shared/units.ts';

export const CHECK_LABELS: Record<CheckState, string> = {
  missing: 'Missing',
  stale: 'Out of date',
  foreign: 'Name taken',
  current: 'Up to date',
};

const formatCount = (count: number): string => count.toLocaleString('en');

function listCounts(countsByLabel: [label: string, count: number | undefined][]): string[] {
  return countsByLabel.flatMap(([label, count]) => (count ? `${formatCount(count)} ${label}` : []));
}

function describePlan({ counts, checkCounts, bytes }: BatchSummary): string {
  const checkTexts = listCounts(
    Object.entries(CHECK_LABELS).map(([state, label]) => [
      label.toLowerCase(),
      checkCounts[state as CheckState],
    ]),
  );
  if (checkTexts.length > 0) return checkTexts.join(', ');
  return `${formatCount(counts.waiting)} to convert, from ${formatByteCount(bytes.inputBytes)}`;
}

/** Returns the batch's status in one line. */
export function describeBatch(batch: BatchSummary): string {
  const { phase, rowCount, counts, bytes, remainingSeconds, planError } = batch;
  const imageCount = rowCount - counts.skipped;
  const progress = `${formatCount(imageCount - counts.waiting - counts.working)} of ${formatCount(imageCount)}`;
  if (phase === 'planning') return 'Looking for images…';
  if (phase === 'checking') return 'Checking the outputs…';
  if (planError) return planError;
  if (phase === 'ready') return describePlan(batch);
  if (phase === 'paused') return `Paused at ${progress}`;
  if (phase === 'running')
    return remainingSeconds
      ? `${progress}, about ${formatDuration(remainingSeconds)} left`
      : progress;
  const countText = [
    `${formatCount(counts.converted)} converted`,
    ...listCounts([
      ['up to date', counts.current],
      ['skipped', counts.skipped],
      ['cancelled', counts.cancelled],
    ]),
  ].join(', ');
  const { inputBytes, outputBytes } = bytes;
  return outputBytes > 0
    ? `${countText} (${formatByteChange(inputBytes, outputBytes)})`
    : countText;
}
