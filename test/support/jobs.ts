/** Capture, batch and lens workflows, driven through the UI and compared with the engine's output. */
import { join } from 'node:path';
import { expect } from 'vitest';
import { cropRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { dragOverRegion } from './app.ts';
import { waitUntil } from './desktop.ts';
import { encodeBmp, writeFiles, writeSampleImages } from './files.ts';
import { getMaxDifference, readRaster, SAMPLE_PATH } from './images.ts';
import { createCentredView, getMaxDifferenceAt, upscalePart } from './magnifier.ts';

const sample = await readRaster(SAMPLE_PATH);

/** Returns the captured pixels. `window` shows the sample. */
export async function captureAndCopy(app, desktop, window, engine) {
  const rect = { x: 20, y: 30, width: 300, height: 120 };
  const captured = cropRaster(toRasterRegion(sample), rect);
  await desktop.runXdotool('key', 'alt+shift+s');
  const overlay = await app.waitForPage('region');
  await waitUntil(() => overlay.evaluate(() => document.hasFocus() && innerWidth === screen.width));
  await dragOverRegion(desktop, overlay, { ...rect, x: window.x + rect.x, y: window.y + rect.y });
  await desktop.runXdotool('mouseup', 1);
  expect(getMaxDifference(await app.readSelectedRaster(1), captured)).toBe(0);
  await app.waitForUpscaledView();
  await app.getButton('Copy').click();
  await app.waitForNotice('status', 'Copied at 600 × 240');
  const copied = await readRaster(await desktop.readClipboard());
  expect(getMaxDifference(copied, await engine.upscaleRaster(captured, 2))).toBe(0);
  return captured;
}

export async function convertDirectory(app, directory, engine) {
  await writeSampleImages(directory, 'docs/a.png', 'docs/deep/b.jpg');
  await writeFiles(directory, { 'docs/c.bmp': encodeBmp(sample) });
  await app.dropFiles(join(directory, 'docs'));
  await app.waitForBatchProgress('3 to convert');
  await app.getButton('Start').click();
  await app.waitForBatchProgress('3 converted');
  const output = await readRaster(join(directory, 'docs upscaled/c.png'));
  expect(getMaxDifference(output, await engine.upscaleRaster(sample, 2))).toBe(0);
}

/** Waits until the X server shows a ×2 lens below the middle of `window`, refined by `engine`. */
export async function waitForLens(desktop, window, engine) {
  const point = { x: 320, y: 150 };
  const pointer = { x: window.x + point.x, y: window.y + point.y };
  const view = createCentredView(sample, 2, { width: 640, height: 360 }, point);
  const upscaled = await upscalePart(engine, sample, 2, view);
  await desktop.runXdotool('mousemove', pointer.x, pointer.y);
  // The lens's left part, which doesn't have the pointer's arrow.
  const rect = { x: pointer.x - 319, y: pointer.y + 179, width: 310, height: 360 };
  await expect
    .poll(async () => getMaxDifferenceAt(await desktop.takeScreenshot(rect), upscaled, view, 4))
    .toBeLessThanOrEqual(1);
}

/** Hides the main window in the tray, then opens the lens and leaves it open. */
export async function openLensFromTray(desktop, window, engine) {
  await desktop.hideActiveWindow();
  await desktop.runXdotool('mousemove', window.x + 320, window.y + 150);
  await desktop.runXdotool('key', 'alt+shift+z');
  await waitForLens(desktop, window, engine);
}
