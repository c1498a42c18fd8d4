import { statSync, type Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';

/** Returns an identifier that is equal for all paths to one file, or undefined if it is missing. */
export function getFileId(path: string): Promise<string | undefined> {
  return stat(path, { bigint: true }).then(
    // Some Windows network drives report inode 0 for every file.
    ({ dev, ino }) => (ino ? `${dev}:${ino}` : resolve(path).toLowerCase()),
    () => undefined,
  );
}

/** Changes when the file's content does. */
export const getFileVersion = ({ size, mtimeMs }: Stats): string => `${size} ${mtimeMs}`;

export async function assertFileVersion(path: string, expectedVersion: string): Promise<void> {
  const version = await stat(path).then(getFileVersion, () => undefined);
  if (version === expectedVersion) return;
  const change = version ? 'has changed' : 'was moved or deleted';
  throw new Error(`the file ${basename(path)} ${change} since it was opened`);
}

export function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
