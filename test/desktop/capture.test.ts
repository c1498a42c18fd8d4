import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect } from 'vitest';
import { cropRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { dragOverRegion, getAppCommand, writeSettingsFile } from '../support/app.ts';
import { createCheckerboard, waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { createRaster, getMaxDifference, readRaster, SAMPLE_PATH } from '../support/images.ts';

const sample = await readRaster(SAMPLE_PATH);
const cropImage = (image, rect) => cropRaster(toRasterRegion(image), rect);
const toDesktopRect = (window, rect) => ({ ...rect, x: window.x + rect.x, y: window.y + rect.y });

test.override({ initialSettings: { model: 'fast' } });

describe.each([1, 1.25, 1.5, 1.75, 2])('at a device scale of %d', (scale) => {
  test.override({ screen: { width: 1921, height: 1201, scale } });

  const tags = scale === 1.5 ? [] : ['slow'];

  test('a 1 px checkerboard is captured exactly', { tags }, async ({ desktop, openApp }) => {
    const checkerboard = createCheckerboard(301, 203);
    const otherWindow = await desktop.showWindow('Board', checkerboard, 601, 403);
    const emptyDesktop = await desktop.takeScreenshot();
    const app = await openApp();
    expect(await app.page.evaluate(() => devicePixelRatio)).toBe(scale);

    // The main window covers the Board window throughout.
    await app.getButton('Window').click();
    await app.getButton('Board').locator('img').waitFor();
    await app.getButton('Board').click();
    expect(getMaxDifference(await app.readSelectedRaster(1), checkerboard)).toBe(0);

    await app.getButton('Region').click();
    const rect = { x: 11, y: 20, width: 203, height: 101 };
    await dragOverRegion(desktop, await app.waitForOverlay(), toDesktopRect(otherWindow, rect));
    await desktop.runXdotool('mouseup', 1);
    expect(getMaxDifference(await app.readSelectedRaster(2), cropImage(checkerboard, rect))).toBe(
      0,
    );

    await app.getButton('Window').click();
    await app.getButton('Screen 1 (1921 × 1201)').click();
    const screen = await app.readSelectedRaster(3);
    expect(getMaxDifference(cropImage(screen, otherWindow), checkerboard)).toBe(0);
    const bottomRect = { x: 0, y: 700, width: 1921, height: 501 };
    expect(
      getMaxDifference(cropImage(screen, bottomRect), cropImage(emptyDesktop, bottomRect)),
    ).toBe(0);
  });
});

test('the shortcut freezes the screen, arrow keys resize the region, and Repeat captures it again', async ({
  desktop,
  openApp,
}) => {
  const otherWindow = await desktop.showWindow('Dashboard', sample, 100, 100);
  const app = await openApp();
  await desktop.runXdotool('key', 'alt+shift+s');
  const overlay = await app.waitForOverlay();
  const redImage = createRaster(640, 360, () => [255, 0, 0]);
  const resizedRect = { x: 20, y: 30, width: 201, height: 90 };
  await dragOverRegion(
    desktop,
    overlay,
    toDesktopRect(otherWindow, { ...resizedRect, width: 200, height: 100 }),
  );
  await desktop.runXdotool('key', 'Right', 'shift+Up');
  await overlay.getByText('201 × 90').waitFor();
  otherWindow.replaceImage(redImage);
  await desktop.runXdotool('mouseup', 1);
  expect(getMaxDifference(await app.readSelectedRaster(1), cropImage(sample, resizedRect))).toBe(0);

  await app.waitForUpscaledView();
  await desktop.runXdotool('key', 'alt+shift+y');
  expect(getMaxDifference(await app.readSelectedRaster(2), cropImage(redImage, resizedRect))).toBe(
    0,
  );
});

test('Esc cancels, and a region can be selected with the keyboard, up to the last pixel', async ({
  desktop,
  openApp,
}) => {
  const app = await openApp();
  await app.getButton('Region').click();
  const firstOverlay = await app.waitForOverlay();
  await desktop.runXdotool('key', 'Escape');
  await waitUntil(async () => firstOverlay.isClosed() && (await app.isShown()));
  expect((await app.getState()).documents).toEqual([]);

  await app.getButton('Region').click();
  const overlay = await app.waitForOverlay();
  await desktop.runXdotool('mousemove', 1599, 999);
  await overlay.getByText('1600, 1000').waitFor();
  await desktop.runXdotool('key', 'Return', 'shift+Left', 'shift+Up', 'Up', 'Return');
  expect(await app.readSelectedRaster()).toMatchObject({ width: 10, height: 11 });
  expect((await app.getState()).settings.lastRegion).toEqual({
    x: 1590,
    y: 989,
    width: 10,
    height: 11,
  });
});

test(
  'a delay shows a countdown that can be cancelled, and is not captured',
  { tags: ['slow'] },
  async ({ desktop, temporaryDirectory, openApp }) => {
    const lastRegion = { x: 0, y: 0, width: 1600, height: 1000 };
    await writeSettingsFile(
      temporaryDirectory,
      JSON.stringify({ lastRegion, delay: 60, model: 'fast' }),
    );
    const emptyDesktop = await desktop.takeScreenshot();
    const app = await openApp();
    await app.getButton('Repeat').click();
    const countdown = await app.waitForPage('countdown');
    await countdown.getByText(/Capturing in \d+ s/).waitFor();
    await waitUntil(async () => {
      await desktop.runXdotool('mousemove', 1540, 44, 'click', 1);
      return countdown.isClosed();
    });
    await app.page.getByLabel('Delay').selectOption('3');
    expect((await app.getState()).documents).toEqual([]);
    await waitUntil(() => app.isShown());
    await app.getButton('Repeat').click();
    expect(getMaxDifference(await app.readSelectedRaster(), emptyDesktop)).toBe(0);
  },
);

test('a closed window gives an error, and its title is not parsed as HTML', async ({
  desktop,
  openApp,
}) => {
  const title = '<img src=x> 東京';
  const otherWindow = await desktop.showWindow(title, createCheckerboard(80, 80), 20, 20);
  const app = await openApp();
  await app.getButton('Window').click();
  await app.getButton(title).locator('img[src^=data]').waitFor();
  expect((await app.getState()).captureSources.map((source) => source.title)).toEqual([
    'Screen 1 (1600 × 1000)',
    title,
  ]);
  desktop.client.DestroyWindow(otherWindow.id);
  await app.getButton(title).click();
  await app.waitForNotice('alert', 'that window is no longer there');
});

test('a second launch forwards its files and flags to the first', async ({
  desktop,
  temporaryDirectory,
  openApp,
}) => {
  const app = await openApp();
  const launchSecondInstance = async (...launchArgs) => {
    const { executablePath, args, ...options } = getAppCommand(
      desktop,
      temporaryDirectory,
      launchArgs,
    );
    expect(
      (await once(spawn(executablePath, args, { ...options, stdio: 'ignore' }), 'exit'))[0],
    ).toBe(0);
  };
  await launchSecondInstance(SAMPLE_PATH);
  expect(getMaxDifference(await app.readSelectedRaster(), sample)).toBe(0);
  await launchSecondInstance('--capture-window');
  await app.page.getByRole('dialog', { name: 'Choose a window' }).waitFor();
});
