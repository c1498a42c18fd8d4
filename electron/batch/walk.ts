import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { getErrorMessage } from '../platform/errors.ts';
import { getFileId, isDirectory } from '../platform/file-id.ts';
import type { SkippedEntry } from '../shared/batch.ts';

export interface DirectoryEntry {
  path: string;
  /** Why a directory couldn't be listed. */
  errorMessage?: string;
  /** Why the entry is skipped. */
  skipReason?: string;
  skipKind?: SkippedEntry['skipKind'];
}

export interface WalkOptions {
  /** The file ID of a directory that is left out without a report. */
  excludedId?: string;
  /** Returns the entry for a path that is excluded. */
  getExclusion: (path: string, isDirectory: boolean) => DirectoryEntry | undefined;
}

/** Entries that operating systems and tools create. They are skipped without a report. */
const SYSTEM_NAME_PATTERN =
  /^(\._.*|\.crispen-.*\.partial|\.DS_Store|\.git|\.hg|\.svn|__MACOSX|@eaDir|\$RECYCLE\.BIN|System Volume Information|lost\+found|Thumbs\.db|desktop\.ini)$/is;

function getNameSkipReason(name: string): string | undefined {
  if (name.startsWith('.')) return 'it is hidden';
  if (name.endsWith('~')) return 'it is a backup';
  return /\.(crdownload|part|tmp)$/i.test(name) ? 'it is a temporary file' : undefined;
}

export function isIgnoredName(name: string): boolean {
  return SYSTEM_NAME_PATTERN.test(name) || getNameSkipReason(name) !== undefined;
}

/** Node replaces the bytes of a name that aren't UTF-8, and then can't find the file by it. */
export function describeAccessError(path: string, error: unknown): string {
  const isUndecodable =
    (error as NodeJS.ErrnoException).code === 'ENOENT' && path.includes('\ufffd');
  return isUndecodable ? 'its name is not valid UTF-8: rename it' : getErrorMessage(error);
}

/**
 * Yields the files under directory, and the entries that are skipped, in a fixed order. It doesn't
 * follow links to directories, which could loop, or enter an excluded directory.
 */
export async function* walkDirectory(
  directory: string,
  options: WalkOptions,
): AsyncGenerator<DirectoryEntry> {
  const { excludedId, getExclusion } = options;
  let entries;
  try {
    entries = await readdir(directory, { withFileTypes: true });
  } catch (error) {
    yield { path: directory, errorMessage: describeAccessError(directory, error) };
    return;
  }
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (SYSTEM_NAME_PATTERN.test(entry.name)) continue;
    const path = join(directory, entry.name);
    const skipReason = getNameSkipReason(entry.name);
    const exclusion = getExclusion(path, entry.isDirectory());
    if (exclusion) yield exclusion;
    else if (skipReason) yield { path, skipReason };
    else if (entry.isDirectory()) {
      if (!excludedId || (await getFileId(path)) !== excludedId)
        yield* walkDirectory(path, options);
    } else if (entry.isSymbolicLink() && isDirectory(path)) {
      yield { path, skipReason: 'it is a link to a directory' };
    } else yield { path };
  }
}
