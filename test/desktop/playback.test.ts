/** Animations, videos, pages and a batch's outputs in the viewer. */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdir, readdir, readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import axe from 'axe-core';
import { expect } from 'vitest';
import { decodeFrames } from '../../electron/ffmpeg/decode.ts';
import { probeVideo } from '../../electron/ffmpeg/probe.ts';
import { waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { createRecording, joinTiffPages, readAnimation, writeFiles } from '../support/files.ts';
import {
  cropSample,
  flattenOnGrey,
  getMaxDifference,
  getPixel,
  readRaster,
} from '../support/images.ts';

test.override({ screen: { width: 1366, height: 768 }, initialSettings: { model: 'fast' } });

/** Writes 20 frames of 64×48 pixels. Frame N has the grey level 40 + 10 N. */
function writeFade(path) {
  const graph =
    'color=s=64x48:r=25:d=0.8,format=gbrp,geq=r=40+10*N:g=40+10*N:b=40+10*N[out0];sine=d=0.8[out1]';
  execFileSync('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', graph, '-pix_fmt', 'yuv420p', path]);
}

/** Rounds to the levels of writeFade. */
const roundColour = (samples) => samples.slice(0, 3).map((sample) => 10 * Math.round(sample / 10));
const toGrey = (level) => [level, level, level];
const hasFfmpegFor = (directory) => spawnSync('pgrep', ['-f', `file:${directory}`]).status === 0;

function createControls(app, desktop) {
  const callMain = (...args) => app.page.evaluate((args) => window.crispen.callMain(...args), args);
  return {
    callMain,
    async waitForFrame(text) {
      await app.page.getByText(text, { exact: true }).waitFor();
      await app.waitForUpscaledView();
    },
    copyImage: () => callMain('copyDocument').then(desktop.readClipboard).then(readRaster),
    editDocument: async (edits) =>
      callMain('editDocument', (await app.getState()).selectedId, edits),
    /** Takes a position as fractions of the image's sides. */
    readShownColour: (fractions) =>
      app.page.evaluate(([x, y]) => {
        const canvas = document.querySelector('canvas');
        const [image, view] = [document.querySelector('.backdrop'), canvas].map((element) =>
          element.getBoundingClientRect(),
        );
        const point = [image.x - view.x + x * image.width, image.y - view.y + y * image.height];
        return [...canvas.getContext('2d').getImageData(...point, 1, 1).data];
      }, fractions),
    async saveAs(path) {
      await app.electron.evaluate(({ dialog }, filePath) => {
        dialog.showSaveDialog = async () => ({ filePath });
      }, path);
      await callMain('saveDocument');
    },
  };
}

function createShape(kind, left, top, right, bottom) {
  const points = [
    { x: left, y: top },
    { x: right, y: bottom },
  ];
  return { kind, points, colour: '#ff0000', thickness: 4 };
}

