/** Reads a magnifier's window from the X server. */
import { getSize } from '../../electron/shared/geometry.ts';
import { cropRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { createView, getSourceRect } from '../../electron/shared/view.ts';
import { waitUntil } from './desktop.ts';
import { getMaxDifference } from './images.ts';

/** With these settings, a view at rest is exactly the fast model's output. */
export const PLAIN_SETTINGS = { model: 'fast', magnifierPointer: 'hidden', refineAtRest: false };

/** route is the renderer's route: lens, dock, freeze or magnifier. */
export async function findMagnifier(app, desktop, route) {
  const page = await app.waitForPage(route);
  const window = await app.electron.browserWindow(page);
  await waitUntil(
    () => window.evaluate((browserWindow) => browserWindow.isVisible()),
    `the ${route} to show`,
  );
  const id = await window.evaluate((browserWindow) =>
    browserWindow.getNativeWindowHandle().readUInt32LE(0),
  );
  async function getBounds() {
    const { width, height } = await desktop.sendRequest('GetGeometry', id);
    const { destX: x, destY: y } = await desktop.sendRequest(
      'TranslateCoordinates',
      id,
      desktop.root,
      0,
      0,
    );
    return { x, y, width, height };
  }
  return {
    page,
    window,
    id,
    getBounds,
    takeScreenshot: async () => desktop.takeScreenshot(await getBounds()),
  };
}

/** Compares screenshot with the region of image at origin, excluding a border of borderPx. */
export function getMaxDifferenceAt(screenshot, image, origin, borderPx = 0) {
  const innerRect = {
    x: borderPx,
    y: borderPx,
    width: screenshot.width - 2 * borderPx,
    height: screenshot.height - 2 * borderPx,
  };
  const expected = cropRaster(
    { x: 0, y: 0, ...image },
    {
      ...innerRect,
      x: origin.x + borderPx,
      y: origin.y + borderPx,
    },
  );
  return getMaxDifference(cropRaster(toRasterRegion(screenshot), innerRect), expected);
}

/** Returns the part of the engine's output for image that covers rect, which is in output pixels. */
export function upscalePart(engine, image, zoom, rect) {
  const source = toRasterRegion(image);
  const outputSize = { width: image.width * zoom, height: image.height * zoom };
  const tile = getSourceRect({ ...rect, zoom, area: source });
  return engine.upscaleTile(source, tile, { inputSize: getSize(image), outputSize });
}

/** Returns the view of size that is centred on a pixel of image. */
export function createCentredView(image, zoom, size, { x, y }) {
  return createView({ x: 0, y: 0, ...getSize(image) }, zoom, size, { x: x + 0.5, y: y + 0.5 });
}

/** Returns a function that compares the magnifier with the engine's output for image, around point. */
export async function createViewComparison(magnifier, engine, image, zoom, point, borderPx = 4) {
  const size = await magnifier.page
    .locator('canvas')
    .evaluate(({ width, height }) => ({ width, height }));
  const view = createCentredView(image, zoom, size, point);
  const upscaled = await upscalePart(engine, image, zoom, view);
  return async () => getMaxDifferenceAt(await magnifier.takeScreenshot(), upscaled, view, borderPx);
}
