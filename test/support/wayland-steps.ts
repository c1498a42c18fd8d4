/** Steps that the Wayland tests share. */
import { join } from 'node:path';
import { promisify } from 'node:util';
import x11 from 'x11';
import { cropRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { runCrispen } from './command.ts';
import { waitUntil } from './desktop.ts';
import { createRaster, readRaster } from './images.ts';
import { createNoise } from './wayland-client.ts';

/** Makes Crispen treat sway like GNOME, which has no protocol for screencopy, data control or layers. */
export const PORTALS_ONLY = { CRISPEN_WAYLAND_PORTALS: '1' };

export const cropImage = (image, rect) => cropRaster(toRasterRegion(image), rect, 3);

/** Covers each output with noise of its own, and returns those images. */
export async function coverWithNoise(desktop) {
  const images = (await desktop.listOutputs()).map(({ size }, index) => createNoise(size, index));
  for (const [index, image] of images.entries()) await desktop.coverOutput(image, index);
  return images;
}

/** Shows a window of one colour, which ends with the desktop. Returns its pixels. */
export async function showXwaylandWindow(desktop, title) {
  const { client, screen } = await promisify(x11.createClient)({
    display: desktop.env.DISPLAY,
    shm: false,
  });
  client.on('error', () => undefined);
  const [id, nameAtom, stringAtom, size] = [client.AllocID(), 39, 31, [120, 80]];
  client.CreateWindow(id, screen[0].root, 0, 0, ...size, 0, 0, 0, 0, { backgroundPixel: 0x336699 });
  client.ChangeProperty(0, id, nameAtom, stringAtom, 8, title);
  client.MapWindow(id);
  await waitUntil(async () => (await desktop.listWindows()).some(({ name }) => name === title));
  return createRaster(...size, () => [0x33, 0x66, 0x99]);
}

export function runCapture(desktop, directory, args, env = {}) {
  const options = [
    '--device',
    'cpu',
    '--model',
    'fast',
    '--scale',
    '1',
    '--overwrite',
    '-o',
    'a.png',
  ];
  return runCrispen(directory, ['capture', ...options, ...args], { ...desktop.env, ...env });
}

export async function captureWithCommand(desktop, directory, args, env = {}) {
  const { status, stderr } = await runCapture(desktop, directory, args, env);
  if (status !== 0) throw new Error(`expected exit status 0, got ${status}: ${stderr}`);
  return readRaster(join(directory, 'a.png'));
}

/** Resolves with the renderer of route once it fills an output and has the keyboard focus. */
export function waitForFullScreen(app, desktop, route) {
  const isShown = (width) => innerWidth === width && document.querySelector('canvas')?.width > 300;
  return waitUntil(async () => {
    const window = (await desktop.listWindows()).find(
      ({ fullscreen_mode, focused }) => fullscreen_mode && focused,
    );
    for (const page of window ? app.electron.windows() : [])
      if (page.url().endsWith(`#${route}`) && (await page.evaluate(isShown, window.rect.width)))
        return page;
  }, `the ${route} to fill a screen`);
}

/** Drags over rect in the region overlay, which must be on the output at index. */
export async function selectRegion(app, desktop, { x, y, width, height }, index = 0) {
  const overlay = await waitForFullScreen(app, desktop, 'region');
  await waitUntil(async () => {
    for (const offset of [6, 0]) await desktop.movePointer(x + offset, y, index);
    return overlay
      .getByText(`${x}, ${y}`, { exact: true })
      .waitFor({ timeout: 1000 })
      .then(() => true);
  });
  await desktop.setButtonPressed(true);
  await desktop.movePointer(x + width, y + height, index);
  await overlay.getByText(`${width} × ${height}`, { exact: true }).waitFor();
  await desktop.setButtonPressed(false);
}

/** Opens the magnifier window's view of rect, on the first output, with the window moved to the right of it. */
export async function magnifyRegion(app, desktop, rect) {
  const page = await app.waitForPage('magnifier');
  await waitUntil(() =>
    desktop.runSwaymsg('[title="Crispen Magnifier"] move absolute position 400 0'),
  );
  await page.getByRole('button', { name: 'Mark a region' }).click();
  await selectRegion(app, desktop, rect);
  return page;
}

/** Returns the RGB pixels of a magnifier's canvas, and its zoom. */
export async function readCanvas(page) {
  const { url, frame } = await page
    .locator('canvas')
    .evaluate((canvas) => ({ url: canvas.toDataURL(), frame: canvas.dataset.frame }));
  const [x, y, zoom] = frame.split(',').map(Number);
  const raster = await readRaster(Buffer.from(url.split(',')[1], 'base64'));
  return { ...cropRaster(toRasterRegion(raster), undefined, 3), x, y, zoom };
}

/** Whether the magnifier's raw pixels are those of source, which it shows whole. */
export async function showsRawPixels(page, source) {
  const view = await readCanvas(page);
  for (let y = 0; y < source.height; y++) {
    for (let x = 0; x < source.width; x++) {
      const [viewX, viewY] = [x, y].map((position) => Math.floor((position + 0.5) * view.zoom));
      const viewOffset = 3 * ((viewY - view.y) * view.width + viewX - view.x);
      for (let channel = 0; channel < 3; channel++)
        if (view.data[viewOffset + channel] !== source.data[3 * (y * source.width + x) + channel])
          return false;
    }
  }
  return true;
}
