import { expect } from 'vitest';
import { cropRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { createCheckerboard, waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { getMaxDifference, readRaster, SAMPLE_PATH } from '../support/images.ts';

const sample = await readRaster(SAMPLE_PATH);
const secondScreen = { x: 1000, y: 100, width: 1400, height: 900 };
const monitors = [{ x: 0, y: 0, width: 1000, height: 1000 }, secondScreen];

test.override({
  screen: { width: 2400, height: 1000, scale: 2, monitors },
  initialSettings: { model: 'fast', adjustRegion: true, afterCapture: ['open'] },
});

test('on a second screen at 200%, a click or Tab captures a window, and a region can be adjusted', async ({
  desktop,
  openApp,
}) => {
  const board = createCheckerboard(201, 151);
  const lowerWindow = await desktop.showWindow('Dashboard', sample, 1101, 301);
  const upperWindow = await desktop.showWindow('Board', board, 1601, 561);
  const minimisedWindow = await desktop.showWindow('Minimised', sample, 1101, 301);
  await desktop.runXdotool('windowminimize', '--sync', minimisedWindow.id);
  const app = await openApp();

  async function openOverlay() {
    await app.getButton('Region').click();
    await waitUntil(async () => (await app.listShownWindows('region')).length === 2);
    return waitUntil(async () => {
      for (const page of app.electron.windows().filter((page) => page.url().endsWith('#region')))
        if (await page.evaluate(() => innerWidth === 700)) return page;
    });
  }
  const hoverWindow = (overlay, title, x, y) =>
    waitUntil(async () => {
      await desktop.runXdotool('mousemove', x + 2, y, 'mousemove', x, y);
      return (await overlay.getByLabel('Window', { exact: true }).allTextContents())
        .join()
        .startsWith(title);
    }, `${title} to be highlighted`);

  // The title bar belongs to its window, and the covered window is captured whole.
  let overlay = await openOverlay();
  await hoverWindow(overlay, 'Board', upperWindow.x + 20, upperWindow.y - 8);
  await hoverWindow(overlay, 'Whole screen', 2200, 200);
  await hoverWindow(overlay, 'Dashboard', lowerWindow.x + 20, lowerWindow.y + 20);
  await desktop.runXdotool('click', 1);
  expect(getMaxDifference(await app.readSelectedRaster(1), sample)).toBe(0);

  // A window that is in full view has its pixels from the frozen screen.
  overlay = await openOverlay();
  await hoverWindow(overlay, 'Whole screen', 2200, 200);
  const waitForFocusAt = (x) =>
    waitUntil(async () =>
      (await desktop.runXdotool('getwindowfocus', 'getwindowgeometry')).includes(`Position: ${x},`),
    );
  await desktop.runXdotool('mousemove', 500, 500);
  await waitForFocusAt(0);
  await desktop.runXdotool('key', 'F6');
  await waitForFocusAt(secondScreen.x);
  upperWindow.replaceImage({ ...board, data: new Uint8Array(board.data.length) });
  await desktop.runXdotool('key', 'Tab');
  await overlay.getByText('Board').waitFor();
  await desktop.runXdotool('key', 'Return');
  expect(getMaxDifference(await app.readSelectedRaster(2), board)).toBe(0);

  overlay = await openOverlay();
  const { x, y } = lowerWindow;
  await hoverWindow(overlay, 'Dashboard', x + 20, y + 30);
  async function dragAndWait(start, end, size) {
    await desktop.runXdotool('mousemove', x + start[0], y + start[1], 'mousedown', 1);
    await desktop.runXdotool('mousemove', x + end[0], y + end[1], 'mouseup', 1);
    await overlay.getByLabel('Size').filter({ hasText: size }).waitFor();
  }
  await dragAndWait([20, 30], [220, 130], '200 × 100');
  await dragAndWait([220, 130], [261, 151], '241 × 121');
  await dragAndWait([100, 80], [105, 87], '241 × 121');
  await dragAndWait([25, 97], [14, 300], '252 × 121');
  // The keys stay with the region while the pointer is on the other screen.
  await desktop.runXdotool(
    'mousemove',
    500,
    500,
    'key',
    'Right',
    'shift+Down',
    'alt+Left',
    'ctrl+Up',
  );
  await overlay.getByText('251 × 120').waitFor();
  await desktop.runXdotool('key', 'Return');
  const rect = { x: 15, y: 47, width: 251, height: 120 };
  expect(
    getMaxDifference(await app.readSelectedRaster(3), cropRaster(toRasterRegion(sample), rect)),
  ).toBe(0);
});
