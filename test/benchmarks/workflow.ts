/** Measures the latencies of viewing, exporting and magnifying, with a real pointer. */
import { copyFile, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { flattenOnWhite } from '../../electron/codecs/pixels.ts';
import { dragOverRegion, launchApp } from '../support/app.ts';
import { startDesktop, waitUntil } from '../support/desktop.ts';
import { measureCommand } from './command.ts';
import { cropInput } from './inputs.ts';
import { computeMedian } from './report.ts';

const RUN_COUNT = 3;
const BATCH_FILE_COUNT = 4;
/** Idle time between steps, so that background work is not measured. Its end is not observable. */
const SETTLE_MS = 500;
const REGION = { width: 800, height: 600 };

/** Returns rows of a label and a time. */
export async function measureWorkflow(imagePath: string): Promise<string[][]> {
  const content = await flattenOnWhite(await cropInput(imagePath, REGION));
  const desktop = await startDesktop({ width: 1920, height: 1080 });
  const directory = await mkdtemp(join(tmpdir(), 'crispen-bench-'));
  const otherWindow = await desktop.showWindow('Content', content, 100, 100);
  const secondsByStep = {};
  const [singlePath, batchDirectory] = [join(directory, 'single.png'), join(directory, 'batch')];
  await copyFile(imagePath, singlePath);
  await mkdir(batchDirectory);
  for (let i = 0; i < BATCH_FILE_COUNT; i++)
    await copyFile(imagePath, join(batchDirectory, `${i}.png`));
  const runUpscale = (...args) =>
    measureCommand('upscale', '--device', 'cpu', '--overwrite', ...args);

  async function measureStep(step, callback) {
    const startTimeMs = performance.now();
    const result = await callback();
    (secondsByStep[step] ??= []).push((performance.now() - startTimeMs) / 1000);
    return result;
  }

  for (let runIndex = 0; runIndex <= RUN_COUNT; runIndex++) {
    const app = await measureStep('Launch to usable', () => launchApp(desktop, directory));
    const { page } = app;
    // A locator polls with a backoff, which would add to the measured time.
    const waitForSelector = (selector) =>
      page.waitForFunction((selector) => document.querySelector(selector), selector);
    await waitUntil(async () => (await app.getState()).device);
    await setTimeout(SETTLE_MS);
    await desktop.runXdotool('key', 'alt+shift+s');
    await dragOverRegion(desktop, await app.waitForOverlay(), otherWindow);
    await measureStep('Selection to sharp view', async () => {
      await desktop.runXdotool('mouseup', 1);
      await waitForSelector('canvas[aria-busy=false]');
    });
    await setTimeout(SETTLE_MS);
    await page.keyboard.press('1');
    await setTimeout(SETTLE_MS);
    for (const label of ['The first zoom step past 100%', 'The next zoom step']) {
      await measureStep(label, async () => {
        await page.keyboard.press('+');
        await waitForSelector('canvas[aria-busy=false]');
      });
      await setTimeout(SETTLE_MS);
    }
    await desktop.runXdotool('mousemove', 1200, 600, 'mousedown', 1);
    await measureStep('A pan of 500 px to sharp view', async () => {
      await desktop.runXdotool('mousemove', 700, 600, 'mouseup', 1);
      await page.evaluate(
        'new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))',
      );
      await waitForSelector('canvas[aria-busy=false]');
    });
    await setTimeout(SETTLE_MS);
    await measureStep('Copy at ×2', async () => {
      await page.keyboard.press('Control+c');
      await waitForSelector('.success');
    });

    await app.dropFiles(singlePath);
    await page.getByRole('button', { name: 'single' }).first().waitFor();
    await app.waitForUpscaledView();
    await setTimeout(3 * SETTLE_MS);
    // Excludes the save dialog from the measured time.
    await app.electron.evaluate(
      ({ dialog }, filePath) => (dialog.showSaveDialog = async () => ({ filePath })),
      join(directory, 'saved.png'),
    );
    await measureStep('Save the screenshot at ×2', () =>
      page.evaluate(() => window.crispen.callMain('saveDocument')),
    );
    await app.dropFiles(batchDirectory);
    await page.getByText('to convert').waitFor();
    await setTimeout(3 * SETTLE_MS);
    await measureStep(`A batch of ${BATCH_FILE_COUNT} of it`, async () => {
      await page.evaluate(() => window.crispen.callMain('applyBatchAction', 'start'));
      await page.waitForFunction(() =>
        /\d converted/.test(document.querySelector('output[aria-label=Progress]').textContent),
      );
    });
    await rm(`${batchDirectory} upscaled`, { recursive: true });

    await desktop.hideActiveWindow();
    // In the tray, the app loads the region overlay in the background.
    await app.waitForPage('region');
    await desktop.runXdotool('mousemove', 400, 300);
    await setTimeout(SETTLE_MS);
    for (const [key, route, step] of [
      ['z', 'lens', 'Shortcut to sharp lens, the first time'],
      ['x', 'freeze', 'Shortcut to sharp frozen zoom'],
      ['v', 'magnifier', 'Shortcut to sharp magnifier window'],
    ]) {
      await measureStep(step, async () => {
        await desktop.runXdotool('key', `alt+shift+${key}`);
        await (
          await app.waitForPage(route)
        ).waitForFunction(() => document.querySelector('canvas[aria-busy=false]'));
      });
      await desktop.runXdotool('key', `alt+shift+${key}`);
      await setTimeout(SETTLE_MS);
    }
    await app.electron.close();
    await measureStep('The command, for that save', () => runUpscale(singlePath));
    await measureStep('The command, for that batch', () =>
      runUpscale(batchDirectory, '-o', join(directory, 'out')),
    );
  }
  await desktop.stopDesktop();
  await rm(directory, { recursive: true });

  // The first run is excluded, since it fills the disk cache.
  return Object.entries(secondsByStep).map(([step, [, ...seconds]]) => [
    step,
    `${computeMedian(seconds).toFixed(2)} s`,
  ]);
}
