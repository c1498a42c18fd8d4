/** The frozen screen and the magnifier window. */
import { mkdir, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import { cropRaster, fillRect, toRasterRegion } from '../../electron/shared/raster.ts';
import { renderTextPage } from '../benchmarks/inputs.ts';
import { dragOverRegion, writeSettingsFile } from '../support/app.ts';
import { waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { getMaxDifference, getPixel, readRaster } from '../support/images.ts';
import {
  findMagnifier,
  getMaxDifferenceAt,
  PLAIN_SETTINGS,
  upscalePart,
} from '../support/magnifier.ts';

const [WIDTH, HEIGHT] = [1600, 1000];
const tallImage = await renderTextPage(WIDTH, 2 * HEIGHT);
const cropTallImage = (x, y, width, height) => ({
  ...cropRaster(toRasterRegion(tallImage), { x, y, width, height }),
  x: 0,
  y: 0,
});
const firstSlide = cropTallImage(0, 0, WIDTH, HEIGHT);
const MARK_COLOUR = [0xe5, 0x20, 0x2e];
/** Removes the bottom rows, which hold the hint, the tools or the window's controls. */
const removeBottomRows = (screenshot) =>
  cropRaster(toRasterRegion(screenshot), {
    x: 0,
    y: 0,
    width: screenshot.width,
    height: screenshot.height - 100,
  });

/** Waits until the frozen screen has the keyboard focus, and shows its top left corner at ×2. */
async function waitForFrozenCorner(app, desktop) {
  const frozen = await findMagnifier(app, desktop, 'freeze');
  await waitUntil(() => frozen.window.evaluate((browserWindow) => browserWindow.isFocused()));
  await frozen.page.waitForFunction(() =>
    document.querySelector('canvas[aria-busy=false]')?.dataset.frame.startsWith('0,0,2,'),
  );
  return frozen;
}

/** Leaves the button pressed. Each step is awaited, since Chromium may deliver a key before an earlier click. */
async function dragRedaction(page, desktop, { x, y, width, height }) {
  // A click holds the view at the screen's corner.
  await desktop.runXdotool('click', 1);
  await page.locator('.surface[style*=crosshair]').waitFor();
  await desktop.runXdotool('key', 'b');
  await page.getByRole('button', { name: 'Redact', pressed: true }).waitFor();
  await desktop.runXdotool('mousemove', x, y, 'mousedown', 1, 'mousemove', x + width, y + height);
  const corner = { x: x + width - 4, y: y + height - 4, width: 4, height: 4 };
  await waitUntil(async () =>
    (await desktop.takeScreenshot(corner)).data.every((sample) => sample === 0),
  );
}

test.override({ initialSettings: PLAIN_SETTINGS });

test(
  'a frozen screen zooms at the pointer, pans, is drawn on and copied, and Esc closes it',
  { tags: ['slow'] },
  async ({ desktop, openApp, fastEngine }) => {
    const { scrollTo } = await desktop.coverDesktop(tallImage);
    await desktop.runXdotool('mousemove', 400, 250);
    const app = await openApp();
    await app.getButton('Freeze and zoom').click();
    const frozen = await findMagnifier(app, desktop, 'freeze');
    scrollTo(HEIGHT);
    const upscaleScreen = (x, y) =>
      upscalePart(fastEngine, firstSlide, 2, { x, y, width: WIDTH, height: HEIGHT });
    const expectView = (image, x, y) =>
      expect
        .poll(async () =>
          getMaxDifferenceAt(removeBottomRows(await desktop.takeScreenshot()), image, { x, y }),
        )
        .toBeLessThanOrEqual(1);
    const readColour = async (x, y) =>
      getPixel(await desktop.takeScreenshot({ x, y, width: 1, height: 1 }), 0, 0);
    await expectView(await upscaleScreen(400, 250), 400, 250);
    await desktop.runXdotool('mousemove', WIDTH - 1, HEIGHT - 1);
    await expectView(await upscaleScreen(WIDTH, HEIGHT), WIDTH, HEIGHT);
    await desktop.runXdotool('mousemove', 0, 0, 'click', 4, 'click', 4, 'key', 'plus', 'Up');
    const upscaled4x = await fastEngine.upscaleRaster(cropTallImage(0, 0, 420, 270), 4);
    await expectView(upscaled4x, 0, 0);

    async function drawMark(endY, markedX, markedY) {
      await desktop.runXdotool('mousedown', 1, 'mousemove', 400, endY);
      await expect.poll(() => readColour(markedX, markedY)).toEqual(MARK_COLOUR);
      await desktop.runXdotool('mouseup', 1);
    }
    await drawMark(400, 200, 200);
    await desktop.runXdotool('mousemove', 100, 600, 'keydown', 'shift');
    await drawMark(600, 387, 604);
    await desktop.runXdotool('keyup', 'shift');
    const readMarkColours = async () => [await readColour(200, 200), await readColour(387, 604)];
    await expect.poll(readMarkColours).toEqual([MARK_COLOUR, MARK_COLOUR]);
    await desktop.runXdotool('key', 'ctrl+z', 'ctrl+c');
    await frozen.page.getByText('Copied').waitFor();
    await expect.poll(readMarkColours).toEqual([MARK_COLOUR, getPixel(upscaled4x, 387, 604)]);
    const copy = cropRaster(
      toRasterRegion(await readRaster(await desktop.readClipboard())),
      undefined,
      3,
    );
    expect(
      getMaxDifference(removeBottomRows(copy), removeBottomRows(await desktop.takeScreenshot())),
    ).toBe(0);

    await desktop.runXdotool('key', 's');
    await expect.poll(async () => Math.max(...(await readColour(1500, 2)))).toBeLessThan(128);
    await desktop.runXdotool('key', 'Escape');
    await waitUntil(async () => frozen.page.isClosed() && (await app.isShown()));
  },
);

test('a frozen screen has the tools, and its copy and its file are the same whatever a redaction covers', async ({
  desktop,
  openApp,
  temporaryDirectory,
}) => {
  const screens = toRasterRegion({
    ...tallImage,
    data: Buffer.concat([firstSlide.data, firstSlide.data]),
  });
  fillRect(screens, { x: 50, y: HEIGHT + 50, width: 100, height: 30 }, [255, 0, 255]);
  const { scrollTo } = await desktop.coverDesktop(screens);
  const captureDirectory = join(temporaryDirectory, 'saved');
  await mkdir(captureDirectory);
  await writeSettingsFile(
    temporaryDirectory,
    JSON.stringify({ ...PLAIN_SETTINGS, captureDirectory }),
  );
  const app = await openApp();
  const copies = [];
  for (const top of [0, HEIGHT]) {
    scrollTo(top);
    await desktop.runXdotool('mousemove', 0, 0);
    await app.getButton('Freeze and zoom').click();
    const { page } = await waitForFrozenCorner(app, desktop);
    await dragRedaction(page, desktop, { x: 100, y: 100, width: 200, height: 60 });
    await desktop.runXdotool('mouseup', 1);
    await page.getByRole('button', { name: 'Undo', disabled: false }).waitFor();
    await desktop.runXdotool('key', 't');
    await page.getByRole('button', { name: 'Text label', pressed: true }).waitFor();
    await desktop.runXdotool('mousemove', 400, 300, 'click', 1);
    const field = page.getByLabel('Annotation text');
    await field.waitFor();
    await desktop.runXdotool('type', 'sp h');
    await expect.poll(() => field.inputValue()).toBe('sp h');
    await desktop.runXdotool('key', 'Escape');
    await field.waitFor({ state: 'detached' });
    if (top === 0) await page.getByRole('button', { name: 'Blue' }).click();
    await desktop.runXdotool('key', 'ctrl+c');
    await page.getByText('Copied').waitFor();
    copies.push(await desktop.readClipboard());
    await desktop.runXdotool('key', 'ctrl+s', 'Escape');
    await waitUntil(async () => page.isClosed() && (await app.isShown()));
  }
  const savedNames = await readdir(captureDirectory);
  expect(savedNames).toEqual(Array(2).fill(expect.stringMatching(/^Zoom .*\.png$/)));
  for (const name of savedNames) copies.push(await readFile(join(captureDirectory, name)));
  expect(copies.every((copy) => copy.equals(copies[0]))).toBe(true);
  const copy = toRasterRegion(await readRaster(copies[1]));
  expect(Math.max(...cropRaster(copy, { x: 100, y: 100, width: 200, height: 60 }, 3).data)).toBe(0);
  const textPixels = cropRaster(copy, { x: 400, y: 300, width: 50, height: 25 }, 3).data;
  expect(Buffer.from(textPixels).includes(Buffer.from('2563eb', 'hex'))).toBe(true);
});

test('a frozen screen copies the text of its view, except for what is redacted', async ({
  desktop,
  openApp,
}) => {
  const text =
    '<text x="20" y="40">quarterly report</text><text x="20" y="90">secret password</text>';
  const svg = `<svg width="${WIDTH}" height="${HEIGHT}" font-family="DejaVu Sans" font-size="16">${text}</svg>`;
  await desktop.coverDesktop(
    await readRaster(
      await sharp(Buffer.from(svg)).flatten({ background: 'white' }).png().toBuffer(),
    ),
  );
  await desktop.runXdotool('mousemove', 0, 0);
  const app = await openApp(['--magnify-freeze']);
  const { page } = await waitForFrozenCorner(app, desktop);
  await dragRedaction(page, desktop, { x: 20, y: 140, width: 380, height: 60 });
  // The app was started only to magnify, so it must stay for the reading and for the clipboard.
  await desktop.runXdotool('key', 'ctrl+shift+c', 'Escape');
  await waitUntil(() => page.isClosed());
  await expect
    .poll(() => desktop.runProgram('xclip', '-selection', 'clipboard', '-o'))
    .toBe('quarterly report');
});

test(
  'with reduced motion, the frozen screen jumps to its zoom',
  { tags: ['slow'] },
  async ({ desktop, openApp }) => {
    const frozen = await findMagnifier(await openApp(['--magnify-freeze']), desktop, 'freeze');
    async function countZoomsShown(reducedMotion, key, finalZoom) {
      await frozen.page.emulateMedia({ reducedMotion });
      await frozen.page.locator('canvas[aria-busy=false]').waitFor();
      return frozen.page.evaluate(
        async ([key, finalZoom]) => {
          const canvas = document.querySelector('canvas');
          const zooms = new Set();
          const { promise, resolve } = Promise.withResolvers();
          new MutationObserver(() => {
            const zoom = Number(canvas.dataset.frame.split(',')[2]);
            zooms.add(zoom);
            if (zoom === finalZoom && canvas.ariaBusy === 'false') resolve(zooms.size);
          }).observe(canvas, { attributes: true });
          dispatchEvent(new KeyboardEvent('keydown', { key }));
          return promise;
        },
        [key, finalZoom],
      );
    }
    expect(await countZoomsShown('no-preference', '+', 2.375)).toBeGreaterThan(2);
    expect(await countZoomsShown('reduce', '-', 2)).toBe(1);
  },
);

test('the window follows the pointer, a region or a covered window, under one title', async ({
  desktop,
  openApp,
  fastEngine,
}) => {
  const { scrollTo } = await desktop.coverDesktop(tallImage);
  await desktop.runXdotool('mousemove', 300, 200);
  const app = await openApp(['--magnify-window']);
  const window = await findMagnifier(app, desktop, 'magnifier');
  const expectView = (image, x = 0, y = 0, borderPx = 0) =>
    expect
      .poll(async () =>
        getMaxDifferenceAt(
          removeBottomRows(await window.takeScreenshot()),
          image,
          { x, y },
          borderPx,
        ),
      )
      .toBeLessThanOrEqual(1);
  const expectViewAt = async (image, x, y) =>
    expectView(await upscalePart(fastEngine, image, 2, { x, y, width: 800, height: 450 }), x, y);
  await expectViewAt(firstSlide, 201, 176);

  // The view also follows the pointer over another window that covers this one.
  const { x, y } = await window.getBounds();
  const coverImage = cropTallImage(0, 300, 600, 400);
  const cover = await desktop.showWindow('Cover', coverImage, x + 100, y - 20);
  await desktop.runXdotool('windowraise', cover.id, 'mousemove', cover.x + 300, cover.y + 200);
  const expectedCover = await upscalePart(fastEngine, coverImage, 2, {
    x: 200,
    y: 175,
    width: 800,
    height: 450,
  });
  await expect
    .poll(async () => {
      const dataUrl = await window.page.locator('canvas').evaluate((canvas) => canvas.toDataURL());
      const canvas = toRasterRegion(await readRaster(Buffer.from(dataUrl.split(',')[1], 'base64')));
      return getMaxDifferenceAt(
        cropRaster(canvas, undefined, 3),
        expectedCover,
        { x: 201, y: 176 },
        2,
      );
    })
    .toBeLessThanOrEqual(1);
  await desktop.runXdotool('mousemove', 300, 200);
  desktop.client.DestroyWindow(cover.id);

  const targetSelect = window.page.getByLabel('Show');
  await targetSelect.selectOption('region');
  await dragOverRegion(desktop, await app.waitForOverlay(), {
    x: 40,
    y: 60,
    width: 200,
    height: 100,
  });
  await desktop.runXdotool('mouseup', 1);
  await expectView(await fastEngine.upscaleRaster(cropTallImage(40, 60, 200, 100), 4), 0, -25, 30);
  scrollTo(500);
  await expectView(await fastEngine.upscaleRaster(cropTallImage(40, 560, 200, 100), 4), 0, -25, 30);

  await desktop.runXdotool('windowmove', window.id, 0, 0);
  await window.page.getByText('Move this window off').waitFor();
  const otherWindow = await desktop.showWindow('Terminal', cropTallImage(0, 0, 400, 225), 50, 80);
  await desktop.runXdotool('windowraise', window.id);
  await targetSelect.focus();
  await targetSelect.selectOption({ label: 'Terminal' });
  await expectView(await fastEngine.upscaleRaster(cropTallImage(0, 0, 400, 225), 2));
  otherWindow.replaceImage(cropTallImage(0, 700, 400, 225));
  await expectView(await fastEngine.upscaleRaster(cropTallImage(0, 700, 400, 225), 2));
  expect(await desktop.runXdotool('getwindowname', window.id)).toBe('Crispen Magnifier');

  desktop.client.DestroyWindow(otherWindow.id);
  await app.waitForNotice('alert', "the magnifier has closed: can't capture “Terminal”");
});
