import { join } from 'node:path';
import { expect } from 'vitest';
import { cropRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { runCrispen } from '../support/command.ts';
import { waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { getMaxDifference, readRaster, SAMPLE_PATH } from '../support/images.ts';

const sample = await readRaster(SAMPLE_PATH);

// 1366 isn't a whole number of logical pixels at this scale.
const portrait = { x: 1366, y: 0, width: 800, height: 1280 };
const monitors = [{ x: 0, y: 200, width: 1366, height: 900 }, portrait];
test.override({ screen: { width: 2166, height: 1280, scale: 1.5, monitors } });

test('each screen has an overlay that shows its own frame', async ({ desktop, openApp }) => {
  const otherWindow = await desktop.showWindow('Dashboard', sample, 1400, 500);
  const app = await openApp();
  await app.getButton('Region').click();
  const listOverlays = () =>
    app.electron.windows().filter((page) => page.url().endsWith('#region'));
  await waitUntil(() => listOverlays().length === 2);
  const rect = { x: 30, y: 40, width: 301, height: 201 };
  const [x, y] = [otherWindow.x + rect.x, otherWindow.y + rect.y];
  const hasOverlayText = async (text) =>
    (await Promise.all(listOverlays().map((page) => page.getByText(text).count()))).includes(1);
  await waitUntil(async () => {
    await desktop.runXdotool('mousemove', x + 5, y, 'mousemove', x, y);
    return hasOverlayText(`${x - portrait.x}, ${y}`);
  });
  await desktop.runXdotool('mousedown', 1, 'mousemove', x + 300, y + rect.height);
  await waitUntil(() => hasOverlayText('300 × 201'));
  await desktop.runXdotool('key', 'Right');
  await waitUntil(() => hasOverlayText('301 × 201'));
  await desktop.runXdotool('mouseup', 1);
  const expected = cropRaster(toRasterRegion(sample), rect);
  expect(getMaxDifference(await app.readSelectedRaster(1), expected)).toBe(0);

  await app.getButton('Repeat').click();
  expect(getMaxDifference(await app.readSelectedRaster(2), expected)).toBe(0);
});

test('the CLI captures a region that spans both screens, or the whole second screen', async ({
  desktop,
  temporaryDirectory,
}) => {
  const { x, y } = await desktop.showWindow('Dashboard', sample, 1000, 400);
  const captureRaster = async (...args) => {
    const options = ['--device', 'cpu', '--scale', '1', '--overwrite', '-o', 'a.png'];
    expect(
      await runCrispen(temporaryDirectory, ['capture', ...options, ...args], desktop.env),
    ).toMatchObject({
      status: 0,
    });
    return readRaster(join(temporaryDirectory, 'a.png'));
  };
  expect(getMaxDifference(await captureRaster('--region', `${x},${y},640,360`), sample)).toBe(0);
  const desktopRegion = toRasterRegion(await desktop.takeScreenshot());
  expect(
    getMaxDifference(await captureRaster('--screen', '2'), cropRaster(desktopRegion, portrait)),
  ).toBe(0);
});
