import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { readFile, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { formatByteChange } from '../../electron/shared/units.ts';
import { writeSettingsFile } from '../support/app.ts';
import { listFiles, runUpscale } from '../support/command.ts';
import { test } from '../support/desktop-fixtures.ts';
import {
  createRecording,
  DELAYS_MS,
  encodeBmp,
  readAnimation,
  writeFiles,
  writeSampleImages,
} from '../support/files.ts';
import { cropSample, getMaxDifference, readRaster, SAMPLE_PATH } from '../support/images.ts';

const getRows = (app) => app.page.getByRole('list', { name: 'Files' }).getByRole('listitem');

test('a dropped directory gives the same outputs as the CLI, and failures are retried', async ({
  temporaryDirectory,
  openApp,
}) => {
  const markupName = '<img src=x onerror=alert(1)>%20.png';
  await writeSampleImages(
    temporaryDirectory,
    'docs/a.png',
    'docs/deep/b.jpg',
    `docs/${markupName}`,
  );
  await writeFiles(temporaryDirectory, {
    'docs/truncated.png': 'half',
    'docs/recording.gif': createRecording('gif'),
    'docs/notes.md': '#',
  });
  const app = await openApp();
  await app.dropFiles(join(temporaryDirectory, 'docs'));
  await app.waitForBatchProgress('4 to convert');
  await app.page.getByText(markupName, { exact: true }).waitFor();
  await expect.poll(() => getRows(app).locator('img').count()).toBe(4);
  await app.page.getByLabel('Scale', { exact: true }).fill('3');
  await app.page.getByText('a.png, 120 × 60').waitFor();
  await app.getButton('Start').click();
  await app.waitForBatchProgress('4 converted');

  await app.getButton('1 failed').click();
  await expect
    .poll(() => getRows(app).allInnerTexts())
    .toEqual([expect.stringMatching(/truncated\.png\s+not an image/)]);
  await writeSampleImages(temporaryDirectory, 'docs/truncated.png');
  await app.getButton('Retry').click();
  await app.waitForBatchProgress('5 converted');

  await runUpscale(temporaryDirectory, 'docs', '-o', 'out', '--scale', '3');
  expect(await listFiles(join(temporaryDirectory, 'docs upscaled'))).toEqual(
    await listFiles(join(temporaryDirectory, 'out')),
  );
  const output = await readRaster(join(temporaryDirectory, 'docs upscaled/a.png'));
  expect(getMaxDifference(output, await readRaster(join(temporaryDirectory, 'out/a.png')))).toBe(0);
  const rerun = await runUpscale(temporaryDirectory, 'docs', '-o', 'docs upscaled', '--scale', '3');
  expect(rerun.stderr).toContain('5 of 5 up to date');

  const row = getRows(app).filter({ hasText: 'a.png, 120' });
  // The test desktop has no file manager, so the call is intercepted.
  const revealedPath = app.electron.evaluate(
    ({ shell }) => new Promise((resolve) => (shell.showItemInFolder = resolve)),
  );
  await row.getByRole('button', { name: 'Reveal' }).click();
  expect(await revealedPath).toBe(join(temporaryDirectory, 'docs upscaled/a.png'));
  await row.getByRole('button', { name: 'View' }).click();
  await app.waitForUpscaledView();
  expect(getMaxDifference(await app.readSelectedRaster(1), output)).toBe(0);
});

test('every option of the command is a control, and an invalid value gets a sentence', async ({
  temporaryDirectory,
  openApp,
}) => {
  const toPath = (name) => join(temporaryDirectory, name);
  await writeSampleImages(toPath('docs'), 'a.jpeg', 'b.png', 'icon@2x.png', 'drafts/c.png');
  await writeFiles(toPath('docs'), { 'wide.png': cropSample(60, 20).toBuffer() });
  await utimes(toPath('docs/b.png'), 1000, 1000);
  execFileSync('ffmpeg', [
    '-v',
    'error',
    '-f',
    'lavfi',
    '-i',
    'testsrc=32x24:d=0.1',
    toPath('docs/d.mp4'),
  ]);
  await writeSettingsFile(temporaryDirectory, JSON.stringify({ model: 'fast' }));
  const app = await openApp(['docs']);
  const { page, getButton, waitForBatchProgress } = app;
  async function enterText(label, text) {
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press('Enter');
  }
  await waitForBatchProgress(/^5 to convert, from [\d.]+ kB/);
  await enterText('Name', 'large');
  await waitForBatchProgress('Include {name} in the name');
  expect(await page.getByLabel('Name', { exact: true }).getAttribute('aria-invalid')).toBe('true');
  await enterText('Name', '');
  await enterText('Exclude', 'drafts; *.{gif');
  await waitForBatchProgress('Close each [ and {');
  await enterText('Exclude', 'drafts; *.gif');
  await enterText('Skip if wider than', '50');
  await enterText('Also at', '3');
  await enterText('Quality', '70');
  await page.getByLabel('Format').selectOption('Same as input');
  for (const label of ['Skip high-density', 'Include videos', 'Optimise', 'Keep dates'])
    await page.getByLabel(label).press('Space');
  await expect.poll(async () => (await app.getState()).settings.batchKeepMtime).toBe(true);
  await waitForBatchProgress('6 to convert');
  await getButton('Check').click();
  await waitForBatchProgress('6 missing');
  expect(existsSync(toPath('docs upscaled'))).toBe(false);
  await getButton('Start').click();
  await waitForBatchProgress(/^6 converted, 3 skipped \([\d.]+ kB → [\d.]+ kB\)/);
  const [inputStats, outputStats] = await Promise.all(
    ['docs/b.png', 'docs upscaled/b@3x.png'].map((name) => stat(toPath(name))),
  );
  expect(outputStats.mtimeMs).toBe(1e6);
  expect(await getRows(app).filter({ hasText: 'b@3x.png' }).innerText()).toContain(
    formatByteChange(inputStats.size, outputStats.size),
  );

  const flags =
    '--model fast --scale 2,3 --format same --quality 70 --optimize --video --skip-hidpi --max-input-width 50 --exclude drafts --check';
  expect(
    await runUpscale(temporaryDirectory, 'docs', '-o', 'docs upscaled', ...flags.split(' ')),
  ).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('0 missing, 0 stale, 6 up to date'),
  });
});

