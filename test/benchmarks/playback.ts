/** Measures the viewer on a 1280×720 recording: node test/benchmarks/playback.ts [MODEL] [VIDEO] */
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { launchApp, writeSettingsFile } from '../support/app.ts';
import { startDesktop } from '../support/desktop.ts';
import {
  createRecording,
  encodeRecording,
  FRAME_COUNT,
  RECORDER_ARGUMENTS,
} from '../video/recording.ts';
import { computeMedian, printTable } from './report.ts';

/** Each shows other text than the one before it. */
const SCRUB_TIMES_MS = [8500, 4200, 6500];

/** Runs in the renderer. Counts the frames that were drawn, and not those that only arrived. */
async function measurePlayback() {
  const [canvas, scrubber] = ['canvas', '[type=range]'].map((name) => document.querySelector(name));
  const context = canvas.getContext('2d');
  const timesMs = new Set();
  context.clearRect = (...rect) => {
    timesMs.add(scrubber.valueAsNumber);
    CanvasRenderingContext2D.prototype.clearRect.apply(context, rect);
  };
  const startMs = performance.now();
  document.querySelector('[aria-label=Play]').click();
  const findPauseButton = () => document.querySelector('[aria-label=Pause]');
  do await new Promise((resolve) => setTimeout(resolve, 20));
  while (findPauseButton() && performance.now() - startMs < 12_000);
  // An animation loops.
  findPauseButton()?.click();
  const getRate = (fromMs, toMs) =>
    (1000 * [...timesMs].filter((ms) => ms >= fromMs && ms < toMs).length) / (toMs - fromMs);
  return [
    getRate(0, 10_000),
    getRate(0, 3500),
    getRate(3500, 5000),
    (performance.now() - startMs) / 1000,
  ];
}

/** Runs in the renderer. */
async function measureScrub(timeMs) {
  const [canvas, scrubber] = ['canvas', '[type=range]'].map((name) => document.querySelector(name));
  const startMs = performance.now();
  scrubber.valueAsNumber = timeMs;
  scrubber.dispatchEvent(new Event('input', { bubbles: true }));
  do await new Promise((resolve) => setTimeout(resolve, 5));
  while (canvas.ariaBusy === 'true');
  return (performance.now() - startMs) / 1000;
}

const [model = 'quality', videoPath] = process.argv.slice(2);
await using directory = await mkdtempDisposable(join(tmpdir(), 'crispen-bench-'));
const path = resolve(videoPath ?? join(directory.path, 'in.mp4'));
if (!videoPath) {
  const drawFrame = await createRecording({ width: 1280, height: 720 }, 1);
  await encodeRecording(drawFrame, FRAME_COUNT, [...RECORDER_ARGUMENTS, path]);
}
await writeSettingsFile(directory.path, JSON.stringify({ model }));
const desktop = await startDesktop({ width: 1920, height: 1080 });
const app = await launchApp(desktop, directory.path, [path]);
try {
  const printRow = printTable([
    'Zoom',
    'Overall',
    'Typing',
    'Scrolling',
    '10 s play in',
    'Scrub to a sharp frame',
  ]);
  await app.waitForUpscaledView();
  for (const keys of [['0'], ['1', '+', '+']]) {
    for (const key of [...keys, 'Home']) await app.page.keyboard.press(key);
    await app.waitForUpscaledView();
    const scrubSeconds = [];
    for (const timeMs of SCRUB_TIMES_MS)
      scrubSeconds.push(await app.page.evaluate(measureScrub, timeMs));
    await app.page.evaluate(measureScrub, 0);
    const [overall, typing, scrolling, seconds] = await app.page.evaluate(measurePlayback);
    printRow([
      await app.page.getByLabel('Zoom', { exact: true }).textContent(),
      ...[overall, typing, scrolling].map((rate) => `${rate.toFixed(0)} fps`),
      `${seconds.toFixed(1)} s`,
      `${computeMedian(scrubSeconds).toFixed(2)} s (${scrubSeconds.map((value) => value.toFixed(2)).join(', ')})`,
    ]);
  }
} finally {
  await app.electron.close();
  await desktop.stopDesktop();
}
