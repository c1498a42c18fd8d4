/** Plans a batch again whenever its input directories change. */
import { realpath } from 'node:fs/promises';
import { basename, relative, resolve, sep } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { watch } from 'chokidar';
import type { BatchEntry, PlanOptions } from '../shared/batch.ts';
import type { InspectionCache } from './inspect.ts';
import { planBatch } from './plan.ts';
import { findMatchingGlob } from './selection.ts';
import { isIgnoredName } from './walk.ts';

const POLL_INTERVAL_MS = 200;
/** A file is converted once it has been unchanged for this long. */
const DEBOUNCE_MS = 500;
/** An unreadable file may still be incomplete, so it is retried for this long. */
const RETRY_TIMEOUT_MS = 5000;

interface FileObservation {
  sinceMs: number;
  isDone: boolean;
}

/**
 * Runs entries, and returns those that failed. It must report a failure only if isFinal returns
 * true for the entry, since other failures are retried.
 */
export type BatchCallback = (
  entries: BatchEntry[],
  isFinal: (entry: BatchEntry) => boolean,
) => Promise<BatchEntry[]>;

/** Runs until signal is aborted. The first batch contains the existing files. */
export async function watchDirectories(
  inputPaths: string[],
  options: PlanOptions,
  signal: AbortSignal,
  runEntries: BatchCallback,
): Promise<void> {
  const inspectionCache: InspectionCache = new Map();
  let observations = new Map<string, FileObservation>();
  let isStale = true;
  let watcherError: Error | undefined;
  // The watcher follows no link, not even an input that is one.
  const roots = await Promise.all(inputPaths.map((inputPath) => realpath(inputPath)));
  function isExcludedDirectory(path: string): boolean {
    const names = roots
      .map((root) => relative(root, path))
      .filter((name) => name.split(sep)[0] !== '..');
    return (
      names.length > 0 && names.every((name) => findMatchingGlob(options.exclude ?? [], name, true))
    );
  }
  const watcher = watch(roots, {
    ignored: (path, stats) =>
      !roots.includes(resolve(path)) &&
      (isIgnoredName(basename(path)) ||
        (stats?.isDirectory() === true && isExcludedDirectory(path))),
    followSymlinks: false,
    ignoreInitial: true,
    ignorePermissionErrors: true,
  })
    .on('all', () => (isStale = true))
    .on('ready', () => (isStale = true))
    .on('error', (error) => (watcherError = error as Error));
  try {
    for (; !signal.aborted; await setTimeout(POLL_INTERVAL_MS)) {
      if (watcherError) throw watcherError;
      if (!isStale) continue;
      isStale = false;
      const entries = await planBatch(inputPaths, options, { inspectionCache });
      const nowMs = Date.now();
      // Any change to an input, or to the plan for it, changes the key of its entries.
      const keys = new Map(entries.map((entry) => [entry, JSON.stringify(entry)]));
      observations = new Map(
        keys
          .values()
          .map((key) => [key, observations.get(key) ?? { sinceMs: nowMs, isDone: false }]),
      );
      const getObservation = (entry: BatchEntry): FileObservation =>
        observations.get(keys.get(entry)!)!;
      const getAgeMs = (entry: BatchEntry): number => nowMs - getObservation(entry).sinceMs;
      const isFinal = (entry: BatchEntry): boolean => getAgeMs(entry) >= RETRY_TIMEOUT_MS;
      const dueEntries = entries.filter(
        (entry) => !getObservation(entry).isDone && getAgeMs(entry) >= DEBOUNCE_MS,
      );
      const failedEntries = new Set(
        dueEntries.length > 0 ? await runEntries(dueEntries, isFinal) : [],
      );
      for (const entry of dueEntries)
        getObservation(entry).isDone = !failedEntries.has(entry) || isFinal(entry);
      isStale ||= entries.some((entry) => !getObservation(entry).isDone);
    }
  } finally {
    await watcher.close();
  }
}