test(
  'a queue of 10,000 files renders only the visible rows, and pauses, resumes and cancels',
  { tags: ['slow'] },
  async ({ temporaryDirectory, openApp }) => {
    const smallPng = await cropSample(16, 12).toBuffer();
    // Synchronous writes are several times faster than writeFiles for this many files.
    for (let i = 0; i < 10_000; i++) {
      const directory = join(temporaryDirectory, 'many', String(Math.floor(i / 1000)));
      if (i % 1000 === 0) mkdirSync(directory, { recursive: true });
      writeFileSync(join(directory, `${10_000 + i}.png`), smallPng);
    }
    const app = await openApp(['many']);
    await app.page
      .getByLabel('Progress')
      .filter({ hasText: '10,000 to convert' })
      .waitFor({ timeout: 90_000 });
    await app.getButton('Start').click();
    await app.waitForBatchProgress(/of 10,000, about .+ left/);
    await app.page
      .getByRole('list', { name: 'Files' })
      .evaluate((list) => (list.parentElement.scrollTop = 1e7));
    await app.page.getByText('9/19999.png', { exact: true }).waitFor();
    expect(await getRows(app).count()).toBeLessThan(30);

    const getCounts = async () => (await app.getState()).batch.counts;
    await app.getButton('Pause').click();
    await expect.poll(async () => (await getCounts()).working).toBe(0);
    const { converted } = await getCounts();
    expect(await listFiles(join(temporaryDirectory, 'many upscaled'))).toHaveLength(converted);
    await app.getButton('Resume').click();
    await expect.poll(async () => (await getCounts()).converted).toBeGreaterThan(converted);
    await app.getButton('Cancel').click();
    await app.waitForBatchProgress(/\d converted, [\d,]+ cancelled/);
    expect(await listFiles(join(temporaryDirectory, 'many upscaled'))).toHaveLength(
      (await getCounts()).converted,
    );
  },
);

test(
  'every format opens in the viewer, and a saved animation has all its frames',
  { tags: ['slow'] },
  async ({ temporaryDirectory, openApp }) => {
    const sample = await readFile(SAMPLE_PATH);
    const createCrop = () => cropSample(40, 20);
    await writeFiles(temporaryDirectory, {
      'a.bmp': encodeBmp(await readRaster(sample)),
      'b.avif': createCrop().avif().toBuffer(),
      'c.tif': createCrop().tiff().toBuffer(),
      'd.webp': createCrop().webp().toBuffer(),
      'recording.gif': createRecording('gif'),
    });
    const app = await openApp(['a.bmp', 'b.avif', 'c.tif', 'd.webp', 'recording.gif']);
    expect(await app.readSelectedRaster(5)).toMatchObject({ width: 150 });
    await app.page.getByText('Frame 1 of 5').waitFor();
    await app.getButton('Save…').click();
    await app.answerDialog('Save', join(temporaryDirectory, 'large'));
    await app.waitForNotice('status', 'Saved large.gif');
    const { frames, delays } = await readAnimation(join(temporaryDirectory, 'large.gif'));
    expect([frames[4].width, delays]).toEqual([300, DELAYS_MS]);
  },
);
