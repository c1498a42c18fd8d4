/** The dock, and what every live mode draws and follows. */
import { expect } from 'vitest';
import { intersectRects } from '../../electron/shared/geometry.ts';
import { cropRaster, fillRect, toRasterRegion } from '../../electron/shared/raster.ts';
import { renderTextPage } from '../benchmarks/inputs.ts';
import { waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { getPixel } from '../support/images.ts';
import { createViewComparison, findMagnifier, PLAIN_SETTINGS } from '../support/magnifier.ts';

const SCREEN = { width: 1000, height: 700 };
const OUTLINE_COLOUR = [0xe8, 0x59, 0x0c];

test.override({ screen: SCREEN, initialSettings: { ...PLAIN_SETTINGS, dockSize: 120 } });

const readColour = async (desktop, x, y) =>
  getPixel(await desktop.takeScreenshot({ x, y, width: 1, height: 1 }), 0, 0);

test.describe('with refinement and an outline', () => {
  test.override({
    initialSettings: { ...PLAIN_SETTINGS, dockSize: 120, refineAtRest: true, outlineSource: true },
  });
  test("the dock reserves any edge, is resized, and shows the quality model's output of the rest", async ({
    desktop,
    openApp,
    engine,
  }) => {
    const page = toRasterRegion(await renderTextPage(SCREEN.width, SCREEN.height));
    await desktop.coverDesktop(page);
    await desktop.runXdotool('mousemove', 500, 400);
    const app = await openApp(['--magnify-dock']);
    const dock = await findMagnifier(app, desktop, 'dock');
    const readWorkArea = async () => {
      const property = await desktop.runProgram('xprop', '-root', '_NET_WORKAREA');
      const [x, y, width, height] = property.match(/\d+/g).map(Number);
      return { x, y, width, height };
    };
    async function expectDock(bounds, area, { x, y }) {
      await desktop.runXdotool('mousemove', x, y);
      await expect.poll(dock.getBounds).toEqual(bounds);
      await expect.poll(readWorkArea).toEqual(area);
      await dock.page
        .locator(`canvas[width="${bounds.width}"][height="${bounds.height}"]`)
        .waitFor();
      const point = { x: x - area.x, y: y - area.y };
      await expect
        .poll(await createViewComparison(dock, engine, cropRaster(page, area), 2, point))
        .toBeLessThanOrEqual(1);
    }
    const top = { x: 0, y: 0, width: 1000, height: 120 };
    const belowTop = { x: 0, y: 120, width: 1000, height: 580 };
    await expect.poll(() => readColour(desktop, 500, 447)).toEqual(OUTLINE_COLOUR);
    await expectDock(top, belowTop, { x: 500, y: 400 });
    await expectDock(top, belowTop, { x: 10, y: 10 });

    await desktop.runXdotool('mousemove', 500, 116, 'mousedown', 1, 'mousemove', 500, 199);
    await dock.page.getByText('1000 × 200').waitFor();
    await desktop.runXdotool('mouseup', 1);
    await expect.poll(readWorkArea).toMatchObject({ y: 200 });
    await desktop.runXdotool('key', 'alt+shift+j', 'alt+shift+b');
    await expectDock(
      { x: 820, y: 0, width: 180, height: 700 },
      { x: 0, y: 0, width: 820, height: 700 },
      { x: 900, y: 300 },
    );
    expect((await app.getState()).settings).toMatchObject({ dockEdge: 'right', dockSize: 180 });

    // The lens keeps the app running.
    await desktop.runXdotool('key', 'alt+shift+z');
    await expect.poll(readWorkArea).toEqual({ x: 0, y: 0, ...SCREEN });
  });
});

test('a live view has a pointer, a ripple and colour filters, and follows typing but not a clock', async ({
  desktop,
  openApp,
}) => {
  const image = toRasterRegion({
    ...SCREEN,
    channels: 3,
    data: new Uint8Array(SCREEN.width * SCREEN.height * 3),
  });
  fillRect(image, image, [240, 220, 160]);
  const { fillWindowRect } = await desktop.coverDesktop(image);
  await desktop.runXdotool('mousemove', 100, 300);
  const app = await openApp(['--magnify-dock']);
  const dock = await findMagnifier(app, desktop, 'dock');

  await app.changeSettings({ magnifierPointer: 'highlighted', showClicks: true });
  // The view is at the screen's left edge, so the pointer's tip is at 201,60.
  await expect.poll(() => readColour(desktop, 205, 74)).toEqual([0, 0, 0]);
  expect(await readColour(desktop, 180, 60)).not.toEqual([240, 220, 160]);
  await dock.page.evaluate(() =>
    addEventListener('animationstart', ({ target }) => (window.animated = target.className)),
  );
  await desktop.runXdotool('click', 1);
  await dock.page.waitForFunction(() => window.animated?.includes('ripple'));

  const createMatchers = (colour) => colour.map((sample) => expect.closeTo(sample, -0.7));
  for (const colour of [
    [15, 35, 95],
    [55, 35, 0],
    [220, 220, 220],
    [255, 219, 104],
  ]) {
    await desktop.runXdotool('key', 'alt+shift+c');
    await expect.poll(() => readColour(desktop, 900, 60)).toEqual(createMatchers(colour));
  }
  await dock.page.getByText('High contrast').waitFor();
  expect((await app.getState()).settings.magnifierFilter).toBe('highContrast');

  const readViewCorner = async () =>
    (await dock.page.locator('canvas').getAttribute('data-frame')).split(',', 2).map(Number);
  await dock.page.evaluate(() => {
    const canvas = document.querySelector('canvas');
    window.viewTops = new Set();
    new MutationObserver(() => viewTops.add(Number(canvas.dataset.frame.split(',')[1]))).observe(
      canvas,
      { attributes: true },
    );
  });
  const [, initialTop] = await readViewCorner();
  let letterCount = 0;
  await waitUntil(async () => {
    await desktop.runXdotool('key', 'a', 'sleep', 0.05);
    fillWindowRect({ x: 900, y: 150, width: 8, height: 12 }, letterCount % 256);
    fillWindowRect({ x: 20 + 4 * letterCount++, y: 600, width: 3, height: 12 }, 0);
    // Row 606 of the screen is then in the middle of the dock.
    return (await readViewCorner())[1] === 2 * (606 - 120) - 60;
  }, 'the view to reach the typing');
  const viewTops = await dock.page.evaluate(() => [...viewTops]);
  expect(Math.min(...viewTops)).toBeGreaterThanOrEqual(initialTop);

  await desktop.runXdotool('mousemove', 101, 300);
  await expect.poll(readViewCorner).toEqual([0, initialTop]);
});

test.describe('at a device scale of 1.5', () => {
  test.override({ screen: { ...SCREEN, scale: 1.5 } });
  test(
    'the dock has physical pixels on every edge, and shows none of itself',
    { tags: ['slow'] },
    async ({ desktop, openApp, fastEngine }) => {
      const page = toRasterRegion(await renderTextPage(SCREEN.width, SCREEN.height));
      await desktop.coverDesktop(page);
      const app = await openApp(['--magnify-dock']);
      const dock = await findMagnifier(app, desktop, 'dock');
      // Each pointer is on the dock, so that the view is as near to the dock as it gets.
      for (const [dockEdge, x, y, area] of [
        ['top', 500, 50, { x: 0, y: 181, width: 1000, height: 519 }],
        ['left', 50, 350, { x: 181, y: 0, width: 819, height: 700 }],
        ['bottom', 500, 650, { x: 0, y: 0, width: 1000, height: 520 }],
        ['right', 950, 350, { x: 0, y: 0, width: 820, height: 700 }],
      ]) {
        await app.changeSettings({ dockEdge });
        await desktop.runXdotool('mousemove', x, y);
        const magnifier = {
          ...dock,
          takeScreenshot: async () =>
            desktop.takeScreenshot(intersectRects(await dock.getBounds(), page)),
        };
        const point = { x: x - area.x, y: y - area.y };
        const measureDifference = async () =>
          (
            await createViewComparison(magnifier, fastEngine, cropRaster(page, area), 2, point, 8)
          )();
        await expect.poll(measureDifference, { message: dockEdge }).toBeLessThanOrEqual(1);
      }
    },
  );
});
