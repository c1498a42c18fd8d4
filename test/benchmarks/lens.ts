/** Measures the lens and the dock: npm run bench:lens -- [--mode M] [--zoom Z] [--only SECTION] [--minutes N] */
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import { launchApp } from '../support/app.ts';
import { startDesktop, waitUntil } from '../support/desktop.ts';
import { findMagnifier } from '../support/magnifier.ts';
import { renderTextPage } from './inputs.ts';
import { printTable } from './report.ts';

const SCREEN = { width: 1920, height: 1080 };
const TEXT_HEIGHT = 9000;
const POINTER_PX_PER_SECOND = 300;
/** The interval between pointer events. Scrolling uses twice this interval. */
const POINTER_INTERVAL_MS = 8;
const REST_COUNT = 5;

const { values } = parseArgs({
  options: {
    minutes: { type: 'string', default: '0' },
    mode: { type: 'string', multiple: true, default: ['lens', 'dock'] },
    only: { type: 'string', multiple: true },
    slides: { type: 'string', default: '20' },
    compositor: { type: 'boolean' },
    verbose: { type: 'boolean' },
    zoom: { type: 'string', multiple: true, default: ['2', '4'] },
  },
});
const desktop = await startDesktop(SCREEN);
const xtest = await promisify(desktop.client.require.bind(desktop.client))('xtest');
const movePointer = (x, y) =>
  xtest.FakeInput(xtest.MotionNotify, 0, 0, desktop.root, Math.round(x), Math.round(y));
const { scrollTo } = await desktop.coverDesktop(await renderTextPage(SCREEN.width, TEXT_HEIGHT));
if (values.compositor) await desktop.startCompositor();
const computePercentile = (samples, fraction) =>
  samples.toSorted((a, b) => a - b)[Math.ceil(fraction * samples.length) - 1];

async function repeatForSeconds(seconds, intervalMs, callback) {
  const startTimeMs = performance.now();
  const timer = setInterval(() => callback((performance.now() - startTimeMs) / 1000), intervalMs);
  await setTimeout(seconds * 1000);
  clearInterval(timer);
}

/** Returns the frames that the renderer draws while callback runs. */
async function recordFrames({ page }, callback) {
  await page.evaluate(`{
    const canvas = document.querySelector('canvas');
    window.drawnFrames = [];
    window.observer = new MutationObserver(() =>
      drawnFrames.push({ isSharp: canvas.ariaBusy === 'false', frame: canvas.dataset.frame.split(','), refinement: canvas.dataset.refinement, timeMs: Date.now() }));
    observer.observe(canvas, { attributeFilter: ['data-frame'] });
  }`);
  await callback();
  return page.evaluate('observer.disconnect(), drawnFrames');
}

async function waitForRest({ page }) {
  await setTimeout(150);
  await page.locator('canvas[data-refinement=done]').waitFor();
  // The tiles around the view are then prefetched, which is not observable.
  await setTimeout(300);
}

async function measureFollowing(lens, seconds = 3) {
  movePointer(500, 400);
  await waitForRest(lens);
  const frames = await recordFrames(lens, () =>
    repeatForSeconds(seconds, POINTER_INTERVAL_MS, (elapsedSeconds) =>
      movePointer(500 + POINTER_PX_PER_SECOND * elapsedSeconds, 400 + 8 * elapsedSeconds),
    ),
  );
  const movedFrames = frames.filter(({ frame }, i) => frame[0] !== frames[i - 1]?.frame[0]);
  const upscaledFrames = movedFrames.filter(({ isSharp }) => isSharp);
  return [
    (movedFrames.length / seconds).toFixed(1),
    `${((100 * upscaledFrames.length) / movedFrames.length).toFixed(1)}%`,
  ];
}

/** Measures the time from a slide change until the renderer has drawn it sharp. */
async function measureSlideChanges(magnifier) {
  const delaysMs = [];
  for (let slide = 1; slide <= Number(values.slides); slide++) {
    await waitForRest(magnifier);
    let startTimeMs;
    const frames = await recordFrames(magnifier, async () => {
      startTimeMs = Date.now();
      scrollTo(slide * 331);
      await setTimeout(250);
      await magnifier.page.waitForFunction(() => drawnFrames.some(({ isSharp }) => isSharp));
    });
    delaysMs.push(frames.find(({ isSharp }) => isSharp).timeMs - startTimeMs);
  }
  if (values.verbose) console.log(`sharp after ${delaysMs.join(' ')} ms`);
  return [`${computePercentile(delaysMs, 0.95)} ms`];
}

/** Measures the median time from the pointer's stop on new text until the view has only refined tiles. */
async function measureRefinement(magnifier) {
  const delaysMs = [];
  for (let index = 0; index < REST_COUNT; index++) {
    let stopTimeMs;
    movePointer(960, 380);
    scrollTo(173 + index * 997);
    const frames = await recordFrames(magnifier, async () => {
      await repeatForSeconds(0.7, POINTER_INTERVAL_MS, (elapsedSeconds) => {
        movePointer(960, 380 + POINTER_PX_PER_SECOND * elapsedSeconds);
        stopTimeMs = Date.now();
      });
      await setTimeout(150);
      await magnifier.page.locator('canvas[data-refinement=done]').waitFor();
    });
    const lastIndex = frames.findLastIndex(({ refinement }) => refinement === 'none');
    delaysMs.push(frames[lastIndex + 1].timeMs - stopTimeMs);
  }
  return [`${computePercentile(delaysMs, 0.5)} ms`];
}

