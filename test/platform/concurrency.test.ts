import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { Engine } from '../../electron/engine/engine.ts';
import { loadModel } from '../../electron/engine/models/load-model.ts';
import { runWithinMemoryBudget } from '../../electron/platform/concurrency.ts';
import { createBlankRaster } from '../../electron/shared/raster.ts';

vi.mock('node:os', async (importOriginal) => ({
  ...(await importOriginal()),
  availableParallelism: () => 64,
}));

test.for([
  [1000, 16],
  [100_000_000, 2],
  [900_000_000, 1],
])('on 64 cores, tasks of %i bytes run %i at a time', async ([byteCount, expected]) => {
  let [runningCount, peakCount] = [0, 0];
  await runWithinMemoryBudget(Array(40).fill({ byteCount }), undefined, async () => {
    peakCount = Math.max(peakCount, ++runningCount);
    await setImmediate();
    runningCount--;
  });
  expect(peakCount).toBe(expected);
});

test('on 64 cores, a 1920×1080 image starts at most 8 threads', async () => {
  let threadCount = 0;
  const countThread = () => threadCount++;
  process.on('worker', countThread);
  const engine = await Engine.open(await loadModel('fast'), 'cpu');
  await engine.upscaleRaster(
    createBlankRaster({ width: 1920, height: 1080 }, 3, new Uint8Array()),
    2,
  );
  await engine.close();
  process.off('worker', countThread);
  expect(threadCount).toBeGreaterThanOrEqual(4);
  expect(threadCount).toBeLessThanOrEqual(8);
});
