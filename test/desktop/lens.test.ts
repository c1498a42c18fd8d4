import { expect } from 'vitest';
import x11 from 'x11';
import { cropRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { renderTextPage } from '../benchmarks/inputs.ts';
import { getAppCommand } from '../support/app.ts';
import { CRISPEN_COMMAND, startCommand } from '../support/command.ts';
import { createCheckerboard, waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { createRaster, getMaxDifference, getPixel } from '../support/images.ts';
import {
  createViewComparison,
  findMagnifier,
  getMaxDifferenceAt,
  PLAIN_SETTINGS,
} from '../support/magnifier.ts';

const [WIDTH, HEIGHT] = [1600, 1000];
const tallImage = await renderTextPage(WIDTH, 2 * HEIGHT);
const [firstSlide, secondSlide] = [0, HEIGHT].map((y) => ({
  ...cropRaster(toRasterRegion(tallImage), { x: 0, y, width: WIDTH, height: HEIGHT }),
  y: 0,
}));
/** The width of the lens's border at the largest device scale in these tests. */
const BORDER_PX = 4;

test.override({ initialSettings: PLAIN_SETTINGS });

async function openLens(openApp, desktop, ...args) {
  await desktop.runXdotool('mousemove', 700, 300);
  const app = await openApp(args);
  if (args.length === 0) {
    await desktop.hideActiveWindow();
    await desktop.runXdotool('key', 'alt+shift+z');
  }
  const lens = await findMagnifier(app, desktop, 'lens');
  /** Waits until the X server shows the engine's output for image in the lens, centred on point. */
  async function expectView(engine, image, zoom, point, borderPx = BORDER_PX) {
    const measureDifference = await createViewComparison(
      lens,
      engine,
      image,
      zoom,
      point,
      borderPx,
    );
    await expect
      .poll(measureDifference, { message: `at ${point.x},${point.y}` })
      .toBeLessThanOrEqual(1);
  }
  return { app, ...lens, expectView };
}

test("the lens shows the engine's output, in every corner, and never itself", async ({
  desktop,
  openApp,
  fastEngine,
}) => {
  const { scrollTo } = await desktop.coverDesktop(tallImage);
  const lens = await openLens(openApp, desktop);
  await lens.expectView(fastEngine, firstSlide, 2, { x: 700, y: 300 });
  const firstScreenshot = await lens.takeScreenshot();
  expect(firstScreenshot).toMatchObject({ width: 640, height: 360 });

  // Each redraw makes the lens capture the screen again.
  for (let frame = 0; frame < 30; frame++) {
    scrollTo(0);
    await lens.page.evaluate(() => new Promise(requestAnimationFrame));
  }
  expect(getMaxDifference(await lens.takeScreenshot(), firstScreenshot)).toBe(0);

  for (const [x, y] of [
    [0, 0],
    [WIDTH - 1, 0],
    [WIDTH - 1, HEIGHT - 1],
    [0, HEIGHT - 1],
    [WIDTH / 2, HEIGHT / 2],
  ]) {
    await desktop.runXdotool('mousemove', x, y);
    await lens.expectView(fastEngine, firstSlide, 2, { x, y });
  }
  scrollTo(HEIGHT);
  await lens.expectView(fastEngine, secondSlide, 2, {
    x: WIDTH / 2,
    y: HEIGHT / 2,
  });
});

test(
  'no frame contains the lens itself, even if the pointer repeatedly jumps onto it',
  { tags: ['slow'] },
  async ({ desktop, openApp }) => {
    const data = new Uint8Array(WIDTH * HEIGHT * 3).map((_, i) =>
      ((((i / 3) % WIDTH) ^ (i / 3 / WIDTH)) >> 3) % 2 ? 30 : 250,
    );
    await desktop.coverDesktop({ width: WIDTH, height: HEIGHT, channels: 3, data });
    const lens = await openLens(openApp, desktop, '--magnify-lens');
    // The screen is grey, except for the lens's blue border.
    await lens.page.evaluate(() => {
      const canvas = document.querySelector('canvas');
      window.blueExcesses = [];
      new MutationObserver(() => {
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        let maxExcess = 0;
        for (let offset = 0; offset < data.length; offset += 4)
          maxExcess = Math.max(maxExcess, data[offset + 2] - data[offset]);
        window.blueExcesses.push(maxExcess);
      }).observe(canvas, { attributeFilter: ['data-frame'] });
    });
    // The interval between jumps is under test: it varies, to hit each phase of the lens's move.
    for (let jump = 0; jump < 40; jump++) {
      const { x, y, width, height } = await lens.getBounds();
      await desktop.runXdotool(
        'mousemove',
        x + (jump % 2) * (width - 1),
        y + ((jump >> 1) % 2) * (height - 1),
        'sleep',
        0.04 * (jump % 5),
      );
    }
    const blueExcesses = await lens.page.evaluate(() => window.blueExcesses);
    expect(blueExcesses.length).toBeGreaterThan(10);
    expect(Math.max(...blueExcesses)).toBeLessThan(60);
  },
);

test(
  'clicks and keys pass through the lens, and its shortcuts are registered only while it is open',
  { tags: ['slow'] },
  async ({ desktop, openApp }) => {
    const otherWindow = await desktop.showWindow('Slides', createCheckerboard(1400, 900), 20, 20);
    const { ButtonPress, KeyPress, Exposure } = x11.eventMask;
    await waitUntil(async () => {
      desktop.client.ChangeWindowAttributes(otherWindow.id, {
        eventMask: ButtonPress | KeyPress | Exposure,
      });
      return (
        (await desktop.sendRequest('GetWindowAttributes', otherWindow.id)).myEventMasks & KeyPress
      );
    }, 'the event mask to apply');
    const receivedEvents = [];
    desktop.client.on('event', ({ name, keycode }) => receivedEvents.push(`${name} ${keycode}`));
    const lens = await openLens(openApp, desktop);
    const { x, y } = await lens.getBounds();

    // While the app is stopped, the lens can't move away from the pointer.
    const { pid } = lens.app.electron.process();
    process.kill(pid, 'SIGSTOP');
    await desktop
      .runXdotool('mousemove', x + 100, y + 100, 'click', 1, 'key', 'a', 'Escape')
      .finally(() => process.kill(pid, 'SIGCONT'));
    const [A, ESCAPE, P] = [38, 9, 33].map((keycode) => `KeyPress ${keycode}`);
    await expect
      .poll(() => receivedEvents)
      .toEqual(expect.arrayContaining(['ButtonPress 1', A, ESCAPE]));
    expect(await desktop.runXdotool('getactivewindow', 'getwindowname')).toBe('Slides');

    await desktop.runXdotool('key', 'alt+shift+p', 'alt+shift+z');
    await waitUntil(() => lens.page.isClosed());
    expect(receivedEvents).not.toContain(P);
    await desktop.runXdotool('key', 'alt+shift+p');
    await expect.poll(() => receivedEvents).toContain(P);
  },
);

test(
  'keys and the wheel zoom, switch to raw pixels, and change the lens size and shape',
  { tags: ['slow'] },
  async ({ desktop, openApp, fastEngine }) => {
    await desktop.coverDesktop(firstSlide);
    const lens = await openLens(openApp, desktop, '--magnify-lens', '--zoom=4');
    const point = { x: 700, y: 300 };
    await lens.expectView(fastEngine, firstSlide, 4, point);
    await desktop.runXdotool('key', '--repeat', 3, 'alt+shift+o');
    await lens.expectView(fastEngine, firstSlide, 2.375, point);
    await desktop.runXdotool('keydown', 'alt+shift', 'click', 5, 'keyup', 'alt+shift');
    await desktop.runXdotool('key', 'alt+shift+p', 'alt+shift+j');
    await lens.page.getByText('560 × 315').waitFor();
    await expect.poll(lens.getBounds).toMatchObject({ width: 560, height: 315 });
    const nearestImage = createRaster(560, 315, (x, y) =>
      getPixel(firstSlide, (x + 1121) >> 1, (y + 444) >> 1),
    );
    await expect
      .poll(async () =>
        getMaxDifferenceAt(await lens.takeScreenshot(), nearestImage, { x: 0, y: 0 }, BORDER_PX),
      )
      .toBe(0);

    await desktop.runXdotool('key', 'alt+shift+b');
    await expect.poll(lens.getBounds).toMatchObject({ width: 448, height: 448 });
    const corner = { ...(await lens.getBounds()), width: 60, height: 60 };
    await expect
      .poll(async () =>
        getMaxDifferenceAt(await desktop.takeScreenshot(corner), firstSlide, corner),
      )
      .toBe(0);
    expect((await lens.app.getState()).settings).toMatchObject({
      lensWidth: 560,
      lensShape: 'round',
    });

    // This screen has room for a lens of only 640 px, whatever the setting is.
    await lens.app.changeSettings({ lensWidth: 1600, lensShape: 'rectangular' });
    await desktop.runXdotool('key', 'alt+shift+k');
    await lens.page.getByText(/^Largest size: 640 × /).waitFor();
    await desktop.runXdotool('key', 'alt+shift+j');
    await expect.poll(lens.getBounds).toMatchObject({ width: 560, height: 315 });
  },
);

test(
  'the lens closes with an error notice when its process is killed',
  { tags: ['slow'] },
  async ({ desktop, openApp }) => {
    const lens = await openLens(openApp, desktop);
    await lens.app.electron.evaluate(({ app }) =>
      process.kill(
        app.getAppMetrics().find(({ name }) => name === 'Crispen magnifier').pid,
        'SIGKILL',
      ),
    );
    await lens.app.waitForNotice('alert', 'the magnifier has closed');
    expect(lens.page.isClosed()).toBe(true);
    await lens.app.getButton('Lens').click();
    await findMagnifier(lens.app, desktop, 'lens');
  },
);

test(
  'crispen magnify opens a lens, and a second call closes it and exits',
  { tags: ['slow'] },
  async ({ desktop, temporaryDirectory }) => {
    await desktop.coverDesktop(firstSlide);
    await desktop.runXdotool('mousemove', 700, 300);
    const { env } = getAppCommand(desktop, temporaryDirectory);
    const firstCommand = startCommand(
      temporaryDirectory,
      [...CRISPEN_COMMAND, 'magnify', '--zoom', '4'],
      env,
    );
    const readBorderColour = async () =>
      getPixel(await desktop.takeScreenshot({ x: 700, y: 434, width: 1, height: 1 }), 0, 0);
    await expect.poll(readBorderColour).toEqual([0x35, 0x56, 0xe8]);
    expect(
      await startCommand(temporaryDirectory, [...CRISPEN_COMMAND, 'magnify'], env).finished,
    ).toMatchObject({
      status: 0,
    });
    expect(await firstCommand.finished).toMatchObject({ status: 0 });
    expect(getMaxDifference(await desktop.takeScreenshot(), firstSlide)).toBe(0);
  },
);

test.describe('at a device scale of 1.5', () => {
  test.override({ screen: { scale: 1.5 } });
  test(
    'the lens has the same physical pixels',
    { tags: ['slow'] },
    async ({ desktop, openApp, fastEngine }) => {
      await desktop.coverDesktop(firstSlide);
      const lens = await openLens(openApp, desktop, '--magnify-lens');
      await lens.expectView(fastEngine, firstSlide, 2, { x: 700, y: 300 }, BORDER_PX + 2);
    },
  );
});

test.describe('with two screens', () => {
  const right = { x: 800, y: 0, width: 800, height: 1000 };
  test.override({ screen: { monitors: [{ ...right, x: 0 }, right] } });
  test(
    'the lens follows the pointer to the second screen, and closes when that is disconnected',
    { tags: ['slow'] },
    async ({ desktop, openApp, fastEngine }) => {
      await desktop.coverDesktop(firstSlide);
      const lens = await openLens(openApp, desktop);
      await desktop.runXdotool('mousemove', 810, 300);
      await expect.poll(lens.getBounds).toMatchObject({ x: right.x });
      await lens.expectView(fastEngine, cropRaster(toRasterRegion(firstSlide), right), 2, {
        x: 10,
        y: 300,
      });
      await desktop.runProgram('xrandr', '--output', 'DUMMY1', '--off');
      await waitUntil(() => lens.page.isClosed());
      expect(await lens.app.getState()).not.toHaveProperty('magnifierMode', 'lens');
    },
  );
});