/** Returns the frames a second, and those that are sharp. stepPx is odd, so that no cell repeats by chance. */
async function measureScrolling(magnifier, stepPx, seconds = 3) {
  let topRow = 200 * stepPx;
  scrollTo(topRow);
  await waitForRest(magnifier);
  const frames = await recordFrames(magnifier, () =>
    repeatForSeconds(seconds, 2 * POINTER_INTERVAL_MS, () => scrollTo((topRow += stepPx))),
  );
  const countPerSecond = (counted) =>
    (new Set(counted.map(({ frame }) => frame[3])).size / seconds).toFixed(1);
  return [
    `${countPerSecond(frames.filter(({ isSharp }) => isSharp))} of ${countPerSecond(frames)}`,
  ];
}

/** Sums the CPU time and the anonymous PSS of the app's processes, which other programs don't affect. */
async function readResourceUsage({ processes }) {
  const total = { seconds: 0, megabytes: 0, processes: new Map() };
  for (const { pid, name, type } of processes) {
    const fields = (await readFile(`/proc/${pid}/stat`, 'utf8')).split(') ')[1].split(' ');
    const seconds = (Number(fields[11]) + Number(fields[12])) / 100;
    total.seconds += seconds;
    total.processes.set(`${name ?? type} ${pid}`, seconds);
    total.megabytes +=
      /^Pss_Anon:\s*(\d+)/m.exec(await readFile(`/proc/${pid}/smaps_rollup`, 'utf8'))[1] / 1024;
  }
  return total;
}

function printCpuTimes(label, before, after) {
  const times = [...after.processes].map(
    ([name, seconds]) => `${name}: ${(seconds - before.processes.get(name)).toFixed(2)} s`,
  );
  if (values.verbose) console.log(`${label}: ${times.join(', ')}`);
}

async function measureIdleCpu(app, seconds = 5) {
  await waitForRest(app);
  // Excludes the garbage collection that V8 runs some seconds after the last activity.
  await setTimeout(10_000);
  const before = await readResourceUsage(app);
  await setTimeout(seconds * 1000);
  const after = await readResourceUsage(app);
  printCpuTimes('rest', before, after);
  return [`${((100 * (after.seconds - before.seconds)) / seconds).toFixed(1)}%`];
}

/** Alternates pointer motion, scrolling and idling, and prints the memory after each minute. */
async function measureEndurance(app, minutes) {
  const megabyteSamples = [];
  for (let minute = 0; minute < minutes; minute++) {
    await repeatForSeconds(12, POINTER_INTERVAL_MS, (elapsedSeconds) =>
      movePointer(
        960 + 800 * Math.sin(elapsedSeconds / 2),
        540 + 400 * Math.sin(elapsedSeconds / 7 + minute),
      ),
    );
    await repeatForSeconds(4, 2 * POINTER_INTERVAL_MS, (elapsedSeconds) =>
      scrollTo(Math.round(minute * 37 + elapsedSeconds * 400)),
    );
    await setTimeout(44_000);
    megabyteSamples.push((await readResourceUsage(app)).megabytes.toFixed(0));
  }
  console.log(`\nMB after each minute: ${megabyteSamples.join(', ')}`);
}

const SECTIONS = {
  following: { headers: ['Following, frames/s', 'Of them sharp'], measure: measureFollowing },
  slides: { headers: ['Slide change, p95'], measure: measureSlideChanges },
  refinement: { headers: ['Rest to refined'], measure: measureRefinement },
  scrolling: {
    headers: ['Fast scrolling, sharp frames/s'],
    measure: (magnifier) => measureScrolling(magnifier, 19),
  },
  reading: {
    headers: ['Slow scrolling, sharp frames/s'],
    measure: (magnifier) => measureScrolling(magnifier, 5),
  },
  rest: { headers: ['At rest, of a core'], measure: measureIdleCpu },
};
const sections = Object.entries(SECTIONS).filter(([name]) => values.only?.includes(name) ?? true);
const printRow = printTable(['Mode', 'Zoom', ...sections.flatMap(([, { headers }]) => headers)]);
for (const mode of values.mode) {
  for (const zoom of values.zoom) {
    const directory = await mkdtemp(join(tmpdir(), 'crispen-bench-'));
    scrollTo(0);
    movePointer(900, 400);
    const app = await launchApp(desktop, directory, [`--magnify-${mode}`, `--zoom=${zoom}`]);
    const magnifier = await findMagnifier(app, desktop, mode);
    // Model loading would compete for the cores.
    await waitUntil(async () => (await app.getState()).device);
    await magnifier.page.locator('canvas[data-refinement=done]').waitFor();
    magnifier.processes = await app.electron.evaluate((electron) => electron.app.getAppMetrics());
    const cells = [];
    for (const [name, { measure }] of sections) {
      const before = await readResourceUsage(magnifier);
      cells.push(...(await measure(magnifier)));
      if (name !== 'rest') printCpuTimes(name, before, await readResourceUsage(magnifier));
    }
    printRow([mode, `×${zoom}`, ...cells]);
    const isLast = mode === values.mode.at(-1) && zoom === values.zoom.at(-1);
    if (isLast && Number(values.minutes)) await measureEndurance(magnifier, Number(values.minutes));
    await app.electron.close();
    await rm(directory, { recursive: true });
  }
}
await desktop.stopDesktop();
