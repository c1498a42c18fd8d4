/** Expands a run's input paths into inspected files. */
import { stat } from 'node:fs/promises';
import { basename, relative, resolve } from 'node:path';
import { NOT_AN_IMAGE_MESSAGE } from '../codecs/detect-format.ts';
import { runWithinMemoryBudget } from '../platform/concurrency.ts';
import { getFileId, isDirectory } from '../platform/file-id.ts';
import type { PlanOptions, SkippedEntry } from '../shared/batch.ts';
import { inspectFile, type Inspection, type InspectionCache } from './inspect.ts';
import { inspectVideoFile, isVideoFile } from './inspect-video.ts';
import { normalizePathCase, type InputLocation } from './names.ts';
import { findMatchingGlob } from './selection.ts';
import { walkDirectory, type DirectoryEntry } from './walk.ts';

export type Source = InputLocation &
  (Inspection | Pick<SkippedEntry, 'version' | 'skipReason' | 'skipKind'>);

type InputEntry = InputLocation & DirectoryEntry;

export interface SearchOptions {
  inspectionCache?: InspectionCache;
  signal?: AbortSignal;
  /** Called with the fraction of the files that have been inspected. */
  onProgress?: (progress: number) => void;
}

export interface SourceOptions extends Pick<PlanOptions, 'exclude' | 'ffmpegPath'> {
  /** `listed` leaves out the videos in directories. By default, a video is not an input. */
  videos?: 'listed' | 'all';
  /** This directory is not searched. */
  outputDirectory?: string;
}

async function listEntries(
  inputPath: string,
  excludedId?: string,
  globs: string[] = [],
): Promise<InputEntry[]> {
  const root = isDirectory(inputPath) ? inputPath : undefined;
  const getName = (path: string): string => (root ? relative(root, path) : basename(path));
  function getExclusion(path: string, isDirectory: boolean): DirectoryEntry | undefined {
    const glob = globs.length > 0 && findMatchingGlob(globs, getName(path), isDirectory);
    return glob
      ? { path, skipReason: `it is excluded by ${glob}`, skipKind: 'excluded' }
      : undefined;
  }
  const entries = root
    ? walkDirectory(root, { excludedId, getExclusion })
    : [getExclusion(inputPath, false) ?? { path: inputPath }];
  return Array.fromAsync(entries, (entry) => ({ ...entry, name: getName(entry.path), root }));
}

async function inspectEntry(
  entry: InputEntry,
  cache: InspectionCache,
  { videos, ffmpegPath }: SourceOptions,
  signal?: AbortSignal,
): Promise<Source> {
  const { errorMessage, skipReason, skipKind, ...location } = entry;
  if (errorMessage) return { ...location, version: '', errorMessage, isLikelyImage: true };
  if (skipReason) return { ...location, version: '', skipReason, skipKind };
  const inspection = await inspectFile(location.path, cache);
  const { version } = inspection;
  const isOtherFile =
    'errorMessage' in inspection && inspection.errorMessage === NOT_AN_IMAGE_MESSAGE;
  if (videos && isOtherFile && (await isVideoFile(location))) {
    if (location.root && videos !== 'all')
      return { ...location, version: '', skipReason: 'it is a video', skipKind: 'video' };
    return {
      ...location,
      ...(await inspectVideoFile(location.path, version, cache, { ffmpegPath, signal })),
    };
  }
  // In a directory, a file fails only if its name or its first bytes are those of an image.
  return location.root && 'errorMessage' in inspection && !inspection.isLikelyImage
    ? { ...location, version: '', skipReason: inspection.errorMessage }
    : { ...location, ...inspection };
}

/** Paths that differ in case are duplicates only if the file system gives them the same file. */
async function removeDuplicates(entries: InputEntry[]): Promise<InputEntry[]> {
  const createKey = async ({ path }: InputEntry): Promise<string> =>
    process.platform === 'linux'
      ? resolve(path)
      : `${await getFileId(path)} ${normalizePathCase(path)}`;
  const keys = await Promise.all(entries.map(createKey));
  return [...new Map(entries.map((entry, index) => [keys[index], entry])).values()];
}

/** Returns each file once. */
export async function findSources(
  inputPaths: string[],
  options: SourceOptions,
  { inspectionCache = new Map(), signal, onProgress }: SearchOptions,
): Promise<Source[]> {
  const { outputDirectory, exclude } = options;
  const excludedId = outputDirectory && (await getFileId(outputDirectory));
  const listings = await Promise.all(
    inputPaths.map((path) => listEntries(path, excludedId, exclude)),
  );
  const entries = await removeDuplicates(listings.flat());
  // An animation or a multi-page file is read whole, so each task reserves its file's size.
  const tasks = await Promise.all(
    entries.map(async (entry, index) => {
      const byteCount = (await stat(entry.path).catch(() => undefined))?.size ?? 0;
      return { entry, index, byteCount };
    }),
  );
  const sources: Source[] = [];
  await runWithinMemoryBudget(tasks, signal, async ({ entry, index }) => {
    onProgress?.(index / entries.length);
    sources[index] = await inspectEntry(entry, inspectionCache, options, signal);
  });
  signal?.throwIfAborted();
  return sources;
}
