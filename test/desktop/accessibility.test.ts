/** Runs axe-core on the app's screens in both themes, and drives the shell by keyboard. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import axe from 'axe-core';
import { expect } from 'vitest';
import { dragOverRegion } from '../support/app.ts';
import { waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { writeFiles } from '../support/files.ts';
import { SAMPLE_PATH } from '../support/images.ts';

const WCAG_TAGS = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];

/** Only the contrast depends on the theme. */
async function expectAccessible(page, screenName) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  for (const [colorScheme, runOnly] of [
    ['light', WCAG_TAGS],
    ['dark', ['color-contrast']],
  ]) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const { violations, passes } = await page.evaluate(
      (runOnly) => window.axe.run({ runOnly, preload: false, resultTypes: ['violations'] }),
      runOnly,
    );
    if (colorScheme === 'light') expect(passes.length).toBeGreaterThan(0);
    const errors = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    );
    expect.soft(errors, `${screenName}, ${colorScheme}`).toEqual([]);
  }
}

test.override({
  initialSettings: { model: 'fast', adjustRegion: true, afterCapture: ['open', 'save'] },
});

test('every screen meets WCAG 2.2 AA in both themes, and the shell works by keyboard', async ({
  desktop,
  temporaryDirectory,
  openApp,
}) => {
  const app = await openApp();
  const { page, getButton } = app;
  await expectAccessible(page, 'welcome');

  // Alt must not show the menu bar, which is white in the dark theme and takes some of the height.
  const height = await page.evaluate(() => innerHeight);
  await desktop.runXdotool('key', 'alt', 'ctrl+comma');
  await page.getByRole('dialog', { name: 'Settings' }).waitFor();
  expect(await page.evaluate(() => innerHeight)).toBe(height);
  for (const name of await page.getByRole('tab').allTextContents()) {
    await page.getByRole('tabpanel', { name }).waitFor();
    await expectAccessible(page, `${name} settings`);
    await desktop.runXdotool('key', 'Down');
  }
  await desktop.runXdotool('key', 'Escape');

  await app.dropFiles(SAMPLE_PATH);
  await app.waitForUpscaledView();
  await desktop.runXdotool('key', 'ctrl+b');
  await page.getByRole('slider').first().waitFor();
  await page.getByLabel('Scale', { exact: true }).fill('3');
  await page.getByLabel('Size by').selectOption('Width');
  await page.getByLabel('Width', { exact: true }).fill('100');
  await page.getByLabel('Output size').filter({ hasText: 'a width from 640' }).waitFor();
  await expectAccessible(page, 'viewer');
  // The scale is the one that was last selected, not the 1 that this width would round up to.
  await page.getByLabel('Size by').selectOption('Scale');
  await page.getByLabel('Output size').filter({ hasText: '1920 × 1080' }).waitFor();
  await getButton('Crop').click();
  await expectAccessible(page, 'crop');
  await getButton('Cancel').click();

  await desktop.runXdotool('key', 'ctrl+p');
  const pin = await app.waitForPage('pin');
  await pin.locator('canvas[aria-busy=false]').waitFor();
  await expectAccessible(pin, 'pin');
  await waitUntil(async () => (await app.getActiveWindowTitle()).endsWith('Pin'));
  await desktop.runXdotool('key', 'Escape');
  await waitUntil(() => pin.isClosed());

  await writeFiles(join(temporaryDirectory, 'in'), {
    'a.png': readFile(SAMPLE_PATH),
    'b.png': 'junk',
  });
  await app.dropFiles(join(temporaryDirectory, 'in'));
  await app.waitForBatchProgress('to convert');
  await expectAccessible(page, 'batch');
  await getButton('Window').click();
  await page.getByRole('dialog', { name: 'Choose a window' }).waitFor();
  await expectAccessible(page, 'picker');
  await app.changeSettings({ afterCapture: ['open'] });
  await page.getByRole('dialog').getByRole('button').first().click();
  await app.waitForUpscaledView();
  await getButton('History').click();
  await getButton('Turn on the history').waitFor();
  await expectAccessible(page, 'history, off');
  await page.keyboard.press('Enter');
  await page.getByRole('list', { name: 'Captures' }).locator('img').waitFor();
  await page.keyboard.press('ArrowDown');
  await expectAccessible(page, 'history');
  await page.keyboard.press('Escape');

  // Esc closes the region overlay first, and then the frozen zoom beneath it.
  await desktop.runXdotool('key', 'alt+shift+x');
  const frozen = await app.waitForPage('freeze');
  await frozen.locator('canvas[aria-busy=false]').waitFor();
  await expectAccessible(frozen, 'frozen zoom');
  await desktop.runXdotool('key', 'alt+shift+s');
  const overlay = await app.waitForOverlay();
  await dragOverRegion(desktop, overlay, { x: 100, y: 100, width: 200, height: 100 });
  await desktop.runXdotool('mouseup', 1);
  await overlay.getByRole('button', { name: 'Capture' }).waitFor();
  await expectAccessible(overlay, 'region');
  await desktop.runXdotool('key', 'Escape');
  await waitUntil(async () => overlay.isClosed() && !(await app.getState()).isCapturing);
  expect([await app.listShownWindows('freeze'), await app.listShownWindows('main')]).toMatchObject([
    [{}],
    [],
  ]);
  await desktop.runXdotool('key', 'Escape');
  await waitUntil(() => frozen.isClosed());

  await desktop.runXdotool('key', 'alt+shift+v');
  const magnifier = await app.waitForPage('magnifier');
  await magnifier.getByRole('combobox').first().waitFor();
  await expectAccessible(magnifier, 'magnifier window');
});
