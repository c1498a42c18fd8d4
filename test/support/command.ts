import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdir } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { text } from 'node:stream/consumers';
import { getPackagePath } from '../../electron/platform/package-root.ts';

export const CRISPEN_COMMAND = [process.execPath, getPackagePath('dist', 'crispen.js')];

/** Starts a command in directory, with an empty home directory inside it to isolate its caches. */
export function startCommand(directory, [program, ...args], env = {}) {
  const home = join(directory, '.home');
  const homeVariables = { HOME: home, XDG_CACHE_HOME: home, LOCALAPPDATA: home };
  const child = spawn(program, args, {
    cwd: directory,
    env: { ...process.env, ORT_DISABLE_TELEMETRY: undefined, ...homeVariables, ...env },
  });
  const finished = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(
    ([[status], stdout, stderr]) => ({ status, stdout, stderr }),
  );
  return { child, finished };
}

export const runCrispen = (directory, args, env = {}) =>
  startCommand(directory, [...CRISPEN_COMMAND, ...args], env).finished;

export const runUpscale = (directory, ...args) =>
  runCrispen(directory, ['upscale', '--device', 'cpu', ...args]);

/** Lists the files under directory, except those in the fixtures' .home and .model. */
export async function listFiles(directory) {
  const entries = await readdir(directory, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(directory, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
    .filter((path) => !/^\.(home|model)\//.test(path))
    .sort();
}