test('a video plays, scrubs and is saved with its edits, and its ffmpeg ends with it', async ({
  desktop,
  temporaryDirectory,
  openApp,
}) => {
  const toPath = (name) => join(temporaryDirectory, name);
  writeFade(toPath('fade.mp4'));
  const app = await openApp(['fade.mp4']);
  const { callMain, waitForFrame, copyImage, editDocument, readShownColour, saveAs } =
    createControls(app, desktop);
  const expectShownLevel = async (level, fractions = [0.5, 0.5]) =>
    expect.poll(async () => roundColour(await readShownColour(fractions))).toEqual(toGrey(level));
  await waitForFrame('Frame 1 of 20');
  await desktop.runXdotool('key', 'period', 'period', 'period');
  await waitForFrame('Frame 4 of 20');
  await desktop.runXdotool('key', 'comma');
  await waitForFrame('Frame 3 of 20');
  await expectShownLevel(60);
  await desktop.runXdotool('key', 'space');
  await waitForFrame('Frame 20 of 20');
  await expectShownLevel(230);
  const scrubber = app.page.getByRole('slider', { name: 'Position' });
  const { width } = await scrubber.boundingBox();
  await scrubber.click({ position: { x: width / 2, y: 12 } });
  await desktop.runXdotool('key', 'Right');
  await waitForFrame('Frame 11 of 20');
  expect(await scrubber.getAttribute('aria-valuetext')).toBe('0:00.40, Frame 11 of 20');
  await expectShownLevel(140);
  const copied = await copyImage();
  expect([copied.width, roundColour(getPixel(copied, 60, 40))]).toEqual([128, toGrey(140)]);

  await app.page.evaluate(axe.source);
  for (const colorScheme of ['light', 'dark']) {
    await app.page.emulateMedia({ colorScheme });
    const { violations } = await app.page.evaluate(() => window.axe.run('[aria-label=Playback]'));
    expect(violations).toEqual([]);
  }

  const shapes = [createShape('redaction', 0, 0, 24, 24), createShape('line', 30, 40, 60, 40)];
  await editDocument({ shapes, padding: { width: 8, background: '#0000ff', hasShadow: false } });
  await callMain('cropDocument', 1, { x: 8, y: 8, width: 48, height: 40 });
  await app.page.getByText('48 × 40').waitFor();
  await waitForFrame('Frame 11 of 20');
  await expectShownLevel(0, [0.25, 0.25]);
  await saveAs(toPath('edited'));
  const saved = await probeVideo(toPath('edited.mp4'));
  expect(saved).toMatchObject({
    width: 128,
    height: 112,
    frameCount: 20,
    tracks: [{ type: 'audio' }],
  });
  let level = 40;
  for await (const { raster } of decodeFrames(saved)) {
    const expectedPixels = [
      [122, 4, [0, 0, 255]],
      [30, 30, toGrey(0)],
      [90, 80, [255, 0, 0]],
      [90, 40, toGrey(level)],
    ];
    for (const [x, y, colour] of expectedPixels) {
      const errors = getPixel(raster, x, y).map((sample, i) => Math.abs(sample - colour[i]));
      expect(Math.max(...errors), `${x},${y} at level ${level}`).toBeLessThan(
        x === 90 && y === 40 ? 6 : 30,
      );
    }
    level += 10;
  }

  await rename(toPath('fade.mp4'), toPath('moved.mp4'));
  await app.getButton('Previous frame').click();
  await app.waitForNotice('alert', 'fade.mp4 was moved or deleted');
  await rename(toPath('moved.mp4'), toPath('fade.mp4'));
  await app.getButton('Previous frame').click();
  await waitForFrame('Frame 10 of 20');

  await writeFiles(temporaryDirectory, {
    'cut.mp4': (await readFile(toPath('fade.mp4'))).subarray(0, 2000),
  });
  await app.dropFiles(toPath('cut.mp4'));
  await app.waitForNotice('alert', /can't open cut.mp4: .*truncated/);
  await app.electron.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ filePaths: [path] });
  }, toPath('missing'));
  await callMain('chooseFfmpegPath');
  await app.dropFiles(toPath('fade.mp4'));
  await app.waitForNotice('alert', 'a video needs ffmpeg');
  await callMain('clearFfmpegPath');

  // Its frames fill the pipe, so ffmpeg waits while it is paused.
  execFileSync('ffmpeg', [
    '-v',
    'error',
    '-f',
    'lavfi',
    '-i',
    'testsrc=320x240:d=8',
    '-preset',
    'ultrafast',
    toPath('long.mkv'),
  ]);
  await app.dropFiles(toPath('long.mkv'));
  await waitForFrame('Frame 1 of 200');
  const saving = saveAs(toPath('cancelled.mp4'));
  const listPartialFiles = async () =>
    (await readdir(temporaryDirectory)).filter((name) => /partial|cancelled/.test(name));
  await waitUntil(async () => (await listPartialFiles()).length > 0);
  await app.getButton('Cancel').click();
  await saving;
  await expect.poll(listPartialFiles).toEqual([]);
  expect(hasFfmpegFor(toPath('long'))).toBe(true);
  await callMain('removeDocument', (await app.getState()).selectedId);
  await waitUntil(() => !hasFfmpegFor(toPath('long')));
  await callMain('undoChange');
  await waitForFrame('Frame 1 of 200');
  expect(hasFfmpegFor(toPath('long'))).toBe(true);
  await app.electron.close();
  await waitUntil(() => !hasFfmpegFor(temporaryDirectory));
});

