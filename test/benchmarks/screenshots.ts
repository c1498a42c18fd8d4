/** Saves a screenshot of every view: npm run screenshots -- [DIRECTORY] [--theme THEME] [--scale SCALE] */
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { createSharpImage } from '../../electron/codecs/pixels.ts';
import { dragOverRegion, launchApp, writeSettingsFile } from '../support/app.ts';
import { startDesktop, waitUntil } from '../support/desktop.ts';
import { writeFiles } from '../support/files.ts';
import { readRaster, SAMPLE_PATH } from '../support/images.ts';

const { values, positionals } = parseArgs({
  options: { theme: { type: 'string' }, scale: { type: 'string', default: '1' } },
  allowPositionals: true,
});
const [outputDirectory = 'out/screenshots'] = positionals;
const scale = Number(values.scale);
await mkdir(outputDirectory, { recursive: true });
const sample = await readFile(SAMPLE_PATH);

for (const theme of values.theme ? [values.theme] : ['light', 'dark']) {
  const desktop = await startDesktop({ width: 1366 * scale, height: 768 * scale, scale });
  const directory = await mkdtemp(join(tmpdir(), 'crispen-screenshots-'));
  await writeSettingsFile(directory, JSON.stringify({ theme }));
  const otherWindow = await desktop.showWindow('Dashboard', await readRaster(SAMPLE_PATH), 60, 200);
  const app = await launchApp(desktop, directory);
  const { page, getButton } = app;
  const saveScreenshot = async (name, isWholeDesktop = false) => {
    // Native menus and the X server give no signal when they have finished drawing.
    await setTimeout(400);
    const path = join(outputDirectory, `${theme}-${name}.png`);
    await (isWholeDesktop
      ? createSharpImage(await desktop.takeScreenshot()).toFile(path)
      : page.screenshot({ path }));
  };
  try {
    await saveScreenshot('welcome', true);
    await desktop.hideActiveWindow();
    await desktop.runXdotool('mousemove', otherWindow.x + 170, otherWindow.y + 110);
    for (const [key, route] of [
      ['z', 'lens'],
      ['x', 'freeze'],
      ['v', 'magnifier'],
    ]) {
      await desktop.runXdotool('key', `alt+shift+${key}`);
      await (await app.waitForPage(route)).locator('canvas[aria-busy=false]').waitFor();
      await saveScreenshot(route, true);
    }
    await desktop.runXdotool('key', 'alt+shift+v');
    await app.electron.evaluate(({ app }) => app.emit('activate'));
    await getButton('Window').click();
    await getButton('Dashboard').locator('img').waitFor();
    await saveScreenshot('picker');
    await getButton('Dashboard').click();
    await app.waitForUpscaledView();
    await app.changeSettings({ adjustRegion: true, afterCapture: ['copy', 'pin'] });
    await getButton('Region').click();
    const overlay = await app.waitForOverlay();
    await desktop.runXdotool('mousemove', 300, 330);
    await saveScreenshot('region-window', true);
    await dragOverRegion(desktop, overlay, {
      x: otherWindow.x + 8,
      y: otherWindow.y + 40,
      width: 300,
      height: 180,
    });
    await saveScreenshot('region', true);
    await desktop.runXdotool('mouseup', 1);
    await saveScreenshot('region-adjust', true);
    await desktop.runXdotool('key', 'Return');
    const pin = await app.waitForPage('pin');
    await (await app.waitForPage('toast')).getByText('Copied').waitFor();
    await pin.keyboard.press('+');
    await saveScreenshot('pin', true);
    await desktop.runXdotool('key', 'Escape');
    await waitUntil(() => pin.isClosed());
    await app.changeSettings({ afterCapture: ['open', 'save'] });
    await getButton('Compare').click();
    await app.waitForUpscaledView();
    await page.evaluate(() => window.crispen.callMain('dismissNotice'));
    await saveScreenshot('viewer');
    await page.getByLabel('Model').click();
    await saveScreenshot('models');
    await desktop.runXdotool('key', 'Escape');
    await getButton('Crop').click();
    await saveScreenshot('crop');
    await getButton('Cancel').click();
    await getButton('History').click();
    await saveScreenshot('history-off');
    await getButton('Turn on the history').click();
    await page.getByRole('list', { name: 'Captures' }).locator('img').nth(1).waitFor();
    await saveScreenshot('history');
    await getButton('Close').click();
    await getButton('Settings').click();
    for (const name of await page.getByRole('tab').allTextContents()) {
      await page.getByRole('tab', { name }).click();
      await saveScreenshot(`settings-${name.toLowerCase()}`);
    }
    await getButton('Close').click();
    await getButton('Menu').click();
    await saveScreenshot('menu', true);
    await desktop.runXdotool('key', 'Escape');
    await writeFile(join(directory, 'damaged.png'), 'junk');
    await getButton('Open').click();
    await app.answerDialog('Open images', join(directory, 'damaged.png'));
    await app.waitForNotice('alert', 'damaged.png');
    await saveScreenshot('error');
    await writeFiles(join(directory, 'Handbook'), {
      'figures/truncated.png': sample.subarray(0, 5000),
      ...Object.fromEntries(
        Array.from({ length: 200 }, (_, i) => [`figures/step ${i + 100}.png`, sample]),
      ),
    });
    await getButton('Dismiss').click();
    await app.dropFiles(join(directory, 'Handbook'));
    await page.getByText('to convert').waitFor();
    await getButton('Start').click();
    await page.getByText('Done').nth(1).waitFor();
    await saveScreenshot('batch');
    await getButton('Cancel').click();
    await getButton('Close').click();
    await page.getByLabel('Scale', { exact: true }).fill('30');
    await getButton('Copy').click();
    await saveScreenshot('progress');
    await page.getByLabel('Delay').selectOption('5');
    await getButton('Region').click();
    await waitUntil(async () => (await app.listShownWindows('countdown')).length);
    await saveScreenshot('countdown', true);
  } finally {
    await app.electron.close();
    await desktop.stopDesktop();
    await rm(directory, { recursive: true });
  }
}
