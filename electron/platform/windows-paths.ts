/** The rules of Windows for paths. */
import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';

const DEVICE_NAME_PATTERN = /^(con|prn|aux|nul|(com|lpt)[1-9¹²³]|conin\$|conout\$) *(\.|$)/i;

/** `C:a.png` is in that drive's current directory, but joining its parts would give `C:\a.png`. */
export const resolveDriveRelativePath = (path: string): string =>
  process.platform === 'win32' && /^[a-z]:(?![\\/])/i.test(path) ? resolve(path) : path;

/** Returns why Windows doesn't allow a file or directory called name, if it doesn't. */
export function describeWindowsNameError(name: string): string | undefined {
  if (DEVICE_NAME_PATTERN.test(name)) return `Windows reserves the name "${name}" for a device`;
  // With a colon, the bytes would go to a hidden stream of another file.
  const character = /[<>:"|?*]/.exec(name)?.[0];
  if (character) return `Windows doesn't allow ${character} in the name "${name}"`;
  return /[. ]$/.test(name)
    ? `Windows doesn't allow the name "${name}" to end in a dot or a space`
    : undefined;
}

/**
 * On Windows, throws if the name of path, or of a directory to be created for it, is not allowed.
 * Node bypasses the system's check, and would create a file that other programs can't open.
 */
export function assertValidOutputName(path: string): void {
  if (process.platform !== 'win32') return;
  for (let current = resolve(path); current !== dirname(current);) {
    const message = describeWindowsNameError(basename(current));
    if (message) throw new Error(message);
    current = dirname(current);
    if (existsSync(current)) return;
  }
}
