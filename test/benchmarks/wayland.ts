/** Measures how often the magnifier window shows new content under a headless sway, by both routes. */
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { copyRect, createBlankRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { launchApp } from '../support/app.ts';
import { readRaster, SAMPLE_PATH } from '../support/images.ts';
import { startWaylandDesktop } from '../support/wayland.ts';
import { magnifyRegion, PORTALS_ONLY } from '../support/wayland-steps.ts';

const SCREEN = { width: 1920, height: 1080 };
const REGION = { x: 30, y: 30, width: 264, height: 150 };
const [DURATION_MS, FRAME_INTERVAL_MS] = [5000, 1000 / 30];
const [FRAME_COUNT, SCROLL_STEP_PX] = [40, 4];

const sample = toRasterRegion(await readRaster(SAMPLE_PATH));
const frames = Array.from({ length: FRAME_COUNT }, (_, index) => {
  const frame = toRasterRegion(createBlankRaster(SCREEN, 3, sample.data));
  const y = -index * SCROLL_STEP_PX;
  copyRect({ ...sample, y }, frame, { ...sample, height: sample.height + y });
  return frame;
});

/** Runs in the renderer. Counts the drawn frames whose source pixels are new. */
async function countUpdates(durationMs) {
  const canvas = document.querySelector('canvas');
  const sourceIndices = new Set();
  new MutationObserver(() => sourceIndices.add(canvas.dataset.frame.split(',')[3])).observe(
    canvas,
    { attributeFilter: ['data-frame'] },
  );
  await new Promise((resolve) => window.setTimeout(resolve, durationMs));
  return sourceIndices.size;
}

async function measureRoute(scale, env) {
  await using resources = new AsyncDisposableStack();
  const directory = resources.use(await mkdtempDisposable(join(tmpdir(), 'crispen-bench-')));
  const desktop = await startWaylandDesktop({ outputs: [{ ...SCREEN, scale }] });
  resources.defer(() => desktop.stopDesktop());
  if (env) await desktop.startPortal();
  const showImage = await desktop.coverOutput(frames[0]);
  for (const frame of frames) await showImage(frame);
  const app = await launchApp(desktop, directory.path, ['--magnify-window'], env);
  resources.defer(() => app.electron.close());
  const page = await magnifyRegion(app, desktop, REGION);
  await page.locator('canvas[aria-busy=false]').waitFor();
  let updateCount;
  const counting = page.evaluate(countUpdates, DURATION_MS).then((count) => (updateCount = count));
  const startTimeMs = performance.now();
  for (let index = 0; updateCount === undefined; index++) {
    // Scrolls down and back up.
    await showImage(frames[Math.abs((index % (2 * FRAME_COUNT - 2)) - FRAME_COUNT + 1)]);
    await setTimeout(
      Math.max(0, startTimeMs + (index + 1) * FRAME_INTERVAL_MS - performance.now()),
    );
  }
  return ((await counting) * 1000) / DURATION_MS;
}

for (const scale of [1, 2]) {
  for (const [route, env] of Object.entries({
    screencopy: undefined,
    'ScreenCast portal': PORTALS_ONLY,
  }))
    console.log(
      `${route} at ${100 * scale}%: ${(await measureRoute(scale, env)).toFixed(1)} updates a second, of 30`,
    );
}
