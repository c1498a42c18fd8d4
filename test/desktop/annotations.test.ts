import { join } from 'node:path';
import axe from 'axe-core';
import { expect } from 'vitest';
import { containsRect } from '../../electron/shared/geometry.ts';
import { cropRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { createAnnotator } from '../support/annotating.ts';
import { test } from '../support/desktop-fixtures.ts';
import { cropSample, getPixel, readRaster, SAMPLE_PATH } from '../support/images.ts';

const [RED, BLUE, PADDING_COLOUR] = ['e5202e', '2563eb', 'dbe4f5'].map((hex) => [
  ...Buffer.from(hex, 'hex'),
]);
/** The pointer is on a whole pixel of the screen, which may round to either of two source pixels. */
const matchPoints = (...points) =>
  points.map(([x, y]) => ({ x: expect.closeTo(x, -0.4), y: expect.closeTo(y, -0.4) }));

test.override({ initialSettings: { model: 'fast' }, screen: { width: 1366, height: 768 } });

test('shapes are drawn and changed with the pointer, and the copy equals the view', async ({
  desktop,
  temporaryDirectory,
  openApp,
}) => {
  await cropSample(300, 120).toFile(join(temporaryDirectory, 'in.png'));
  const app = await openApp(['in.png']);
  const { page } = app;
  const { drawShape, dragThrough, waitForEdit, pressForEdit, getEdits } = createAnnotator(
    app,
    desktop,
  );
  for (const [key, kind, ...points] of [
    ['a', 'arrow', [10, 110], [60, 70]],
    ['l', 'line', [10, 10], [60, 10]],
    ['r', 'rectangle', [70, 10], [110, 40]],
    ['e', 'ellipse', [130, 10], [180, 40]],
    ['m', 'highlighter', [190, 10], [260, 40]],
    ['n', 'step', [90, 95]],
    ['b', 'redaction', [270, 10], [290, 40]],
  ]) {
    expect(await drawShape(key, ...points)).toMatchObject({ kind, points: matchPoints(...points) });
  }
  await app.getButton('Blue').click();
  await app.getButton('Thick').click();
  expect(await drawShape('d', [270, 60], [290, 110])).toMatchObject({
    kind: 'pen',
    colour: '#2563eb',
    thickness: 6,
  });

  await app.getButton('Text label').click();
  await dragThrough([115, 45]);
  await page.getByLabel('Annotation text').waitFor();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Input.imeSetComposition', {
    text: 'ni',
    selectionStart: 2,
    selectionEnd: 2,
  });
  const text = '你 🎉 ");<b>\nשלום!';
  await page.keyboard.insertText(text);
  expect((await pressForEdit('Return')).shapes.at(-1)).toMatchObject({ kind: 'text', text });

  await app.getButton('Select').click();
  await waitForEdit(() => dragThrough([90, 10], [90, 20]));
  const resized = await waitForEdit(() => dragThrough([110, 50], [100, 70]));
  expect(resized.shapes[2].points).toEqual(matchPoints([70, 20], [100, 70]));
  expect((await pressForEdit('Delete')).shapes).toEqual(resized.shapes.toSpliced(2, 1));
  expect(await pressForEdit('ctrl+z')).toEqual(resized);

  await app.getButton('Padding').click();
  await waitForEdit(() => page.getByLabel('Add padding').check());
  await page.getByText(/^792 × 432 px · about \d+ kB$/).waitFor();
  await page.keyboard.press('Escape');
  for (const name of ['100%', 'Zoom in', 'Zoom in']) await app.getButton(name).click();
  await desktop.runXdotool('key', 'ctrl+c');
  await app.waitForNotice('status', 'Copied at 792 × 432');
  await app.getButton('Dismiss').click();
  const copy = await readRaster(await desktop.readClipboard());
  const getCopyPixel = (x, y) => getPixel(copy, 96 + 2 * x, 96 + 2 * y).slice(0, 3);
  expect([
    getCopyPixel(30, 10),
    getCopyPixel(280, 85),
    getCopyPixel(280, 20),
    getCopyPixel(-47, -47),
  ]).toEqual([RED, BLUE, [0, 0, 0], PADDING_COLOUR]);
  expect(getCopyPixel(150, 122)[2]).toBeLessThan(PADDING_COLOUR[2] - 20);

  async function countDifferentSamples() {
    await app.waitForUpscaledView();
    const { x, y } = await page.locator('.backdrop').boundingBox();
    const rect = { x: Math.round(x), y: Math.round(y), width: 792, height: 432 };
    const shown = cropRaster(toRasterRegion(await readRaster(await page.screenshot())), rect, 3);
    const expected = cropRaster(toRasterRegion(copy), undefined, 3).data;
    return shown.data.filter((sample, index) => Math.abs(sample - expected[index]) > 40).length;
  }
  await expect.poll(countDifferentSamples).toBeLessThan(100);

  const edits = await getEdits();
  await page.reload();
  await app.waitForUpscaledView();
  expect(await app.getButton('Blue').getAttribute('aria-pressed')).toBe('true');
  expect(await drawShape('l', [10, 30], [60, 30])).toMatchObject({
    colour: '#2563eb',
    thickness: 6,
  });
  expect(await pressForEdit('ctrl+z')).toEqual(edits);
});

