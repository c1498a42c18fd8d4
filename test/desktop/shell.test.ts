import { once } from 'node:events';
import { readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect } from 'vitest';
import { findMissingCudaRequirements } from '../../electron/engine/devices/cuda.ts';
import { cropRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { writeSettingsFile } from '../support/app.ts';
import { listFiles } from '../support/command.ts';
import { waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { writeFiles } from '../support/files.ts';
import { getMaxDifference, readRaster, SAMPLE_PATH } from '../support/images.ts';

const waitForEnginePid = (app) =>
  waitUntil(() =>
    app.electron.evaluate(
      ({ app }) => app.getAppMetrics().find(({ name }) => name === 'Crispen engine').pid,
    ),
  );

test.override({ initialSettings: { model: 'fast' } });

/** Waits for the exit, so that a later lookup can't return pid. */
async function killEngine(app, pid) {
  process.kill(pid, 'SIGKILL');
  await waitUntil(
    () =>
      app.electron.evaluate(
        ({ app }, pid) => app.getAppMetrics().every((metric) => metric.pid !== pid),
        pid,
      ),
    `process ${pid} to exit`,
  );
}

test(
  'after the engine is killed, documents keep their pixels, and a copy and a batch finish',
  { tags: ['slow'] },
  async ({ desktop, temporaryDirectory, openApp, fastEngine }) => {
    const sample = await readRaster(SAMPLE_PATH);
    const rect = { x: 21, y: 30, width: 200, height: 110 };
    const expectedCrop = cropRaster(toRasterRegion(sample), rect);
    const otherWindow = await desktop.showWindow('Dashboard', sample, 30, 30);
    const app = await openApp();
    await app.getButton('Window').click();
    await app.getButton('Dashboard').click();
    await app.waitForUpscaledView();
    const captureId = (await app.getState()).selectedId;
    await app.page.evaluate(
      (args) => window.crispen.callMain('cropDocument', ...args),
      [captureId, rect],
    );
    expect(getMaxDifference(await app.readSelectedRaster(2), expectedCrop)).toBe(0);
    // Without the window, a restarted engine can't capture the pixels again.
    desktop.client.DestroyWindow(otherWindow.id);

    await killEngine(app, await waitForEnginePid(app));
    await app.page.keyboard.press('+');
    await waitForEnginePid(app);
    await app.waitForUpscaledView();
    expect(getMaxDifference(await app.readSelectedRaster(2), expectedCrop)).toBe(0);
    await app.page.evaluate((id) => window.crispen.callMain('selectDocument', id), captureId);
    expect(getMaxDifference(await app.readSelectedRaster(2), sample)).toBe(0);

    const scaleField = app.page.getByLabel('Scale', { exact: true });
    const copyPid = await waitForEnginePid(app);
    await scaleField.fill('8');
    await app.getButton('Copy').click();
    await app.page.getByRole('progressbar').waitFor();
    await killEngine(app, copyPid);
    await app.waitForNotice('status', 'Copied at 5120 × 2880');

    const names = Array.from({ length: 12 }, (_, i) => `${10 + i}.png`);
    const png = await readFile(SAMPLE_PATH);
    await writeFiles(
      join(temporaryDirectory, 'in'),
      Object.fromEntries(names.map((name) => [name, png])),
    );
    await scaleField.fill('2');
    await app.dropFiles(join(temporaryDirectory, 'in'));
    await app.waitForBatchProgress('12 to convert');
    const batchPid = await waitForEnginePid(app);
    const outputDirectory = join(temporaryDirectory, 'in upscaled');
    const countOutputs = async () =>
      (await listFiles(outputDirectory)).filter((name) => names.includes(name)).length;
    // SIGSTOP holds the batch in progress, so that the kill can't come after its end.
    await Promise.all([
      app.getButton('Start').click(),
      waitUntil(countOutputs, 'the first output').then(() => process.kill(batchPid, 'SIGSTOP')),
    ]);
    expect.soft(await countOutputs()).toBeLessThan(names.length);
    await killEngine(app, batchPid);
    await expect.poll(async () => (await app.getState()).batch.phase).toBe('finished');
    // An output that was written just before the kill is up to date when the batch continues.
    const { converted, current } = (await app.getState()).batch.counts;
    expect(converted + current).toBe(names.length);
    expect(await listFiles(outputDirectory)).toEqual(names);
    const expected = await fastEngine.upscaleRaster(sample, 2);
    for (const name of names)
      expect(getMaxDifference(await readRaster(join(outputDirectory, name)), expected), name).toBe(
        0,
      );
  },
);

test('sharp runs as WebAssembly, and telemetry writes no file', async ({
  temporaryDirectory,
  openApp,
}) => {
  const app = await openApp([SAMPLE_PATH]);
  await app.waitForUpscaledView();
  const mainPid = await app.electron.evaluate(() => process.pid);
  const [engineMaps, mainMaps] = await Promise.all(
    [await waitForEnginePid(app), mainPid].map((pid) => readFile(`/proc/${pid}/maps`, 'utf8')),
  );
  expect(engineMaps).toContain('libonnxruntime');
  expect(engineMaps + mainMaps).not.toContain('libvips');
  expect((await listFiles(join(temporaryDirectory, '.home'))).join()).not.toContain('onnxruntime');
});

test('a renderer has no Node, network or navigation, and only its own IPC calls', async ({
  openApp,
}) => {
  let connectionCount = 0;
  const server = createServer((_, response) => response.end()).on(
    'connection',
    () => connectionCount++,
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  const app = await openApp([SAMPLE_PATH]);
  const { page } = app;
  await app.waitForUpscaledView();
  const getRejection = (...args) =>
    page.evaluate(
      (args) =>
        window.crispen.callMain(...args).then(
          () => 'resolved',
          (error) => error,
        ),
      args,
    );
  for (const [args, code] of [
    [['connectOverlay'], 'NOT_ALLOWED'],
    [['constructor'], 'NOT_ALLOWED'],
    [['openPath', SAMPLE_PATH], 'NOT_ALLOWED'],
    [['queuePaths', ['.']], 'NOT_ALLOWED'],
    [['cropDocument', 1, { x: 0, y: 0, width: 0, height: 8 }], 'INVALID_ARGUMENTS'],
    [['cropDocument', 1, { x: 0, y: 0, width: 641, height: 8 }], 'FAILED'],
    [['changeSettings', { saveFolder: '/' }], 'INVALID_ARGUMENTS'],
    [['changeSettings', { captureDirectory: '/' }], 'INVALID_ARGUMENTS'],
    [['changeSettings', { ffmpegPath: '/' }], 'INVALID_ARGUMENTS'],
    [['changeSettings', { model: '/elsewhere' }], 'INVALID_ARGUMENTS'],
  ]) {
    expect(await getRejection(...args), args[0]).toEqual({ code, message: expect.any(String) });
  }
  await app.waitForNotice('alert', 'the model /elsewhere has not been imported');
  expect((await app.getState()).settings.model).toBe('fast');

  expect(await page.evaluate(() => [typeof require, typeof process])).toEqual([
    'undefined',
    'undefined',
  ]);
  await expect(page.evaluate((url) => fetch(url), url)).rejects.toThrow('Failed to fetch');
  expect(app.rendererErrors.splice(0).join()).toContain('Content Security Policy');
  const fetchInMain = ({ BrowserWindow }, url) =>
    BrowserWindow.getAllWindows()[0].webContents.session.fetch(url);
  await expect(app.electron.evaluate(fetchInMain, url)).rejects.toThrow('BLOCKED_BY_CLIENT');
  expect(await page.evaluate((url) => window.open(url), url)).toBeNull();
  await page.evaluate((url) => void (location.href = url), url);
  expect((await app.getState()).documents).toHaveLength(1);
  expect([page.url(), connectionCount]).toEqual(['crispen://app/index.html#main', 0]);
  server.close();
});

test('a conflicting shortcut is reported and rebound, and settings persist', async ({
  desktop,
  openApp,
}) => {
  const [ALT_SHIFT, KEY_S] = [9, 39];
  desktop.client.GrabKey(desktop.root, false, ALT_SHIFT, KEY_S, 1, 1);
  const firstApp = await openApp();
  await firstApp.getButton('Shortcut unavailable').click();
  await firstApp.waitForNotice('alert', 'has taken these keys');
  await firstApp.getButton('Capture a region: Alt+Shift+S').click();
  await firstApp.page.getByText('Press the new keys').waitFor();
  await desktop.runXdotool('key', 'ctrl+F9');
  await firstApp.getButton('Capture a region: Ctrl+F9').waitFor();
  await firstApp.page.getByRole('alert').waitFor({ state: 'detached' });
  await firstApp.page.getByRole('tab', { name: 'General' }).click();
  await firstApp.page.getByLabel('Appearance').selectOption('Dark');
  await firstApp.electron.close();

  const app = await openApp();
  expect(await app.page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches)).toBe(
    true,
  );
  await desktop.hideActiveWindow();
  await desktop.runXdotool('key', 'ctrl+F9');
  await app.waitForOverlay();
});

test('a launch after a crash reports corrupt settings, and removes stale drag files', async ({
  temporaryDirectory,
  openApp,
}) => {
  await writeSettingsFile(temporaryDirectory, '{"theme": "da');
  const staleDirectory = join(temporaryDirectory, '.home', 'crispen-drag-abc123');
  await writeFiles(staleDirectory, { 'Capture@2x.png': readFile(SAMPLE_PATH) });
  const app = await openApp();
  await app.waitForNotice('alert', "some settings couldn't be read");
  expect((await app.getState()).settings.theme).toBe('system');
  await expect(listFiles(staleDirectory)).rejects.toThrow('ENOENT');
});

test(
  'an imported model is used, and its deletion is reported',
  { tags: ['slow'] },
  async ({ openApp, modelCopy }) => {
    const firstApp = await openApp([SAMPLE_PATH]);
    await firstApp.page.getByLabel('Model').selectOption('Open a model folder…');
    await firstApp.answerDialog('Choose a model', modelCopy);
    await expect.poll(() => firstApp.page.getByLabel('Model').inputValue()).toBe(modelCopy);
    await firstApp.waitForUpscaledView();
    await firstApp.electron.close();

    await rm(modelCopy, { recursive: true });
    const app = await openApp([SAMPLE_PATH]);
    await app.page.getByText("Not sharpened: can't load the model").waitFor();
    await app.page.getByLabel('Model').selectOption('quality');
    await app.waitForUpscaledView();
  },
);

test('the settings list missing CUDA requirements, and the CPU can be selected again', async ({
  openApp,
}) => {
  const app = await openApp([SAMPLE_PATH]);
  await app.openSettings('Upscaling');
  await app.page.getByLabel('Device').selectOption('CUDA');
  const settings = app.page.getByRole('dialog', { name: 'Settings' });
  const missingRequirements = await findMissingCudaRequirements();
  await (
    missingRequirements
      ? settings.getByRole('alert').filter({ hasText: missingRequirements })
      : settings.getByText('running on CUDA')
  ).waitFor();
  await app.page.getByLabel('Device').selectOption('CPU');
  await settings.getByText('running on CPU').waitFor();
});
