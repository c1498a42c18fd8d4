import { describe, expect } from 'vitest';
import { intersectRects } from '../../electron/shared/geometry.ts';
import { cropRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { resampleRaster } from '../../models/corpus/resample.ts';
import { waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import {
  createRaster,
  getMaxDifference,
  getPixel,
  readRaster,
  SAMPLE_PATH,
} from '../support/images.ts';

const sample = await readRaster(SAMPLE_PATH);

/** Returns the bounds of the image and of the canvas, in the renderer's physical pixels. */
const getLayout = ({ page }) =>
  page.evaluate(() =>
    ['.backdrop', 'canvas'].map((selector) => {
      const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
      const physicalEntries = Object.entries({ x, y, width, height }).map(([key, value]) => [
        key,
        Math.round(value * devicePixelRatio),
      ]);
      return Object.fromEntries(physicalEntries);
    }),
  );

/** Compares the view with expected, the whole image, between two fractions of the canvas's width. */
async function measureViewDifference(app, expected, startFraction = 0, endFraction = 1) {
  await app.waitForUpscaledView();
  const [imageBounds, canvasBounds] = await getLayout(app);
  expect([imageBounds.width, imageBounds.height]).toEqual([expected.width, expected.height]);
  const band = {
    x: canvasBounds.x + Math.round(canvasBounds.width * startFraction),
    y: canvasBounds.y + 90,
    width: Math.round(canvasBounds.width * (endFraction - startFraction)),
    height: 300,
  };
  const area = intersectRects(band, {
    x: imageBounds.x + 8,
    y: imageBounds.y + 8,
    width: imageBounds.width - 16,
    height: imageBounds.height - 16,
  });
  const shown = toRasterRegion(await readRaster(await app.page.screenshot()));
  return getMaxDifference(
    cropRaster(shown, area, 3),
    cropRaster({ ...expected, x: imageBounds.x, y: imageBounds.y }, area),
  );
}

async function pressZoomKey(app, key, label) {
  await app.page.keyboard.press(key);
  await waitUntil(
    async () => (await app.page.getByRole('status', { name: 'Zoom' }).textContent()) === label,
  );
  await app.waitForUpscaledView();
}

describe.each([1, 1.5])('at a device scale of %d', (scale) => {
  test.override({ screen: { width: 1900, height: 1300, scale } });

  const tags = scale === 1.5 ? [] : ['slow'];

  test(
    "the view is the engine's output at the current zoom",
    { tags },
    async ({ openApp, engine }) => {
      const app = await openApp();
      await app.getButton('Try it on a sample').click();
      await app.waitForUpscaledView();
      await pressZoomKey(app, '1', '100%');
      expect(await measureViewDifference(app, sample)).toBe(0);
      await pressZoomKey(app, '+', '150%');
      expect(
        await measureViewDifference(app, await engine.upscaleRaster(sample, 1.5)),
      ).toBeLessThanOrEqual(1);
      await pressZoomKey(app, '+', '200%');
      await pressZoomKey(app, '+', '300%');
      expect(
        await measureViewDifference(app, await engine.upscaleRaster(sample, 3)),
      ).toBeLessThanOrEqual(1);
    },
  );
});

test('the split compares with the original pixels or bicubic', async ({ openApp, engine }) => {
  const app = await openApp([SAMPLE_PATH]);
  await app.waitForUpscaledView();
  await pressZoomKey(app, '1', '100%');
  await pressZoomKey(app, '+', '150%');
  await pressZoomKey(app, '+', '200%');
  await app.getButton('Compare').click();
  const nearestImage = createRaster(1280, 720, (x, y) => getPixel(sample, x >> 1, y >> 1));
  const upscaled = await engine.upscaleRaster(sample, 2);
  await expect.poll(() => measureViewDifference(app, nearestImage, 0, 0.44)).toBe(0);
  expect(await measureViewDifference(app, upscaled, 0.56, 1)).toBeLessThanOrEqual(1);

  const [, canvasBounds] = await getLayout(app);
  await app.page.getByRole('slider', { name: 'Split' }).hover();
  await app.page.mouse.down();
  await app.page.mouse.move(canvasBounds.x + canvasBounds.width * 0.8, 300);
  await app.page.mouse.up();
  await app.page.getByLabel('Compare with').selectOption('Bicubic');
  // Chromium's bicubic kernel is slightly softer than that of resample.
  await expect
    .poll(() => measureViewDifference(app, resampleRaster(sample, upscaled, 'bicubic'), 0, 0.74))
    .toBeLessThan(35);
  expect(await measureViewDifference(app, nearestImage, 0, 0.74)).toBeGreaterThan(50);
  expect(await measureViewDifference(app, upscaled, 0.86, 1)).toBeLessThanOrEqual(1);
});

test.describe('with the fast model', () => {
  test.override({ initialSettings: { model: 'fast' } });

  test(
    'wheel and pinch zoom to the pointer, up to ×36, and dragging pans',
    { tags: ['slow'] },
    async ({ openApp }) => {
      const app = await openApp([SAMPLE_PATH]);
      const { mouse } = app.page;
      await app.waitForUpscaledView();
      const getSourcePoint = async (x, y) => {
        await app.waitForUpscaledView();
        const [imageBounds] = await getLayout(app);
        const zoom = imageBounds.width / sample.width;
        return { zoom, x: (x - imageBounds.x) / zoom, y: (y - imageBounds.y) / zoom };
      };
      const createPointMatcher = ({ x, y }, zoom) => ({
        x: expect.closeTo(x, -0.3),
        y: expect.closeTo(y, -0.3),
        zoom: expect.closeTo(zoom, 1),
      });
      const start = await getSourcePoint(400, 300);

      const devtools = await app.electron.context().newCDPSession(app.page);
      const dispatchTouch = (type, ...xs) =>
        devtools.send('Input.dispatchTouchEvent', {
          type,
          touchPoints: xs.map((x, id) => ({ x, y: 300, id })),
        });
      await dispatchTouch('touchStart', 350, 450);
      await dispatchTouch('touchMove', 300, 500);
      await dispatchTouch('touchEnd');
      await expect
        .poll(() => getSourcePoint(400, 300))
        .toEqual(createPointMatcher(start, start.zoom * 2));

      await mouse.move(400, 300);
      await mouse.wheel(0, -5000);
      await expect.poll(() => getSourcePoint(400, 300)).toEqual(createPointMatcher(start, 36));
      await mouse.down();
      await mouse.move(700, 420);
      await mouse.up();
      await expect.poll(() => getSourcePoint(700, 420)).toEqual(createPointMatcher(start, 36));
      await app.getButton('Fit').click();
      await expect
        .poll(() => getSourcePoint(400, 300))
        .toEqual(createPointMatcher(start, start.zoom));
    },
  );

  test('a crop is a new document in the list, and its parent stays', async ({ openApp }) => {
    const app = await openApp([SAMPLE_PATH]);
    const { keyboard, mouse } = app.page;
    await app.waitForUpscaledView();
    await pressZoomKey(app, '1', '100%');
    await keyboard.press('x');
    const [imageBounds] = await getLayout(app);
    await mouse.move(imageBounds.x + 20, imageBounds.y + 30);
    await mouse.down();
    await mouse.move(imageBounds.x + 220, imageBounds.y + 130);
    await mouse.up();
    for (const key of ['ArrowRight', 'Alt+Shift+ArrowDown', 'Enter']) await keyboard.press(key);
    const expected = cropRaster(toRasterRegion(sample), { x: 21, y: 30, width: 200, height: 110 });
    expect(getMaxDifference(await app.readSelectedRaster(2), expected)).toBe(0);

    await app.getButton('Remove dashboard cropped').press('Enter');
    expect(getMaxDifference(await app.readSelectedRaster(1), sample)).toBe(0);
  });
});
