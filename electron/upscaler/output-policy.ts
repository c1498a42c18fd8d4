/** Decides whether an existing file may be replaced, for every interface. See docs/batch.md. */
import { stat } from 'node:fs/promises';
import { writeFileAtomically, type FileContent } from '../platform/atomic-write.ts';
import { getFileId } from '../platform/file-id.ts';
import type { OutputState } from '../shared/batch.ts';
import { CodedError } from '../shared/errors.ts';
import { readVerifiedStamp, type Stamp } from './stamp.ts';

export interface OutputPolicy {
  /** Also replaces an unedited output whose source has changed. */
  update?: boolean;
  /** Replaces any file but an input. */
  overwrite?: boolean;
  /** These files are never replaced, even through a link. */
  inputPaths?: string[];
  /** The stamp of the new output. Without one, no existing file counts as regenerable. */
  stamp?: Stamp;
  /** How the interface offers update and overwrite, for the error that suggests them. */
  optionNames?: { update: string; overwrite: string };
}

export const FLAG_NAMES = { update: '--update', overwrite: '--overwrite' };
export const LIBRARY_OPTION_NAMES = {
  update: 'the update option',
  overwrite: 'the overwrite option',
};
const BY_FULL_NAME = 'choosing it by its full name';
export const DIALOG_OPTION_NAMES = { update: BY_FULL_NAME, overwrite: BY_FULL_NAME };

/** Returns the stamp of the file at path, if Crispen wrote that file and nothing has edited it. */
export async function readIntactStamp(path: string): Promise<Stamp | undefined> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFile() ? readVerifiedStamp(path, stats.size).catch(() => undefined) : undefined;
}

export function describeInputConflict(path: string): string {
  return `${path} is an input, and an input is never overwritten`;
}

/** Throws if policy protects the file at path. */
export async function getOutputState(path: string, policy: OutputPolicy): Promise<OutputState> {
  const { inputPaths = [], stamp: expectedStamp, optionNames = FLAG_NAMES } = policy;
  const fileId = await getFileId(path);
  if (!fileId) return 'missing';
  if ((await Promise.all(inputPaths.map(getFileId))).includes(fileId)) {
    throw new Error(describeInputConflict(path));
  }
  if (policy.overwrite) return 'stale';
  const actualStamp = expectedStamp && (await readIntactStamp(path));
  if (!actualStamp)
    throw new CodedError(
      'OUTPUT_EXISTS',
      `${path} exists already; ${optionNames.overwrite} replaces it`,
    );
  if (actualStamp.contentHash === expectedStamp.contentHash) {
    return actualStamp.settingsHash === expectedStamp.settingsHash ? 'current' : 'stale';
  }
  if (policy.update) return 'stale';
  throw new CodedError(
    'SOURCE_CHANGED',
    `${path} was made from different content; ${optionNames.update} replaces it`,
  );
}

/** Throws if policy protects the file at path. Returns whether that file is up to date. */
export async function checkOutput(path: string, policy: OutputPolicy): Promise<boolean> {
  return (await getOutputState(path, policy)) === 'current';
}

/** Checks path just before the rename, since another process may have created it meanwhile. */
export function writeOutput(
  path: string,
  content: FileContent,
  policy: OutputPolicy,
): Promise<void> {
  return writeFileAtomically(path, content, () => checkOutput(path, policy));
}
