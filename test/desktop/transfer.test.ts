import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import { createSharpImage } from '../../electron/codecs/pixels.ts';
import { listFiles, runUpscale } from '../support/command.ts';
import { waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { cropSample, getMaxDifference, readRaster, SAMPLE_PATH } from '../support/images.ts';

const sample = await readRaster(SAMPLE_PATH);
const listHomePngs = async (temporaryDirectory) =>
  (await listFiles(join(temporaryDirectory, '.home'))).filter((name) => /\.png$/.test(name));

async function saveDocumentAs(app, path) {
  await app.getButton('Save…').click();
  await app.answerDialog('Save', path);
}

test("a capture, copied or saved, equals the CLI's output for the same pixels", async ({
  desktop,
  temporaryDirectory,
  openApp,
}) => {
  await desktop.showWindow('Dashboard', sample, 30, 30);
  await runUpscale(temporaryDirectory, SAMPLE_PATH, '--scale', '2.5', '-o', 'cli.png');
  const expected = await readRaster(join(temporaryDirectory, 'cli.png'));
  const app = await openApp();
  await app.getButton('Window').click();
  await app.getButton('Dashboard').click();
  await app.page.getByLabel('Size by').selectOption('Width');
  await app.page.getByLabel('Width', { exact: true }).focus();
  await desktop.runXdotool('key', 'ctrl+a', 'BackSpace', 'type', '160');
  await app.page.getByText('Enter a width from 640 to 23040.').waitFor();
  await desktop.runXdotool('type', '0');
  await app.page.getByText('1600 × 900 px').waitFor();

  await app.page.locator('canvas[aria-busy]').click();
  await desktop.runXdotool('key', 'ctrl+c');
  await app.waitForNotice('status', 'Copied at 1600 × 900');
  const copied = await sharp(await desktop.readClipboard())
    .removeAlpha()
    .toBuffer();
  expect(getMaxDifference(await readRaster(copied), expected)).toBe(0);
  expect([await listFiles(temporaryDirectory), await listHomePngs(temporaryDirectory)]).toEqual([
    ['cli.png'],
    [],
  ]);

  await saveDocumentAs(app, join(temporaryDirectory, 'saved'));
  await app.waitForNotice('status', 'Saved saved.png');
  expect(getMaxDifference(await readRaster(join(temporaryDirectory, 'saved.png')), expected)).toBe(
    0,
  );
});

test("a file's depth, profile and density are saved as the CLI saves them", async ({
  temporaryDirectory,
  openApp,
}) => {
  await cropSample(90, 50)
    .toColourspace('rgb16')
    .withIccProfile('p3')
    .withDensity(144)
    .toFile(join(temporaryDirectory, 'in.png'));
  await runUpscale(temporaryDirectory, 'in.png');
  const app = await openApp(['in.png']);
  await saveDocumentAs(app, join(temporaryDirectory, 'app.png'));
  await app.waitForNotice('status', 'Saved');
  const [appPath, cliPath] = ['app.png', 'in@2x.png'].map((name) => join(temporaryDirectory, name));
  expect(getMaxDifference(await readRaster(appPath, true), await readRaster(cliPath, true))).toBe(
    0,
  );
  const { icc } = await sharp(cliPath).metadata();
  expect(await sharp(appPath).metadata()).toMatchObject({ icc, depth: 'ushort', density: 288 });
});

test.describe('with the fast model', () => {
  test.override({ initialSettings: { model: 'fast' } });

  test('pasted pixels and dropped files open, and pasted text gives an error', async ({
    desktop,
    temporaryDirectory,
    openApp,
  }) => {
    const app = await openApp();
    await desktop.writeClipboard('words', 'UTF8_STRING');
    await app.getButton('Paste').click();
    await app.waitForNotice('alert', 'the clipboard holds no image');
    await desktop.writeClipboard(await readFile(SAMPLE_PATH), 'image/png');
    await desktop.runXdotool('key', 'ctrl+v');
    expect(getMaxDifference(await app.readSelectedRaster(1), sample)).toBe(0);
    expect(await app.page.title()).toMatch(/^Paste \d{4}-/);

    const droppedPath = join(temporaryDirectory, '<b>drop.JPG');
    await createSharpImage(sample).toFile(droppedPath);
    await app.dropFiles(droppedPath);
    expect(getMaxDifference(await app.readSelectedRaster(2), await readRaster(droppedPath))).toBe(
      0,
    );
    await app.getButton('<b>drop').waitFor();
  });

  test('an error names each unreadable file, and the valid file opens', async ({
    temporaryDirectory,
    openApp,
  }) => {
    await writeFile(
      join(temporaryDirectory, 'truncated.png'),
      (await readFile(SAMPLE_PATH)).subarray(0, 5000),
    );
    await copyFile(SAMPLE_PATH, join(temporaryDirectory, 'valid.png'));
    const app = await openApp(['truncated.png', 'valid.png', 'missing.png']);
    await app.waitForNotice(
      'alert',
      /truncated\.png: the image is damaged.*missing\.png: no such file/,
    );
    expect(getMaxDifference(await app.readSelectedRaster(1), sample)).toBe(0);
    await app.getButton('Open').click();
    await app.answerDialog('Open images', SAMPLE_PATH);
    await app.readSelectedRaster(2);
    await app.electron.evaluate(({ dialog }) => {
      dialog.showOpenDialog = async (_, { defaultPath }) => ({
        filePaths: [`${defaultPath}/dashboard.png`],
      });
    });
    // The next dialog starts in the sample's directory.
    await app.getButton('Open').click();
    await app.readSelectedRaster(3);
  });

  test(
    'a size above the limit is rejected, and a long job can be cancelled',
    { tags: ['slow'] },
    async ({ temporaryDirectory, openApp }) => {
      const app = await openApp([SAMPLE_PATH]);
      const scale = app.page.getByLabel('Scale', { exact: true });
      await scale.fill('40');
      await app.page.getByText('Enter a scale from 1 to 36.').waitFor();
      expect(await app.getButton('Copy').isDisabled()).toBe(true);

      await scale.fill('36');
      await saveDocumentAs(app, join(temporaryDirectory, 'huge.png'));
      await waitUntil(async () => (await app.getState()).job.progress > 0);
      await app.getButton('Cancel').click();
      await scale.fill('2');
      await app.getButton('Copy').click();
      await app.waitForNotice('status', 'Copied at 1280 × 720');
      expect(await listFiles(temporaryDirectory)).toEqual([]);
    },
  );

  test('dragging out gives the upscaled file, which is removed when the app quits', async ({
    desktop,
    temporaryDirectory,
    openApp,
  }) => {
    const app = await openApp([SAMPLE_PATH]);
    await app.waitForUpscaledView();
    const gripBounds = await app.page.getByLabel('Drag out').boundingBox();
    const { x, y } = await app.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].getContentBounds(),
    );
    const [left, top] = [Math.round(x + gripBounds.x + 20), Math.round(y + gripBounds.y + 15)];
    const waitForGripState = (pseudoClass) =>
      app.page.getByLabel('Drag out').and(app.page.locator(pseudoClass)).waitFor();
    await app.page.evaluate(() => {
      window.dragOverCount = 0;
      addEventListener('dragover', () => window.dragOverCount++, { capture: true });
    });
    await desktop.runXdotool('mousemove', left, top);
    await waitForGripState(':hover');
    await desktop.runXdotool('mousedown', 1);
    await waitForGripState(':active');
    await desktop.runXdotool('mousemove', left, top - 30, 'mousemove', left, top - 60);

    // The main window accepts dropped files, so it serves as the drop target.
    let moveCount = 0;
    const movePointerUntil = (condition, description) =>
      waitUntil(async () => {
        await desktop.runXdotool('mousemove', x + 500 + (moveCount++ % 2) * 5, y + 300);
        return condition();
      }, description);
    await movePointerUntil(() => app.page.getByText('Drop to open').isVisible(), 'the drop hint');
    // The drag source learns that the target accepts the drop only in the reply to a later move.
    await app.page.evaluate(() => (window.dragOverCount = 0));
    await movePointerUntil(() => app.page.evaluate(() => window.dragOverCount >= 5), '5 dragovers');
    await desktop.runXdotool('mouseup', 1);
    expect(await app.readSelectedRaster(2)).toMatchObject({ width: 1280, height: 720 });
    expect(await listHomePngs(temporaryDirectory)).toEqual([
      expect.stringMatching(/dashboard@2x\.png$/),
    ]);
    await app.electron.close();
    expect(await listHomePngs(temporaryDirectory)).toEqual([]);
  });
});
