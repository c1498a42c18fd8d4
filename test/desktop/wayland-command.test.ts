import { describe, expect } from 'vitest';
import { WaylandConnection } from '../../electron/capture/wayland/connection.ts';
import { listOutputs } from '../../electron/capture/wayland/outputs.ts';
import { copyOutput } from '../../electron/capture/wayland/screencopy.ts';
import { createCompactCopy } from '../../electron/shared/raster.ts';
import { join } from 'node:path';
import { listFiles, runCrispen } from '../support/command.ts';
import { test } from '../support/desktop-fixtures.ts';
import { getMaxDifference } from '../support/images.ts';
import {
  captureWithCommand,
  coverWithNoise,
  cropImage,
  runCapture,
  showXwaylandWindow,
} from '../support/wayland-steps.ts';

const outputs = [
  { width: 301, height: 203 },
  { width: 450, height: 300, scale: 1.5, x: 301 },
  { width: 400, height: 240, scale: 2, x: 601 },
];
test.override({ screen: { outputs } });

test('screens at 100%, 150% and 200%, and a region across them, are captured exactly', async ({
  desktop,
  temporaryDirectory,
}) => {
  const images = await coverWithNoise(desktop);
  const captureRaster = (...args) => captureWithCommand(desktop, temporaryDirectory, args);
  for (const [index, image] of images.entries())
    expect(getMaxDifference(await captureRaster('--screen', String(index + 1)), image)).toBe(0);
  const region = await captureRaster('--region', '290,7,470,100');
  for (const [index, x, sourceX, width] of [
    [0, 0, 290, 11],
    [1, 11, 0, 450],
    [2, 461, 0, 9],
  ]) {
    const expected = cropImage(images[index], { x: sourceX, y: 7, width, height: 100 });
    expect(getMaxDifference(cropImage(region, { x, y: 0, width, height: 100 }), expected)).toBe(0);
  }
});

test('a rotated or flipped screen is captured as grim captures it', async ({ desktop }) => {
  using connection = await WaylandConnection.open(
    join(desktop.directory, desktop.env.WAYLAND_DISPLAY),
  );
  await coverWithNoise(desktop);
  for (const transform of [
    '90',
    '180',
    '270',
    'flipped',
    'flipped-90',
    'flipped-180',
    'flipped-270',
  ]) {
    await desktop.runSwaymsg(`output HEADLESS-1 transform ${transform}`);
    async function measureDifference() {
      const [output] = await listOutputs(connection);
      const raster = createCompactCopy(await copyOutput(connection, output));
      return getMaxDifference(raster, await desktop.takeScreenshot());
    }
    // The compositor may still move a surface between the two captures.
    await expect.poll(measureDifference, { message: transform }).toBe(0);
  }
});

test('outputs that mirror each other count as the one with more pixels', async ({ desktop }) => {
  await desktop.runSwaymsg('output HEADLESS-3 mode 602x406 position 0 0');
  expect((await desktop.listOutputs()).map(({ bounds }) => [bounds.x, bounds.width])).toEqual([
    [0, 602],
    [602, 450],
  ]);
});

test('what Wayland forbids fails with the reason, and writes no file', async ({
  desktop,
  temporaryDirectory,
}) => {
  const results = await Promise.all([
    runCapture(desktop, temporaryDirectory, ['--window', 'Terminal']),
    runCapture(desktop, temporaryDirectory, ['--screen'], { WAYLAND_DISPLAY: 'absent' }),
    runCrispen(temporaryDirectory, ['magnify', '--mode', 'dock'], desktop.env),
  ]);
  expect(results.map(({ status, stderr }) => [status, stderr])).toEqual([
    [1, expect.stringContaining("only XWayland's windows are listed")],
    [1, expect.stringMatching(/can't open the Wayland display .*absent: no such file/)],
    [1, expect.stringContaining('there is no dock. Use Freeze or the magnifier window')],
  ]);
  expect(await listFiles(temporaryDirectory)).toEqual([]);
});

describe('with XWayland', () => {
  test.override({ screen: { outputs: [outputs[0]], hasXwayland: true } });

  test(
    'its windows are captured by title',
    { tags: ['slow'] },
    async ({ desktop, temporaryDirectory }) => {
      const expected = await showXwaylandWindow(desktop, 'Legacy');
      const raster = await captureWithCommand(desktop, temporaryDirectory, ['--window', 'Legacy']);
      expect(getMaxDifference(raster, expected)).toBe(0);
    },
  );
});