test(
  "animations loop, pages turn, and a batch's outputs are shown and exported as written",
  { tags: ['slow'] },
  async ({ desktop, temporaryDirectory, openApp }) => {
    const toPath = (name) => join(temporaryDirectory, name);
    const pages = [cropSample(40, 20), cropSample(40, 20).negate({ alpha: false })];
    await writeFiles(temporaryDirectory, {
      'in/cursor.gif': createRecording('gif'),
      'in/still.png': cropSample(40, 20).toBuffer(),
      'pages.tif': joinTiffPages(
        await Promise.all(pages.map((page) => page.tiff({ compression: 'lzw' }).toBuffer())),
      ),
    });
    writeFade(toPath('in/fade.mp4'));
    await mkdir(toPath('saved'));
    const app = await openApp(['in/cursor.gif', 'pages.tif']);
    const { callMain, waitForFrame, copyImage, editDocument, readShownColour, saveAs } =
      createControls(app, desktop);
    await waitForFrame('Page 1 of 2');
    await app.getButton('Next page').click();
    await waitForFrame('Page 2 of 2');
    await app.changeSettings({ size: { by: 'scale', value: 1 } });
    await callMain('cropDocument', 2, { x: 0, y: 0, width: 40, height: 10 });
    await saveAs(toPath('saved/page.png'));
    expect(getPixel(await readRaster(toPath('saved/page.png')), 0, 0).slice(0, 3)).toEqual(
      getPixel(await readRaster(await pages[1].png().toBuffer()), 0, 0).slice(0, 3),
    );

    await callMain('selectDocument', 1);
    await waitForFrame('Frame 1 of 5');
    await desktop.runXdotool('key', 'period', 'period', 'period', 'period');
    await waitForFrame('Frame 5 of 5');
    expect(await readShownColour([143.5 / 150, 0.45])).toSatisfy(
      ([red, green]) => red > green + 150,
    );
    await desktop.runXdotool('key', 'comma', 'space');
    await app.page.waitForFunction(() => /Frame 5 of/.test(document.body.textContent));
    await app.page.waitForFunction(() => /Frame [1-4] of/.test(document.body.textContent));
    await app.getButton('Pause').click();
    await app.waitForUpscaledView();

    await app.changeSettings({ size: { by: 'scale', value: 2 }, batchVideo: true });
    await app.dropFiles(toPath('in'));
    await app.waitForBatchProgress('3 to convert');
    await callMain('applyBatchAction', 'start');
    await waitUntil(async () => (await app.getState()).batch.counts.converted === 3);
    async function viewRow(name) {
      await callMain('setBatchVisible', true);
      await app.page
        .getByRole('listitem')
        .filter({ hasText: name })
        .getByRole('button', { name: 'View' })
        .click();
      await app.page.getByRole('slider', { name: 'Split' }).waitFor();
      await app.waitForUpscaledView();
    }
    await viewRow('still.png');
    const [input, output] = await Promise.all(
      ['in', 'in upscaled'].map((name) => readRaster(toPath(`${name}/still.png`))),
    );
    for (let x = 2; x < 80; x += 5) {
      // The handle is in the middle, with the source to its left.
      const expected = x < 40 ? getPixel(input, x >> 1, 5) : getPixel(output, x, 10);
      expect((await readShownColour([(x + 0.5) / 80, 10.5 / 40])).slice(0, 3)).toEqual(
        expected.slice(0, 3),
      );
    }
    expect(
      getMaxDifference(await flattenOnGrey(0, await copyImage()), await flattenOnGrey(0, output)),
    ).toBe(0);

    await expect(saveAs(toPath('in/still.png'))).rejects.toThrow();
    await app.waitForNotice('alert', 'an input is never overwritten');

    await viewRow('cursor.gif');
    await saveAs(toPath('saved/cursor.gif'));
    const { frames } = await readAnimation(toPath('saved/cursor.gif'));
    expect([frames.length, frames[0].width]).toEqual([5, 300]);

    await viewRow('fade.mp4');
    await saveAs(toPath('saved/fade.mp4'));
    expect(await readFile(toPath('saved/fade.mp4'))).toEqual(
      await readFile(toPath('in upscaled/fade.mp4')),
    );
    await editDocument({ shapes: [createShape('redaction', 0, 0, 128, 20)] });
    await desktop.runXdotool('key', 'End');
    await waitForFrame('Frame 20 of 20');
    for (const x of [0.25, 0.75]) {
      expect(roundColour(await readShownColour([x, 0.1]))).toEqual(toGrey(0));
      expect(roundColour(await readShownColour([x, 0.5]))).toEqual(toGrey(230));
    }
  },
);
