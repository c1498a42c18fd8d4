/** Records the X display with ffmpeg, as a call does, and checks every frame of a live magnifier. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { expect } from 'vitest';
import { padRect } from '../../electron/shared/geometry.ts';
import { toRasterRegion } from '../../electron/shared/raster.ts';
import { renderTextPage } from '../benchmarks/inputs.ts';
import { waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { findMagnifier } from '../support/magnifier.ts';

const [WIDTH, HEIGHT] = [1280, 800];
const SLIDE_COUNT = 5;
/** The slides are grey. Each has its own background, so that a recorded frame identifies its slide. */
const getBackground = (slideIndex) => 255 - 10 * slideIndex;

async function renderSlides() {
  const slides = toRasterRegion(await renderTextPage(WIDTH, SLIDE_COUNT * HEIGHT));
  const { data } = slides;
  for (let offset = 0; offset < data.length; offset += 3)
    data.fill(
      Math.min(data[offset + 1], getBackground(Math.floor(offset / (3 * WIDTH * HEIGHT)))),
      offset,
      offset + 3,
    );
  return slides;
}

/** The magnifier's border and its outline are the only colours, so any colour in its view is feedback. */
function analyseFrame(pixels, previous) {
  const histogram = new Uint32Array(256);
  let maxChroma = 0;
  for (let offset = 0; offset < pixels.length; offset += 3) {
    histogram[pixels[offset + 1]]++;
    maxChroma = Math.max(maxChroma, Math.abs(pixels[offset] - pixels[offset + 2]));
  }
  const background = histogram.indexOf(Math.max(...histogram));
  return { background, maxChroma, isStill: Boolean(previous?.equals(pixels)) };
}

function startRecording(desktop, { x, y, width, height }) {
  const input = [
    '-f',
    'x11grab',
    '-draw_mouse',
    '0',
    '-framerate',
    '30',
    '-video_size',
    `${width}x${height}`,
    '-i',
    `${desktop.env.DISPLAY}+${x},${y}`,
  ];
  const output = ['-vsync', 'passthrough', '-pix_fmt', 'rgb24', '-f', 'rawvideo', '-'];
  const ffmpeg = spawn('ffmpeg', ['-v', 'fatal', '-probesize', '32', ...input, ...output], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [frames, frameByteCount] = [[], 3 * width * height];
  let previous;
  ffmpeg.stdout.on('readable', () => {
    for (
      let pixels;
      (pixels = ffmpeg.stdout.read(frameByteCount))?.length === frameByteCount;
      previous = pixels
    )
      frames.push(analyseFrame(pixels, previous));
  });
  return { frames, [Symbol.asyncDispose]: () => (ffmpeg.kill('SIGKILL'), once(ffmpeg, 'exit')) };
}

const slides = await renderSlides();

test.override({
  screen: { width: WIDTH, height: HEIGHT },
  initialSettings: { model: 'fast', outlineSource: true, dockSize: 180 },
});

test.for([
  ['lens', false],
  ['lens', true],
  ['dock', false],
  ['dock', true],
])(
  'a recording of the %s has no flicker, feedback or stale frame (compositor: %s)',
  async ([mode, hasCompositor], { desktop, openApp }) => {
    const { scrollTo } = await desktop.coverDesktop(slides);
    if (hasCompositor) await desktop.startCompositor();
    await desktop.runXdotool('mousemove', 640, 260);
    const magnifier = await findMagnifier(await openApp([`--magnify-${mode}`]), desktop, mode);
    await magnifier.page.locator('canvas[data-refinement=done]').waitFor();
    await using recording = startRecording(desktop, padRect(await magnifier.getBounds(), -6));
    const { frames } = recording;
    await waitUntil(() => frames.length > 0);

    for (let slideIndex = 1; slideIndex < SLIDE_COUNT; slideIndex++) {
      scrollTo(slideIndex * HEIGHT);
      await waitUntil(
        () => frames.at(-1).background === getBackground(slideIndex),
        `slide ${slideIndex}`,
      );
      // The lens would leave the recorded rectangle. These moves cross the outline and the dock.
      for (const y of mode === 'dock' ? [300, 340, 100, 500, 260] : []) {
        await desktop.runXdotool('mousemove', 640, y);
        await setTimeout(80 * slideIndex);
      }
    }
    await magnifier.page.locator('canvas[data-refinement=done]').waitFor();
    // The outline appears, and the cells that it cuts are refined again. Neither is observable.
    await setTimeout(1500);
    const restIndex = frames.length;
    await waitUntil(() => frames.length > restIndex + 45);

    const backgrounds = frames
      .map(({ background }) => background)
      .filter((value, i, values) => value !== values[i - 1]);
    expect(backgrounds).toEqual([...Array(SLIDE_COUNT).keys()].map(getBackground));
    expect(Math.max(...frames.map(({ maxChroma }) => maxChroma))).toBeLessThan(60);
    expect(frames.slice(restIndex).filter(({ isStill }) => !isStill)).toEqual([]);
  },
);
