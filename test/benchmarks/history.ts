/** Measures a history of 500 entries: opening it, searching it, and what its text recognition costs a copy. */
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  getEntryPath,
  readEntryFile,
  serializeEntry,
  writeEntryFile,
} from '../../electron/history/entry-file.ts';
import { launchApp, writeSettingsFile } from '../support/app.ts';
import { startDesktop, waitUntil } from '../support/desktop.ts';
import { getHistoryPath, openStore, saveCapture } from '../support/history.ts';
import { readRaster } from '../support/images.ts';
import { computeMedian, measureSeconds } from './report.ts';

const ENTRY_COUNT = 500;
const RUN_COUNT = 3;
/** About 3 kB, as a screen that is full of text has. */
const FILLER_TEXT = 'Quarterly revenue by region and product, in thousands of euros\n'.repeat(50);

/** Every entry has the pixels of imagePath, and a text of its own. */
async function fillHistory(path, imagePath) {
  await saveCapture(await openStore(path), '0', await readRaster(imagePath));
  const content = await readEntryFile(getEntryPath(path, '0'));
  for (let index = 0; index < ENTRY_COUNT; index++) {
    const recognised = { language: 'eng', text: `${FILLER_TEXT}Invoice A${index}Z` };
    const metadata = { ...content.metadata, createdAtMs: index, recognised };
    await writeEntryFile(getEntryPath(path, `${index}`), serializeEntry({ ...content, metadata }));
  }
}

/** Runs in the renderer. Resolves with the seconds from a click or a query until its result is painted. */
async function measureInPage({ query, isOpening }) {
  const startTimeMs = performance.now();
  if (isOpening) document.querySelector('[aria-label=History]').click();
  else {
    const field = document.querySelector('[aria-label=Search]');
    field.value = query;
    field.dispatchEvent(new Event('input', { bubbles: true }));
  }
  const isComplete = (item) =>
    item.querySelector('img')?.complete && item.textContent.includes(query);
  const listItems = () => [...document.querySelectorAll('[aria-label=Captures] li')];
  while (listItems().length === 0 || !listItems().every(isComplete))
    await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return (performance.now() - startTimeMs) / 1000;
}

/** Returns rows of a label and a time. */
export async function measureHistory(imagePath): Promise<string[][]> {
  await using directory = await mkdtempDisposable(join(tmpdir(), 'crispen-bench-'));
  const path = getHistoryPath(directory.path);
  await fillHistory(path, imagePath);
  await writeSettingsFile(directory.path, JSON.stringify({ keepHistory: true }));
  const desktop = await startDesktop({ width: 1920, height: 1080 });
  const [indexing, opening, searching, copying, copyingWhileBusy] = [[], [], [], [], []];
  for (let runIndex = 0; runIndex < RUN_COUNT; runIndex++) {
    indexing.push(await measureSeconds(() => openStore(path)));
    const app = await launchApp(desktop, directory.path);
    const { page } = app;
    await waitUntil(async () => (await app.getState()).device);
    opening.push(await page.evaluate(measureInPage, { query: '', isOpening: true }));
    searching.push(await page.evaluate(measureInPage, { query: 'Invoice A1' }));
    if (runIndex === RUN_COUNT - 1) {
      await page.getByRole('listitem').first().click();
      await app.waitForUpscaledView();
      const measureCopy = () =>
        measureSeconds(() => page.evaluate(() => window.crispen.callMain('copyDocument')));
      await measureCopy();
      while (copying.length < RUN_COUNT) copying.push(await measureCopy());
      // Another language makes the text of every entry out of date.
      await app.changeSettings({ ocrLanguage: 'eng+eng' });
      const getPendingCount = async () => (await app.getState()).history.unrecognisedCount;
      while (copyingWhileBusy.length < RUN_COUNT) {
        // Once an entry has been recognised, the next one is in progress.
        const pendingCount = await waitUntil(getPendingCount);
        await waitUntil(async () => (await getPendingCount()) < pendingCount);
        copyingWhileBusy.push(await measureCopy());
      }
    }
    await app.electron.close();
  }
  await desktop.stopDesktop();
  return Object.entries({
    [`Index ${ENTRY_COUNT} history entries, in the background at launch`]: indexing,
    'Open the history, until its thumbnails are shown': opening,
    'The first search, with 111 results, until its thumbnails are shown': searching,
    'Copy a reopened capture': copying,
    'Copy it while the history recognises text': copyingWhileBusy,
  }).map(([label, seconds]) => [label, `${computeMedian(seconds).toFixed(2)} s`]);
}
