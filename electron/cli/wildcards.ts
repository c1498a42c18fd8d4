/** Windows shells pass `*.png` to the program unexpanded. */
import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDirectory } from '../platform/file-id.ts';
import { resolveDriveRelativePath } from '../platform/windows-paths.ts';

/** Expands `*` and `?` in the base name. Returns argument unchanged if nothing matches it. */
export function expandWildcards(argument: string): string[] {
  const directory = dirname(argument);
  if (!/[*?]/.test(basename(argument)) || !isDirectory(directory)) return [argument];
  const source = basename(argument).replace(/[*?]|[^*?]+/g, (part) =>
    part === '*' ? '.*' : part === '?' ? '.' : RegExp.escape(part),
  );
  // As in a shell, a wildcard doesn't match the dot of a hidden name.
  const pattern = new RegExp(
    `^${basename(argument).startsWith('.') ? '' : '(?!\\.)'}${source}$`,
    'isu',
  );
  const matchingNames = readdirSync(directory).filter(
    (name) => pattern.test(name) && !isDirectory(join(directory, name)),
  );
  return matchingNames.length > 0
    ? matchingNames.sort().map((name) => join(directory, name))
    : [argument];
}

export function expandInputPaths(args: string[]): string[] {
  return process.platform === 'win32'
    ? args.map(resolveDriveRelativePath).flatMap(expandWildcards)
    : args;
}
