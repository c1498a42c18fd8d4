import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { cropRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { dragOverRegion, writeSettingsFile } from '../support/app.ts';
import { listFiles } from '../support/command.ts';
import { waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { writeFiles } from '../support/files.ts';
import { getMaxDifference, readRaster, SAMPLE_PATH } from '../support/images.ts';

const sample = await readRaster(SAMPLE_PATH);

test('from the tray, text is copied, and a capture is copied, saved and pinned', async ({
  desktop,
  temporaryDirectory,
  openApp,
  fastEngine,
}) => {
  const otherWindow = await desktop.showWindow('Dashboard', sample, 100, 100);
  const rect = { x: 0, y: 0, width: 240, height: 120 };
  const region = { ...rect, x: otherWindow.x, y: otherWindow.y };
  const captured = cropRaster(toRasterRegion(sample), rect);
  const captureDirectory = join(temporaryDirectory, 'shots');
  await writeFiles(captureDirectory, { 'shot 480.png': 'an earlier file' });
  await writeSettingsFile(
    temporaryDirectory,
    JSON.stringify({
      model: 'fast',
      afterCapture: ['copy', 'save', 'pin'],
      captureDirectory,
      captureName: 'shot {width}',
    }),
  );
  const app = await openApp(['--tray']);
  const waitForToast = (text) =>
    waitUntil(async () => {
      const toast = app.electron.windows().find((page) => page.url().endsWith('#toast'));
      return (await toast.getByText(text).count()) && (await app.listShownWindows('toast')).length;
    }, `the toast “${text}”`);
  async function selectRegion(keys) {
    await desktop.runXdotool('key', keys);
    await dragOverRegion(desktop, await app.waitForOverlay(), region);
    await desktop.runXdotool('mouseup', 1);
  }

  await app.waitForPage('region');
  expect(await app.isShown()).toBe(false);
  await selectRegion('alt+shift+e');
  await waitForToast(/Copied \d+ lines? of text/);
  expect(await desktop.runProgram('xclip', '-selection', 'clipboard', '-o')).toContain(
    'Shipments by depot',
  );
  expect((await app.getState()).documents).toEqual([]);

  await selectRegion('alt+shift+s');
  await waitForToast('Copied at 480 × 240 · Saved shot 480 (2).png');
  const expected = await fastEngine.upscaleRaster(captured, 2);
  for (const png of [await desktop.readClipboard(), join(captureDirectory, 'shot 480 (2).png')])
    expect(getMaxDifference(await readRaster(png), expected)).toBe(0);
  expect(await readFile(join(captureDirectory, 'shot 480.png'), 'utf8')).toBe('an earlier file');
  expect(await app.listShownWindows('main')).toEqual([]);

  // The pin shows the capture's own pixels, and then the middle of the model's output.
  await expect
    .poll(() => app.listShownWindows('pin'))
    .toMatchObject([{ width: 240, height: 148, isOnTop: true }]);
  const [pinBounds] = await app.listShownWindows('pin');
  const inset = { x: 4, y: 4, width: 232, height: 112 };
  const measurePinDifference = async (image, x, y) =>
    getMaxDifference(
      await desktop.takeScreenshot({
        ...inset,
        x: pinBounds.x + inset.x,
        y: pinBounds.y + 28 + inset.y,
      }),
      cropRaster(toRasterRegion(image), { ...inset, x: x + inset.x, y: y + inset.y }),
    );
  await expect.poll(() => measurePinDifference(captured, 0, 0)).toBe(0);
  await desktop.runXdotool(
    'mousemove',
    pinBounds.x + 50,
    pinBounds.y + 80,
    'click',
    1,
    'key',
    'plus',
    'plus',
  );
  await expect.poll(() => measurePinDifference(expected, 120, 60)).toBeLessThanOrEqual(1);

  const redaction = {
    kind: 'redaction',
    points: [
      { x: 0, y: 0 },
      { x: 240, y: 120 },
    ],
    colour: '#000000',
    thickness: 1,
  };
  await app.page.evaluate(
    (shape) => window.crispen.callMain('editDocument', 1, { shapes: [shape] }),
    redaction,
  );
  const black = { ...captured, data: new Uint8Array(captured.data.length) };
  await expect.poll(() => measurePinDifference(black, 0, 0)).toBe(0);

  // The pin covers the region, and is left out of the next capture, which survives a failed save.
  await rm(captureDirectory, { recursive: true });
  await desktop.runXdotool('key', 'alt+shift+y');
  await app.waitForNotice(
    'alert',
    `The capture wasn't saved. The folder ${captureDirectory} doesn't exist.`,
  );
  await waitUntil(async () => (await app.listShownWindows('main')).length);
  expect(getMaxDifference(await app.readSelectedRaster(2), captured)).toBe(0);
  await expect.poll(() => app.listShownWindows('pin')).toHaveLength(2);
  await expect.poll(() => app.listShownWindows('pin')).toContainEqual(pinBounds);
  await desktop.runXdotool(
    'mousemove',
    pinBounds.x + pinBounds.width - 18,
    pinBounds.y + 14,
    'click',
    1,
  );
  await expect.poll(() => app.listShownWindows('pin')).toHaveLength(1);

  await mkdir(captureDirectory);
  await app.openSettings('Capture');
  await app.page.getByLabel('File name').fill('{day}');
  await app.waitForNotice('alert', 'Use only the fields');
  await app.changeSettings({ afterCapture: ['save'], captureName: '../{date}' });
  await desktop.runXdotool('key', 'alt+shift+y');
  await app.waitForNotice('alert', 'The file name in Settings is not valid. Remove the dot');
  expect(await listFiles(temporaryDirectory)).toEqual([]);

  const entryPath = join(temporaryDirectory, '.home', 'autostart', 'crispen.desktop');
  await app.page.getByRole('tab', { name: 'General' }).click();
  await app.page.getByLabel('at login').check();
  await expect
    .poll(() => readFile(entryPath, 'utf8').catch(String))
    .toMatch(/^Exec=".*electron" .*"--tray"$/m);
  await app.page.getByLabel('at login').uncheck();
  await expect.poll(() => readFile(entryPath, 'utf8').catch(String)).toContain('ENOENT');
});
