import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import { decompressPixels, readEntryFile } from '../../electron/history/entry-file.ts';
import { redactRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { createAnnotator } from '../support/annotating.ts';
import { waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { createRedaction, getHistoryPath } from '../support/history.ts';
import { getMaxDifference, readRaster } from '../support/images.ts';

const TEXT_SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="240" height="100" font-size="20" font-family="sans-serif">
  <rect width="240" height="100" fill="white"/><text x="20" y="35">Monthly report</text><text x="20" y="80">Secret password</text></svg>`;
const SECRET_RECT = { x: 10, y: 55, width: 220, height: 40 };
/** Recognition has the lowest priority, so other tests can keep it waiting. */
const RECOGNITION_WAIT = { timeout: 90_000 };
const MARKUP = '<b>bold</b>';

const callMain = (app, ...args) =>
  app.page.evaluate((args) => window.crispen.callMain(...args), args);
const getHistory = async (app) => (await app.getState()).history;
const waitForEntries = (app, count) =>
  waitUntil(async () => (await getHistory(app))?.entryCount === count, `${count} entries`);

test.override({ initialSettings: { model: 'fast' } });

test('the history is offered at quitting, restores edits, forgets what is redacted, and can be deleted', async ({
  desktop,
  temporaryDirectory,
  openApp,
}) => {
  const path = getHistoryPath(temporaryDirectory);
  const source = await readRaster(await sharp(Buffer.from(TEXT_SVG)).removeAlpha().toBuffer());
  await desktop.showWindow('Report', source, 20, 20);
  const readFiles = async () =>
    (
      await Array.fromAsync(await readdir(path), (name) => readFile(join(path, name), 'latin1'))
    ).join();

  const firstApp = await openApp();
  await firstApp.getButton('Window').click();
  await firstApp.getButton('Report').click();
  await firstApp.waitForUpscaledView();
  const note = { kind: 'text', points: [{ x: 170, y: 12 }], colour: '#e5202e', thickness: 2 };
  const edits = {
    shapes: [{ ...note, text: MARKUP }],
    padding: { width: 20, background: '#dbe4f5', hasShadow: true },
  };
  const crop = { x: 0, y: 0, width: 230, height: 96 };
  await callMain(firstApp, 'editDocument', 1, edits);
  await callMain(firstApp, 'cropDocument', 1, crop);
  const exiting = once(firstApp.electron.process(), 'exit');
  await desktop.runXdotool('key', 'ctrl+q');
  await firstApp.waitForDialog('Quit Crispen?');
  expect(existsSync(path)).toBe(false);
  await desktop.runXdotool('key', 'Right', 'Return');
  expect(await exiting).toEqual([0, null]);

  // The first run had no time to recognise the text.
  const app = await openApp();
  const { page } = app;
  const entries = page.getByRole('list', { name: 'Captures' }).getByRole('listitem');
  await desktop.runXdotool('key', 'ctrl+h');
  await entries.locator('img').waitFor();
  await desktop.runXdotool('type', '<b>');
  await entries.getByText(MARKUP).waitFor();
  await page.getByLabel('Search').fill('password');
  await entries.getByText('Secret password').waitFor(RECOGNITION_WAIT);
  await desktop.runXdotool('key', 'Down', 'Return');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  const annotator = createAnnotator(app, desktop);
  expect(await annotator.getEdits()).toEqual({ ...edits, crop });
  expect((await app.getState()).documents).toMatchObject([{ width: 230 }, { width: 240 }]);

  // The crop's redaction also applies to the whole capture that is stored.
  expect(await readFiles()).toContain('password');
  const redactedEdits = { ...edits, shapes: [...edits.shapes, createRedaction(SECRET_RECT)] };
  await callMain(app, 'editDocument', 2, redactedEdits);
  // This call waits for the writes before it.
  await callMain(app, 'loadHistory');
  expect(await callMain(app, 'searchHistory', 'password')).toEqual([]);
  await expect
    .poll(() => callMain(app, 'searchHistory', 'monthly'), RECOGNITION_WAIT)
    .toHaveLength(1);
  expect((await readFiles()).match(/secret|password/gi)).toBeNull();
  async function expectStoredPixels(expected) {
    if (!page.isClosed()) await callMain(app, 'loadHistory');
    const [name] = await readdir(path);
    const content = await readEntryFile(join(path, name));
    expect(getMaxDifference(await decompressPixels(content), expected)).toBe(0);
  }
  const redacted = redactRaster(toRasterRegion(source), [SECRET_RECT]);
  await expectStoredPixels(redacted);
  await annotator.pressForEdit('ctrl+z');
  await expectStoredPixels(source);

  // An entry whose images were removed from the list opens again, and only once.
  const [{ id }] = await callMain(app, 'searchHistory', '');
  await callMain(app, 'removeDocument', 2);
  await callMain(app, 'openHistoryEntry', id);
  await callMain(app, 'openHistoryEntry', id);
  expect((await app.getState()).documents).toMatchObject([{ id: 3, width: 230 }, { id: 1 }]);

  // An edit doesn't bring back a deleted entry.
  await desktop.runXdotool('key', 'ctrl+h');
  await entries.waitFor();
  await desktop.runXdotool('key', 'Down', 'Delete');
  await waitForEntries(app, 0);
  await callMain(app, 'editDocument', 1, { shapes: [] });
  await callMain(app, 'loadHistory');
  expect(await readdir(path)).toEqual([]);
  await desktop.runXdotool('key', 'Escape');

  await app.openSettings('History');
  await page.getByLabel('Size limit in MB').fill('50');
  await page.keyboard.press('Enter');
  await page.getByText('0 captures, 0 B of 50 MB').waitFor();
  const historySwitch = page.getByLabel('Keep a history of captures');
  async function setEnabled(isOn) {
    await historySwitch.click();
    await waitUntil(async () => (await app.getState()).settings.keepHistory === isOn);
  }
  await setEnabled(false);
  await setEnabled(true);
  await waitForEntries(app, 1);
  await historySwitch.click();
  await app.waitForDialog('Turn off the history?');
  await desktop.runXdotool('key', 'Escape');
  await waitUntil(() => historySwitch.isChecked());
  expect(await readdir(path)).toHaveLength(1);
  await app.getButton('Clear…').click();
  await app.confirmMessageBox('Clear the history?');
  await waitForEntries(app, 0);
  expect(existsSync(path)).toBe(false);

  // After a failed write, the next change is stored, even if the app quits at once.
  await setEnabled(false);
  await writeFile(path, 'not a directory');
  await setEnabled(true);
  await waitUntil(async () =>
    /can't write to the history/.test((await app.getState()).notice?.text),
  );
  await rm(path);
  await callMain(app, 'editDocument', 1, redactedEdits);
  await app.electron.close();
  await expectStoredPixels(redacted);
});
