/** Opens the built app: npm start -- [FILE...] */
import { runApp } from '../electron/platform/app-runtime.ts';
import { getErrorMessage } from '../electron/platform/errors.ts';
import { obtainRuntime } from './runtime.ts';
import { assertSystemPackages } from './system-packages.ts';

try {
  assertSystemPackages({ forTests: false });
  // Relative paths resolve against INIT_CWD, the directory in which the user ran npm.
  process.exitCode = await runApp(obtainRuntime(), process.argv.slice(2), process.env.INIT_CWD);
} catch (error) {
  console.error(getErrorMessage(error));
  process.exitCode = 1;
}