test('the keyboard alone annotates, redacts, copies text, crops, removes and undoes', async ({
  desktop,
  temporaryDirectory,
  openApp,
}) => {
  const app = await openApp([SAMPLE_PATH]);
  const { page } = app;
  const { pressForEdit, getEdits } = createAnnotator(app, desktop);
  const expectEdits = (expected) => expect.poll(getEdits).toMatchObject(expected);
  await app.waitForUpscaledView();
  const [start, end] = (await pressForEdit('r', 'Return')).shapes[0].points;
  await desktop.runXdotool('key', 'Right', 'shift+Down', 'alt+Left');
  const points = [
    { x: start.x + 1, y: start.y + 10 },
    { x: end.x, y: end.y + 10 },
  ];
  await expectEdits({ shapes: [{ points }] });
  await desktop.runXdotool('key', 'n', 'Return', 'Return', 'Prior', 'BackSpace', 't', 'Return');
  await page.getByLabel('Annotation text').waitFor();
  await desktop.runXdotool('type', 'cx 0');
  await desktop.runXdotool('key', 'ctrl+c');
  await expectEdits({ shapes: [{ points }, { kind: 'step' }, { text: 'cx 0' }] });
  await app.waitForNotice('status', 'Copied at');

  await app.getButton('Padding').press('Enter');
  await page.evaluate(axe.source);
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() =>
      window.axe.run('.editor', {
        preload: false,
        runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag22aa'],
      }),
    );
    expect(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    ).toEqual([]);
  }
  await page.keyboard.press('Escape');

  // The crop keeps the terminal, and the redaction covers its second line.
  const redaction = {
    kind: 'redaction',
    colour: '#000000',
    thickness: 1,
    points: [
      { x: 0, y: 243 },
      { x: 640, y: 260 },
    ],
  };
  await page.evaluate(async (shape) => {
    const { callMain } = window.crispen;
    const { selectedId } = await callMain('getState');
    await callMain('editDocument', selectedId, { shapes: [shape] });
    await callMain('cropDocument', selectedId, { x: 0, y: 222, width: 400, height: 56 });
  }, redaction);
  await desktop.runXdotool('key', 'ctrl+shift+c');
  await app.waitForNotice('status', 'Copied 2 lines of text');
  expect(await desktop.runProgram('xclip', '-selection', 'clipboard', '-o')).toMatch(
    /^.+git log.+\n+.+Add the .+$/,
  );

  for (const [key, expectedNames] of [
    ['ctrl+z', ['dashboard']],
    ['ctrl+shift+z', ['dashboard cropped', 'dashboard']],
    ['Delete', ['dashboard']],
    ['Delete', []],
    ['ctrl+z', ['dashboard']],
    ['ctrl+y', []],
    ['ctrl+z', ['dashboard']],
  ]) {
    await desktop.runXdotool('key', key);
    await expect
      .poll(() =>
        page.locator('.thumbnail').evaluateAll((buttons) => buttons.map(({ title }) => title)),
      )
      .toEqual(expectedNames);
  }
  await expectEdits({ shapes: [redaction] });

  // A full-screen image opens fitted.
  const largePath = join(temporaryDirectory, 'large.png');
  await cropSample(8, 8).resize(1920, 1080).toFile(largePath);
  await app.dropFiles(largePath);
  await page.getByText('3840 × 2160 px').waitFor();
  await app.waitForUpscaledView();
  const [image, canvas] = await Promise.all(
    ['.backdrop', 'canvas'].map((selector) => app.page.locator(selector).boundingBox()),
  );
  expect(containsRect(canvas, image)).toBe(true);
  expect(image.width).toBeGreaterThan(0.8 * canvas.width);
});
