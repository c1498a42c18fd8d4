import { readFile } from 'node:fs/promises';
import { describe, expect } from 'vitest';
import { copyRect, toRasterRegion } from '../../electron/shared/raster.ts';
import { writeSettingsFile } from '../support/app.ts';
import { waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { getMaxDifference, getPixel, readRaster, SAMPLE_PATH } from '../support/images.ts';
import { createNoise } from '../support/wayland-client.ts';
import {
  coverWithNoise,
  cropImage,
  magnifyRegion,
  PORTALS_ONLY,
  readCanvas,
  selectRegion,
  showsRawPixels,
  showXwaylandWindow,
  waitForFullScreen,
} from '../support/wayland-steps.ts';

const sample = await readRaster(SAMPLE_PATH);
const rect = { x: 30, y: 42, width: 123, height: 72 };
const initialSettings = { model: 'fast', size: { by: 'scale', value: 1 }, refineAtRest: false };
test.override({ initialSettings });

/** Resolves with the clipboard's image once it has size. */
const waitForCopy = (desktop, { width, height }) =>
  waitUntil(async () => {
    const copy = await readRaster(await desktop.readClipboard());
    return copy.width === width && copy.height === height && cropImage(copy);
  }, 'the copy');

async function dragPointer(desktop, [startX, startY], [endX, endY], index = 0) {
  await desktop.movePointer(startX, startY, index);
  await desktop.setButtonPressed(true);
  await desktop.movePointer(endX, endY, index);
  await desktop.setButtonPressed(false);
}

describe.each([1, 1.5, 2])('with a second screen at a scale of %d', (scale) => {
  const outputs = [
    { width: 800, height: 600 },
    { width: 800 * scale, height: 520 * scale, scale, x: 800 },
  ];
  const tags = scale === 1.5 ? [] : ['slow'];
  test.override({ screen: { outputs } });

  test(
    'a region and a screen are captured and copied exactly',
    { tags },
    async ({ desktop, openApp }) => {
      const images = await coverWithNoise(desktop);
      await desktop.runSwaymsg('focus output HEADLESS-2');
      const app = await openApp();
      await app.getButton('Region').click();
      await selectRegion(app, desktop, rect, 1);
      expect(getMaxDifference(await app.readSelectedRaster(1), cropImage(images[1], rect))).toBe(0);
      await waitUntil(() => desktop.getActiveWindowTitle());
      await desktop.pressKeys('ctrl+c');
      expect(getMaxDifference(await waitForCopy(desktop, rect), cropImage(images[1], rect))).toBe(
        0,
      );
      // Chromium reads the app's own copy.
      await desktop.pressKeys('ctrl+v');
      expect(getMaxDifference(await app.readSelectedRaster(2), cropImage(images[1], rect))).toBe(0);

      await app.getButton('Window').click();
      await app.getButton(`Screen 2 (${outputs[1].width} × ${outputs[1].height})`).click();
      expect(getMaxDifference(await app.readSelectedRaster(3), images[1])).toBe(0);
    },
  );

  test(
    'Freeze fills the screen in use, draws at the pointer, and its copy outlives it',
    { tags },
    async ({ desktop, openApp }) => {
      const images = await coverWithNoise(desktop);
      await desktop.runSwaymsg('focus output HEADLESS-2');
      const app = await openApp(['--magnify-freeze', '--zoom=2']);
      const page = await waitForFullScreen(app, desktop, 'freeze');
      await desktop.pressKeys('p');
      await desktop.movePointer(0, 0, 1);
      const corner = cropImage(images[1], { x: 0, y: 0, width: 300, height: 200 });
      await expect.poll(() => showsRawPixels(page, corner)).toBe(true);
      expect(await page.locator('canvas').boundingBox()).toEqual({
        x: 0,
        y: 0,
        width: 800,
        height: 520,
      });

      await desktop.pressKeys('b');
      await dragPointer(desktop, [300, 120], [420, 240], 1);
      await waitUntil(async () =>
        getPixel(await readCanvas(page), 415, 235).every((value) => value === 0),
      );
      await desktop.pressKeys('ctrl+c');
      await desktop.pressKeys('Escape');
      await waitUntil(() => page.isClosed());
      const copy = await waitForCopy(desktop, outputs[1]);
      const isBlack = (x, y) => getPixel(copy, x, y).every((value) => value === 0);
      expect([isBlack(296, 180), isBlack(304, 124), isBlack(416, 236), isBlack(424, 180)]).toEqual([
        false,
        true,
        true,
        false,
      ]);
      const exiting = app.electron.waitForEvent('close');
      await desktop.writeClipboard('other', 'text/plain');
      await exiting;
    },
  );
});

describe.each([1, 1.5, 2])('at a scale of %d', (scale) => {
  const output = { width: 1200 * scale, height: 600 * scale, scale };
  test.override({ screen: { outputs: [output] } });

  test(
    'the magnifier window follows the exact pixels of a region',
    { tags: scale === 1.5 ? [] : ['slow'] },
    async ({ desktop, openApp }) => {
      const showImage = await desktop.coverOutput(createNoise(output));
      const app = await openApp(['--magnify-window']);
      const page = await magnifyRegion(app, desktop, rect);
      await desktop.movePointer(10, 500);
      await page.keyboard.press('p');
      for (const seed of [1, 2]) {
        const image = createNoise(output, seed);
        await showImage(image);
        await expect.poll(() => showsRawPixels(page, cropImage(image, rect))).toBe(true);
      }
      expect(await page.getByRole('option', { name: 'Choose what to show' }).isDisabled()).toBe(
        true,
      );
    },
  );
});

describe('on one screen', () => {
  const output = { width: 1300, height: 850 };
  test.override({ screen: { outputs: [output] } });

  async function showSample(desktop) {
    const image = createNoise(output);
    copyRect(toRasterRegion(sample), toRasterRegion(image), toRasterRegion(sample));
    await desktop.coverOutput(image);
  }

  test('the lens and the dock are disabled with the reason', async ({ openApp }) => {
    const app = await openApp(['--magnify-lens']);
    await app.waitForNotice('alert', 'there is no lens. Use Freeze or the magnifier window');
    for (const name of ['Lens', 'Dock']) {
      expect(await app.getButton(name).isDisabled()).toBe(true);
      expect(await app.getButton(name).getAttribute('title')).toMatch(/^Wayland lets no program/);
    }
    const menuItems = await app.electron.evaluate(({ Menu }) =>
      Menu.getApplicationMenu()
        .items.find(({ label }) => label === '&Magnify')
        .submenu.items.map(({ enabled }) => enabled),
    );
    expect(menuItems).toEqual([false, true, true, false]);
  });

  test(
    'a repeated region is copied without any input, and a notification says so',
    { tags: ['slow'] },
    async ({ desktop, temporaryDirectory, openApp }) => {
      await showSample(desktop);
      desktop.startService('mako');
      await desktop.waitForBusName('org.freedesktop.Notifications');
      const listNotifications = () =>
        desktop.runProgram(
          'dbus-send',
          '--session',
          '--print-reply',
          '--dest=org.freedesktop.Notifications',
          '/fr/emersion/Mako',
          'fr.emersion.Mako.ListNotifications',
        );
      // The notification lies here.
      const lastRegion = { x: 0, y: 0, width: output.width, height: 100 };
      const expected = cropImage(await desktop.takeScreenshot(), lastRegion);
      await writeSettingsFile(
        temporaryDirectory,
        JSON.stringify({ ...initialSettings, lastRegion, afterCapture: ['copy'] }),
      );
      const app = await openApp(['--tray']);
      for (const documentCount of [1, 2]) {
        await app.page.evaluate(() => window.crispen.callMain('startCapture', 'repeat'));
        expect(getMaxDifference(await waitForCopy(desktop, lastRegion), expected)).toBe(0);
        expect(await listNotifications()).toContain('Copied at 1300 × 100');
        expect((await app.getState()).documents).toHaveLength(documentCount);
        await waitUntil(
          async () =>
            getMaxDifference(cropImage(await desktop.takeScreenshot(), lastRegion), expected) > 0,
        );
      }
      expect(await desktop.listWindows()).toEqual([]);
    },
  );

  test(
    'the text of a region is copied, and a window says so if there are no notifications',
    { tags: ['slow'] },
    async ({ desktop, openApp }) => {
      await showSample(desktop);
      const app = await openApp(['--capture-text']);
      await selectRegion(app, desktop, { x: 6, y: 6, width: 620, height: 340 });
      await waitUntil(async () =>
        (await desktop.listWindows()).some(({ rect }) => rect.width === 360),
      );
      await (await app.waitForPage('toast')).getByText(/Copied \d+ lines of text/).waitFor();
      expect(String(await desktop.readClipboard('text/plain'))).toMatch(/revenue/i);
    },
  );

  test.for([{}, PORTALS_ONLY])(
    'a pasted image is annotated, copied and pinned, with %o',
    { tags: ['slow'] },
    async (env, { desktop, openApp }) => {
      const app = await openApp([], env);
      await desktop.writeClipboard(await readFile(SAMPLE_PATH), 'image/png');
      await desktop.pressKeys('ctrl+v');
      expect(getMaxDifference(await app.readSelectedRaster(), sample)).toBe(0);
      await app.waitForUpscaledView();
      const [{ rect: origin }] = await desktop.listWindows();
      const box = await app.page.locator('.backdrop').boundingBox();
      const toScreen = (fraction) => [
        origin.x + box.x + fraction * box.width,
        origin.y + box.y + fraction * box.height,
      ];
      await desktop.pressKeys('b');
      await dragPointer(desktop, toScreen(0.1), toScreen(0.4));
      await waitUntil(async () => (await app.getState()).selectedEdits.shapes?.length === 1);
      const readRedactedPixel = async () => getPixel(await waitForCopy(desktop, sample), 160, 90);
      await desktop.pressKeys('ctrl+c');
      await expect.poll(readRedactedPixel).toEqual([0, 0, 0]);

      await desktop.writeClipboard('other', 'text/plain');
      await desktop.pressKeys('ctrl+p');
      const pin = await app.waitForPage('pin');
      await pin.locator('canvas[aria-busy=false]').waitFor();
      await waitUntil(async () =>
        (await desktop.listWindows()).some(({ focused }, index) => focused && index === 1),
      );
      await desktop.pressKeys('ctrl+c');
      expect(await readRedactedPixel()).toEqual([0, 0, 0]);
    },
  );
});

describe('with XWayland', () => {
  const output = { width: 1200, height: 600 };
  test.override({ screen: { outputs: [output], hasXwayland: true } });

  test(
    'the magnifier window shows one of its windows',
    { tags: ['slow'] },
    async ({ desktop, openApp }) => {
      const expected = await showXwaylandWindow(desktop, 'Legacy');
      const page = await (await openApp(['--magnify-window'])).waitForPage('magnifier');
      await page.getByLabel('Show').selectOption({ label: 'Legacy' });
      await page.keyboard.press('p');
      await waitUntil(() => showsRawPixels(page, expected));
      expect(await page.getByRole('button', { name: 'Mark a region' }).count()).toBe(0);
    },
  );

  test(
    'the countdown is shown, and is not captured',
    { tags: ['slow'] },
    async ({ desktop, temporaryDirectory, openApp }) => {
      const [image] = await coverWithNoise(desktop);
      const settings = { ...initialSettings, delay: 3, lastRegion: { x: 0, y: 0, ...output } };
      await writeSettingsFile(temporaryDirectory, JSON.stringify(settings));
      const app = await openApp(['--capture-repeat']);
      await waitUntil(async () =>
        (await desktop.listWindows()).some(({ rect }) => rect.width === 230),
      );
      expect(getMaxDifference(await app.readSelectedRaster(), image)).toBe(0);
    },
  );
});
