import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';

const packageRoot = dirname(createRequire(import.meta.url).resolve('#root/package.json'));

/** Resolves a path in this package, whether the caller runs from source or from the bundle. */
export function getPackagePath(...parts: string[]): string {
  return join(packageRoot, ...parts);
}

/** The installed app's files are in an archive. Those that plain Node needs are also unpacked. */
export const IS_PACKAGED = /^app\.asar(\.unpacked)?$/.test(basename(packageRoot));

/** Returns the path of the unpacked copy, for a program that can't read the archive. */
export const toUnpackedPath = (path: string): string =>
  path.replace(/app\.asar(?=[\\/])/, '$&.unpacked');

/** The installed app can't run as Node, so it bundles Node for the command and device probes. */
export const NODE_EXECUTABLE = IS_PACKAGED
  ? join(packageRoot, '..', 'node', process.platform === 'win32' ? 'node.exe' : 'node')
  : process.execPath;
