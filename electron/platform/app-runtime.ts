/** Finds the installed app, or else the Electron runtime that build/runtime.ts has obtained. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { getPackagePath, IS_PACKAGED } from './package-root.ts';

const require = createRequire(import.meta.url);

export const APP_ID = 'app.crispen.desktop';

export const CONDA_PREFIX = getPackagePath('node_modules', '.cache', 'electron');
export const CONDA_ELECTRON_DIRECTORY = join(CONDA_PREFIX, 'usr', 'pgadmin4', 'bin');

/** Relative to the parent of the app's resources directory, as build/configuration.ts sets them. */
const EXECUTABLES_BY_PLATFORM: Partial<Record<string, string>> = {
  darwin: 'MacOS/Crispen',
  win32: 'Crispen.exe',
};
const INSTALLED_EXECUTABLE = EXECUTABLES_BY_PLATFORM[process.platform] ?? 'crispen-app';

export interface AppRuntime {
  executable: string;
  flags: string[];
}

/** Doesn't call require('electron'), which downloads a missing executable. */
export function findElectronExecutable(): string | undefined {
  try {
    const packageDirectory = dirname(require.resolve('electron/package.json'));
    const pathFile = join(packageDirectory, 'path.txt');
    const executable = join(
      process.env.ELECTRON_OVERRIDE_DIST_PATH || join(packageDirectory, 'dist'),
      existsSync(pathFile) ? readFileSync(pathFile, 'utf8').trim() : 'electron',
    );
    return existsSync(executable) ? executable : undefined;
  } catch {
    return undefined;
  }
}

export function findAppRuntime(): AppRuntime | undefined {
  // Chromium refuses to start its sandbox as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const executable = IS_PACKAGED
    ? getPackagePath('..', '..', INSTALLED_EXECUTABLE)
    : findElectronExecutable();
  if (executable) return { executable, flags };
  const condaExecutable = join(CONDA_ELECTRON_DIRECTORY, 'electron');
  return existsSync(condaExecutable)
    ? { executable: condaExecutable, flags: [...flags, '--disable-gpu'] }
    : undefined;
}

/** Returns the app's exit code. If the app is running, the new process forwards args and exits. */
export async function runApp(
  { executable, flags }: AppRuntime,
  args: string[],
  cwd?: string,
): Promise<number> {
  const app = spawn(executable, [...flags, ...(IS_PACKAGED ? [] : [getPackagePath()]), ...args], {
    cwd,
    // An editor built on Electron leaves this set in its terminals.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
    stdio: 'inherit',
  });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => app.kill(signal));
  const [exitCode] = (await once(app, 'exit')) as [number | null];
  return exitCode ?? 1;
}
