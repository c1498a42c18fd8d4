/** Measures the time from the region shortcut until the X server shows the dimmed, frozen screen. */
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { launchApp } from '../support/app.ts';
import { startDesktop, waitUntil } from '../support/desktop.ts';
import { createRaster } from '../support/images.ts';
import { computeMedian, measureSeconds } from './report.ts';

const LAUNCH_COUNT = 3;
/** Longer than the app's delay before it prepares the overlay, and than the overlay's loading. */
const IDLE_MS = 2000;
const POLL_INTERVAL_MS = 4;

/** Returns rows of a label and a time. */
export async function measureFrozenScreen(): Promise<string[][]> {
  const desktop = await startDesktop({ width: 1920, height: 1080 });
  await using directory = await mkdtempDisposable(join(tmpdir(), 'crispen-bench-'));
  const { x, y } = await desktop.showWindow(
    'White',
    createRaster(64, 64, () => [255, 255, 255]),
    20,
    900,
  );

  /** Neither the live screen, which is white there, nor an overlay that is still black. */
  async function isDimmed() {
    const [red] = (await desktop.takeScreenshot({ x, y, width: 1, height: 1 })).data;
    return red > 100 && red < 250;
  }

  async function measureShortcut(app) {
    await setTimeout(IDLE_MS);
    const seconds = await measureSeconds(async () => {
      await desktop.runXdotool('key', '--delay', 0, 'alt+shift+s');
      while (!(await isDimmed())) await setTimeout(POLL_INTERVAL_MS);
    });
    const overlay = await app.waitForOverlay();
    await desktop.runXdotool('key', 'Escape');
    await waitUntil(() => overlay.isClosed());
    return seconds;
  }

  const [first, later, fromWindow] = [[], [], []];
  for (let launchIndex = 0; launchIndex < LAUNCH_COUNT; launchIndex++) {
    const app = await launchApp(desktop, directory.path, ['--tray']);
    await waitUntil(async () => (await app.getState()).device);
    first.push(await measureShortcut(app));
    later.push(await measureShortcut(app));
    await app.electron.evaluate(({ app }) => app.emit('activate'));
    fromWindow.push(await measureShortcut(app));
    await app.electron.close();
  }
  await desktop.stopDesktop();
  return Object.entries({
    'Shortcut to frozen screen, from the tray, the first time': first,
    'Shortcut to frozen screen, from the tray': later,
    'Shortcut to frozen screen, with the window open': fromWindow,
  }).map(([label, seconds]) => [label, `${computeMedian(seconds).toFixed(2)} s`]);
}
