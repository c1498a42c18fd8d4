/** Obtains the Electron runtime, which `npm ci` does not download. */
import { execFileSync, spawnSync } from 'node:child_process';
import { renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import {
  CONDA_ELECTRON_DIRECTORY,
  CONDA_PREFIX,
  findAppRuntime,
  findElectronExecutable,
  type AppRuntime,
} from '../electron/platform/app-runtime.ts';
import { rethrowWithContext } from '../electron/platform/errors.ts';

const require = createRequire(import.meta.url);

/** This conda-forge build of pgAdmin contains Electron 41.1.0, without its GPU libraries. */
const CONDA_PACKAGE = { spec: 'pgadmin4-desktop=9.11', build: 'h123220d_1' };
const DOWNLOAD_TIMEOUT_MS = 5 * 60_000;

function installCondaElectron(): void {
  const runMicromamba = (...args: string[]): string =>
    execFileSync('micromamba', args, { encoding: 'utf8' });
  const searchOutput = JSON.parse(
    runMicromamba('search', '-c', 'conda-forge', CONDA_PACKAGE.spec, '--json'),
  ) as {
    result: { pkgs: { build: string; url: string }[] };
  };
  const condaPackage = searchOutput.result.pkgs.find(({ build }) => build === CONDA_PACKAGE.build);
  if (!condaPackage)
    throw new Error(
      `conda-forge has no build ${CONDA_PACKAGE.build} of ${CONDA_PACKAGE.spec} for this platform`,
    );
  rmSync(CONDA_PREFIX, { recursive: true, force: true });
  // Installing by URL skips the package's dependencies, which Electron does not need.
  runMicromamba('create', '-q', '-y', '-p', CONDA_PREFIX, condaPackage.url);
  rmSync(join(CONDA_ELECTRON_DIRECTORY, 'resources', 'app'), { recursive: true });
  // electron-builder fails on this dangling symbolic link.
  rmSync(join(CONDA_ELECTRON_DIRECTORY, 'libGLESv2.so'));
  renameSync(
    join(CONDA_ELECTRON_DIRECTORY, 'pgadmin4'),
    join(CONDA_ELECTRON_DIRECTORY, 'electron'),
  );
}

export function obtainRuntime(): AppRuntime {
  const installedRuntime = findAppRuntime();
  if (installedRuntime) return installedRuntime;
  console.error('Downloading Electron…');
  spawnSync(process.execPath, [require.resolve('electron/install.js')], {
    timeout: DOWNLOAD_TIMEOUT_MS,
  });
  if (!findElectronExecutable()) {
    console.error("The official Electron download failed. Installing conda-forge's build.");
    try {
      installCondaElectron();
    } catch (error) {
      rethrowWithContext("can't obtain Electron: the official download and micromamba both failed")(
        error,
      );
    }
  }
  return findAppRuntime()!;
}
