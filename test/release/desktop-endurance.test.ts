import { readFile } from 'node:fs/promises';
import { expect } from 'vitest';
import { renderTextPage } from '../benchmarks/inputs.ts';
import { writeSettingsFile } from '../support/app.ts';
import { test } from '../support/desktop-fixtures.ts';

/** Sums the PSS of the app's processes, so that shared memory is counted once. */
async function measureMegabytes(app) {
  const pids = await app.electron.evaluate(({ app }) => app.getAppMetrics().map(({ pid }) => pid));
  const reports = await Promise.all(
    pids.map((pid) => readFile(`/proc/${pid}/smaps_rollup`, 'utf8')),
  );
  return reports.reduce((sum, report) => sum + /^Pss: +(\d+)/m.exec(report)[1] / 1000, 0);
}

test(
  'memory stays constant over 200 copied captures, once the document list is full',
  { timeout: 600_000 },
  async ({ desktop, temporaryDirectory, openApp }) => {
    await desktop.coverDesktop(await renderTextPage(1600, 1000));
    await writeSettingsFile(
      temporaryDirectory,
      JSON.stringify({
        lastRegion: { x: 0, y: 0, width: 800, height: 600 },
        size: { by: 'scale', value: 1 },
      }),
    );
    const app = await openApp();
    const megabyteSamples = [];
    for (let captureCount = 1; captureCount <= 200; captureCount++) {
      await app.page.evaluate(() => window.crispen.callMain('startCapture', 'repeat'));
      await app.waitForUpscaledView();
      // An unsaved document is never evicted.
      await app.page.evaluate(() => window.crispen.callMain('copyDocument'));
      if (captureCount % 10 === 0) megabyteSamples.push(Math.round(await measureMegabytes(app)));
    }
    console.log(`MB after every 10 captures: ${megabyteSamples.join(' ')}`);
    expect(await app.getState()).toMatchObject({ selectedId: 200, documents: { length: 50 } });
    // Keeping the last hundred captures would add 144 MB. Each minimum follows a garbage collection.
    expect(
      Math.min(...megabyteSamples.slice(15)) - Math.min(...megabyteSamples.slice(5, 10)),
    ).toBeLessThan(50);
  },
);
