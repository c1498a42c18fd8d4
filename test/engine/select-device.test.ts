import { rm } from 'node:fs/promises';
import { relative } from 'node:path';
import { expect } from 'vitest';
import { probeDevice } from '../../electron/engine/devices/probe.ts';
import { selectFastestDevice } from '../../electron/engine/devices/select-device.ts';
import { assertSameOutput, createTestPattern } from '../../electron/engine/devices/test-pattern.ts';
import { loadModel } from '../../electron/engine/models/load-model.ts';
import { test } from '../support/fixtures.ts';

const selectWithDurations = (durationsMs) =>
  selectFastestDevice(async (device) =>
    device in durationsMs
      ? { durationMs: durationsMs[device], patternSide: 512 }
      : { error: 'no driver' },
  );

test.each([
  [{ cpu: 200, cuda: 20, webgpu: 50 }, 'cuda'],
  [{ cpu: 200, webgpu: 900 }, 'cpu'],
  [{ cpu: 200, webgpu: 200 }, 'cpu'],
  [{ cpu: 200, directml: 20, coreml: 20 }, 'cpu'],
  [{ webgpu: 90 }, 'webgpu'],
])('with the durations %o, %s is selected', async (durationsMs, device) => {
  expect(await selectWithDurations(durationsMs)).toMatchObject({ device, isUsable: true });
});

test('each device status gives its reason', async () => {
  expect((await selectWithDurations({ cpu: 200, webgpu: 900 })).statuses).toMatchObject({
    cpu: 'in use: the fastest, 200 ms for a 512 px tile',
    webgpu: 'not used: slower than cpu, 900 ms for a 512 px tile',
    cuda: 'not usable: no driver',
  });
});

test('the selection is unusable if every probe fails', async () => {
  expect(await selectWithDurations({})).toMatchObject({ isUsable: false });
});

test("the CPU is probed without a budget, and its duration is the other devices' budget", async () => {
  const budgetsMs = {};
  await selectFastestDevice(async (device, budgetMs) => {
    budgetsMs[device] = budgetMs;
    return { durationMs: device === 'cpu' ? 200 : 50, patternSide: 512 };
  });
  expect(budgetsMs).toMatchObject({ cpu: undefined, cuda: 200, webgpu: 200 });
});

test('a probe loads a custom model from its path, and reports a load error', async ({
  modelCopy,
}) => {
  const model = await loadModel(relative('.', modelCopy));
  expect(model.source).toBe(modelCopy);
  expect(await probeDevice(model, 'cpu', 0)).toMatchObject({ patternSide: 32 });
  await rm(modelCopy, { recursive: true });
  expect((await probeDevice(model, 'cpu', 0)).error).toContain(`can't load the model ${modelCopy}`);
});

test("a device's output may differ from the CPU's only by rounding", () => {
  const expected = createTestPattern(16);
  const checkOutput = (mapSample) =>
    assertSameOutput({ ...expected, data: expected.data.map(mapSample) }, expected);
  expect(() => checkOutput((sample) => sample ^ 1)).not.toThrow();
  expect(() => checkOutput(() => 0)).toThrow('by 255 of 255');
});
