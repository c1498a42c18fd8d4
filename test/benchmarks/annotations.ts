/** Measures dragging an annotation on a 4K image, with a real pointer: node test/benchmarks/annotations.ts */
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { SHAPE_KINDS } from '../../electron/shared/annotations.ts';
import { createAnnotator } from '../support/annotating.ts';
import { launchApp } from '../support/app.ts';
import { startDesktop, waitUntil } from '../support/desktop.ts';
import { SAMPLE_PATH } from '../support/images.ts';
import { printTable } from './report.ts';

/** The pointer moves more often than the screen refreshes, for about three seconds. */
const [MOVE_COUNT, MOVE_INTERVAL_SECONDS] = [600, 0.004];
const PADDING = { width: 48, background: '#dbe4f5', hasShadow: true };

/** Two shapes of each kind, and last the arrow that is dragged. */
function createShapes() {
  const createShape = (kind, x, y) => ({
    ...{ kind, colour: '#e5202e', thickness: 12, text: 'An annotation' },
    points: [
      { x, y },
      { x: x + 300, y: y + 200 },
    ].slice(0, kind === 'text' || kind === 'step' ? 1 : 2),
  });
  const shapes = [200, 1700].flatMap((y) =>
    SHAPE_KINDS.map((kind, index) => createShape(kind, 100 + 400 * index, y)),
  );
  return [...shapes, createShape('arrow', 500, 900)];
}

/** Counts the frames in which the overlay was drawn, and not those in which the renderer was only ready to. */
async function measureDrag(app, desktop, edits) {
  const { readMapping, waitForEdit } = createAnnotator(app, desktop);
  await app.page.evaluate(async (edits) => {
    const { callMain } = window.crispen;
    await callMain('editDocument', (await callMain('getState')).selectedId, edits);
  }, edits);
  // The view's animation and the thumbnail must have finished. Their ends are not observable.
  await desktop.runXdotool('sleep', 1);
  const [x, y] = (await readMapping())([650, 1000]);
  await app.page.evaluate(() => {
    const context = document.querySelector('canvas[aria-hidden]').getContext('2d');
    window.drawTimesMs = [];
    context.reset = () => {
      window.drawTimesMs.push(performance.now());
      CanvasRenderingContext2D.prototype.reset.call(context);
    };
  });
  const moves = Array.from({ length: MOVE_COUNT }, (_, index) => [
    'mousemove',
    x + index,
    y + (index >> 3),
    'sleep',
    MOVE_INTERVAL_SECONDS,
  ]);
  await waitForEdit(() =>
    desktop.runXdotool('mousemove', x, y, 'mousedown', 1, ...moves.flat(), 'mouseup', 1),
  );
  // The first and last draws are those of the press and the release.
  const timesMs = (await app.page.evaluate(() => window.drawTimesMs)).slice(3, -3);
  const intervalsMs = timesMs.slice(1).map((timeMs, index) => timeMs - timesMs[index]);
  const slowMs = intervalsMs.toSorted((a, b) => a - b)[Math.floor(0.95 * intervalsMs.length)];
  const framesPerSecond = (1000 * intervalsMs.length) / (timesMs.at(-1) - timesMs[0]);
  return `${framesPerSecond.toFixed(0)} fps; 95% of frames within ${slowMs.toFixed(0)} ms`;
}

/** Resolves with the rows of a table. */
export async function measureAnnotationDrag(): Promise<string[][]> {
  await using directory = await mkdtempDisposable(join(tmpdir(), 'crispen-bench-'));
  await sharp(SAMPLE_PATH)
    .extend({ right: 3840 - 640, bottom: 2160 - 360, extendWith: 'repeat' })
    .toFile(join(directory.path, 'in.png'));
  const desktop = await startDesktop({ width: 1920, height: 1080 });
  const app = await launchApp(desktop, directory.path, ['in.png']);
  try {
    await app.waitForUpscaledView();
    await waitUntil(async () => (await app.getState()).device);
    const shapes = createShapes();
    return [
      ['Dragging one of 19 annotations on a 4K image', await measureDrag(app, desktop, { shapes })],
      [
        'The same, with padding and a shadow',
        await measureDrag(app, desktop, { shapes, padding: PADDING }),
      ],
    ];
  } finally {
    await app.electron.close();
    await desktop.stopDesktop();
  }
}

if (import.meta.main) {
  const rows = await measureAnnotationDrag();
  rows.forEach(printTable(['In the app', 'Rate']));
}
