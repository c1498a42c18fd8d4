/** Protection against data loss, overwritten files and leaked pixels. */
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import { runUpscale } from '../support/command.ts';
import { createCheckerboard, waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { writeFiles, writeSampleImages } from '../support/files.ts';
import { cropSample, getMaxDifference, readRaster } from '../support/images.ts';
import { findMagnifier } from '../support/magnifier.ts';

test('unsaved documents are not evicted, and quitting asks about them', async ({
  desktop,
  openApp,
}) => {
  const app = await openApp();
  await app.page.evaluate(
    async (base64) => {
      for (let i = 0; i < 52; i++)
        await window.crispen.callMain('openBytes', Uint8Array.fromBase64(base64), '');
    },
    (await cropSample(8, 8).toBuffer()).toString('base64'),
  );
  expect((await app.getState()).documents).toHaveLength(52);

  const exiting = once(app.electron.process(), 'exit');
  await desktop.runXdotool('key', 'ctrl+q');
  await app.confirmMessageBox('Quit Crispen?');
  expect(await exiting).toEqual([0, null]);
});

test('a dropped file is not overwritten, and a copy has only the crop box, with its density', async ({
  desktop,
  temporaryDirectory,
  openApp,
}) => {
  const original = await cropSample(120, 60).withDensity(96).toBuffer();
  await writeFiles(temporaryDirectory, { 'a.png': original });
  const app = await openApp();
  await app.dropFiles(join(temporaryDirectory, 'a.png'));
  await app.waitForUpscaledView();
  await app.electron.evaluate(
    ({ dialog }, filePath) => {
      // The system's dialog would ask for a confirmation, which is not under test.
      dialog.showSaveDialog = async () => ({ filePath });
    },
    join(temporaryDirectory, 'a.png'),
  );
  await app.getButton('Save…').click();
  await app.waitForNotice('alert', 'an input is never overwritten');
  expect(await readFile(join(temporaryDirectory, 'a.png'))).toEqual(original);

  await app.getButton('Crop').click();
  await app.page.getByText('120 × 60 px').waitFor();
  await app.getButton('Copy').click();
  await app.waitForNotice('status', 'Copied at 120 × 60');
  const copy = await sharp(await desktop.readClipboard()).metadata();
  expect(copy).toMatchObject({ width: 120, height: 60, density: 192 });
});

test('a batch asks before it updates, and keeps its model when the viewer changes', async ({
  temporaryDirectory,
  openApp,
  engine,
}) => {
  await writeSampleImages(temporaryDirectory, 'in/a.png');
  await runUpscale(temporaryDirectory, 'in', '-o', 'in upscaled');
  const changedPng = await cropSample(30, 30).toBuffer();
  await writeFiles(temporaryDirectory, { 'in/a.png': changedPng, 'in/notes.txt': 'text' });
  const outputPath = join(temporaryDirectory, 'in upscaled/a.png');
  const app = await openApp(['in']);
  await app.waitForBatchProgress('1 to convert');
  await app.getButton('Start').click();
  await app.waitForDialog('Update outputs?');
  expect((await readRaster(await readFile(outputPath))).width).toBe(80);

  await app.page.evaluate(() => window.crispen.callMain('changeSettings', { model: 'fast' }));
  await app.confirmMessageBox('Update outputs?');
  await app.waitForBatchProgress('1 converted, 1 skipped');
  const expected = await engine.upscaleRaster(await readRaster(changedPng), 2);
  expect(getMaxDifference(await readRaster(await readFile(outputPath)), expected)).toBe(0);
});

test(
  'the lens is not in a capture, and is visible again afterwards',
  { tags: ['slow'] },
  async ({ desktop, openApp }) => {
    await desktop.coverDesktop(createCheckerboard(1600, 1000));
    const expected = await desktop.takeScreenshot();
    const app = await openApp(['--magnify-lens']);
    const lens = await findMagnifier(app, desktop, 'lens');
    await app.page.evaluate(async () => {
      await window.crispen.callMain('startCapture', 'window');
      const [{ kind, id }] = (await window.crispen.callMain('getState')).captureSources;
      await window.crispen.callMain('captureSource', kind, id);
    });
    expect(getMaxDifference(await app.readSelectedRaster(), expected)).toBe(0);
    expect(await lens.window.evaluate((window) => window.isVisible())).toBe(true);
  },
);

test('Ctrl+C followed immediately by Esc leaves the frozen view on the clipboard, until it is replaced', async ({
  desktop,
  openApp,
}) => {
  const app = await openApp(['--magnify-freeze']);
  const frozen = await findMagnifier(app, desktop, 'freeze');
  await waitUntil(() => frozen.window.evaluate((window) => window.isFocused()));
  const exiting = once(app.electron.process(), 'exit');
  await desktop.runXdotool('key', 'ctrl+c', 'Escape');
  await waitUntil(() => frozen.page.isClosed());
  // Elapsed time is under test: the app must outlive MAGNIFIER_SWITCH_MS, after which it may quit.
  await desktop.runXdotool('sleep', 1);
  expect((await readRaster(await desktop.readClipboard())).width).toBe(1600);
  await desktop.writeClipboard('other', 'text/plain');
  expect(await exiting).toEqual([0, null]);
});

test(
  'a large image is saved by a native encoder, with its profile',
  { tags: ['slow'] },
  async ({ temporaryDirectory, openApp }) => {
    await cropSample(20, 10)
      .extend({ right: 180, bottom: 90, background: 'teal' })
      .withIccProfile('p3')
      .toFile(join(temporaryDirectory, 'in.png'));
    const [app] = await Promise.all([
      openApp(['in.png']),
      runUpscale(
        temporaryDirectory,
        'in.png',
        '--scale',
        '29',
        '--model',
        'fast',
        '-o',
        'cli.webp',
      ),
    ]);
    await app.page.evaluate(() =>
      window.crispen.callMain('changeSettings', {
        model: 'fast',
        size: { by: 'scale', value: 29 },
      }),
    );
    await app.getButton('Save…').click();
    await app.answerDialog('Save', join(temporaryDirectory, 'app.webp'));
    await app.waitForNotice('status', 'Saved');
    const [actual, expected] = ['app.webp', 'cli.webp'].map((name) =>
      join(temporaryDirectory, name),
    );
    expect(getMaxDifference(await readRaster(actual), await readRaster(expected))).toBe(0);
    expect((await sharp(actual).metadata()).icc).toEqual((await sharp(expected).metadata()).icc);
  },
);
