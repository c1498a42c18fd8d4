import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { listFiles } from '../support/command.ts';
import { waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { getMaxDifference, readRaster } from '../support/images.ts';
import { createNoise } from '../support/wayland-client.ts';
import { PORTAL_SCREENSHOT_PATH } from '../support/wayland-portal.ts';
import {
  captureWithCommand,
  coverWithNoise,
  cropImage,
  magnifyRegion,
  PORTALS_ONLY,
  runCapture,
  selectRegion,
  showsRawPixels,
} from '../support/wayland-steps.ts';

describe.each([1, 1.5, 2])('with two screens at a scale of %d', (scale) => {
  const outputs = [
    { width: 300, height: 210, scale },
    { width: 360, height: 240, scale, x: 300 / scale },
  ];
  test.override({ screen: { outputs } });

  test(
    'the screenshot is exact, and its file is deleted',
    { tags: scale === 1.5 ? [] : ['slow'] },
    async ({ desktop, temporaryDirectory }) => {
      const [images] = await Promise.all([coverWithNoise(desktop), desktop.startPortal()]);
      const region = await captureWithCommand(
        desktop,
        temporaryDirectory,
        ['--region', '0,0,660,210'],
        PORTALS_ONLY,
      );
      const rect = { x: 0, y: 0, width: 360, height: 210 };
      expect(getMaxDifference(cropImage(region, { ...rect, width: 300 }), images[0])).toBe(0);
      expect(
        getMaxDifference(cropImage(region, { ...rect, x: 300 }), cropImage(images[1], rect)),
      ).toBe(0);
      expect(existsSync(PORTAL_SCREENSHOT_PATH)).toBe(false);
    },
  );
});

describe('with screens at different scales', () => {
  const outputs = [
    { width: 400, height: 240, scale: 2 },
    { width: 450, height: 300, scale: 1.5, x: 200 },
    { width: 301, height: 203, x: 500 },
  ];
  test.override({ screen: { outputs } });

  test('a screen that the screenshot resamples is read from its stream, if that is shared', async ({
    desktop,
    temporaryDirectory,
  }) => {
    const [images] = await Promise.all([
      coverWithNoise(desktop),
      desktop.startPortal({ sharedIndex: 1 }),
    ]);
    const tokenPath = join(desktop.directory, 'crispen-screen-cast-token');
    const raster = await captureWithCommand(
      desktop,
      temporaryDirectory,
      ['--screen', '2'],
      PORTALS_ONLY,
    );
    expect(getMaxDifference(raster, images[1])).toBe(0);
    expect(existsSync(tokenPath)).toBe(true);
    expect(
      await runCapture(desktop, temporaryDirectory, ['--screen', '3'], PORTALS_ONLY),
    ).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("didn't share the 301×203 screen"),
    });
    expect(existsSync(tokenPath)).toBe(false);
  });

  test('a missing portal is named in the error', async ({ desktop, temporaryDirectory }) => {
    expect(await runCapture(desktop, temporaryDirectory, ['--screen'], PORTALS_ONLY)).toMatchObject(
      {
        status: 1,
        stderr: expect.stringMatching(
          /can't use the desktop's Screenshot portal .* xdg-desktop-portal/,
        ),
      },
    );
    expect(await listFiles(temporaryDirectory)).toEqual([]);
  });
});

describe('the app', () => {
  const outputs = [
    { width: 1200, height: 700 },
    { width: 800, height: 600, x: 1200 },
  ];
  const rect = { x: 30, y: 40, width: 121, height: 71 };
  const initialSettings = {
    model: 'fast',
    size: { by: 'scale', value: 1 },
    afterCapture: ['copy'],
  };
  test.override({ screen: { outputs }, initialSettings });

  test('a denied screenshot opens the permission dialog', async ({ desktop, openApp }) => {
    await desktop.startPortal({ isAllowed: false });
    const app = await openApp(['--capture-region'], PORTALS_ONLY);
    const dialog = app.page.getByRole('dialog', { name: "isn't allowed to see the screen" });
    expect(await dialog.textContent()).toMatch(/Choose Allow.*Try again/s);
    await waitUntil(() => app.isShown());
  });

  test(
    'a region of the second screen is copied while no window has the focus',
    { tags: ['slow'] },
    async ({ desktop, openApp }) => {
      const [images] = await Promise.all([coverWithNoise(desktop), desktop.startPortal()]);
      await desktop.runSwaymsg('focus output HEADLESS-2');
      const app = await openApp(['--capture-region'], PORTALS_ONLY);
      await selectRegion(app, desktop, rect, 1);
      const copy = await readRaster(await waitUntil(() => desktop.readClipboard()));
      expect(getMaxDifference(copy, cropImage(images[1], rect))).toBe(0);
      expect(existsSync(PORTAL_SCREENSHOT_PATH)).toBe(false);
    },
  );

  test(
    'the magnifier window shows the exact pixels of the stream, and closes when that ends',
    { tags: ['slow'] },
    async ({ desktop, openApp }) => {
      const [showImage, { stopBackend }] = await Promise.all([
        desktop.coverOutput(createNoise(outputs[0])),
        desktop.startPortal(),
      ]);
      const app = await openApp(['--magnify-window'], PORTALS_ONLY);
      const page = await magnifyRegion(app, desktop, rect);
      await page.keyboard.press('p');
      for (const seed of [1, 2]) {
        const image = createNoise(outputs[0], seed);
        await showImage(image);
        await expect.poll(() => showsRawPixels(page, cropImage(image, rect))).toBe(true);
      }
      stopBackend();
      await app.waitForNotice('alert', "the screen's stream has ended");
    },
  );
});
