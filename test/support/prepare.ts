import { obtainRuntime } from '../../build/runtime.ts';
import { assertSystemPackages } from '../../build/system-packages.ts';

export function setup() {
  if (!process.env.CRISPEN_TEST_DATA) {
    console.warn('CRISPEN_TEST_DATA is not set, so test/cli/public-files.test.ts is NOT RUN.');
  }
  if (process.platform !== 'linux') {
    console.warn('The desktop tests start their own X server, so they are NOT RUN on this system.');
    return;
  }
  assertSystemPackages({ forTests: true });
  obtainRuntime();
}
