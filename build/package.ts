/** Builds the host platform's installers in out/packages: npm run package -- [TARGET...] */
import { dirname, join } from 'node:path';
import { build, Platform } from 'electron-builder';
import { findElectronExecutable } from '../electron/platform/app-runtime.ts';
import { getErrorMessage } from '../electron/platform/errors.ts';
import { createConfiguration } from './configuration.ts';
import { obtainRuntime } from './runtime.ts';

// GitHub sets a missing secret to an empty string, which electron-builder reads as a certificate's path.
for (const [name, value] of Object.entries(process.env)) if (!value) delete process.env[name];

try {
  const electronDirectory = dirname(obtainRuntime().executable);
  if (!findElectronExecutable())
    console.error("This package contains conda-forge's Electron, and is for tests only.");
  await build({
    targets: Platform.current().createTarget(process.argv.slice(2)),
    config: createConfiguration(
      process.platform === 'darwin' ? join(electronDirectory, '..', '..', '..') : electronDirectory,
    ),
    publish: 'never',
  });
} catch (error) {
  console.error(getErrorMessage(error));
  process.exitCode = 1;
}
