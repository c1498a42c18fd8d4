import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

test('a mutated file gives an image or a clear error, within a time and a memory limit', async () => {
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['--max-old-space-size=256', join(import.meta.dirname, 'fuzz-parsers.ts')],
    { timeout: 100_000, killSignal: 'SIGKILL' },
  );
  const { acceptedCounts, unclearErrors, peakMegabytes } = JSON.parse(stdout);
  expect([...new Set(unclearErrors)]).toEqual([]);
  expect(peakMegabytes).toBeLessThan(600);
  // Some mutations must get past the first check, or the parser behind it was never reached.
  expect(Math.min(...Object.values(acceptedCounts))).toBeGreaterThan(5);
});
