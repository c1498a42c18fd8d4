/**
 * Checks an installed Crispen on any system: doctor, an upscale, OCR, and the app opening a file.
 *
 *   node test/release/smoke-test.ts --command crispen --reference large.png --app PATH -- [APP FLAG...]
 *
 * --command is a shell command line. --reference is samples/dashboard.png at ×2, from another installation.
 */
import assert from 'node:assert/strict';
import { exec, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFile, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { waitUntil } from '../support/desktop.ts';
import { getMaxDifference, readRaster, SAMPLE_PATH } from '../support/images.ts';
import { computeRgbPsnr } from '../support/metrics.ts';

/** Processors round the int8 encoder differently. Bicubic scores under 30 dB against the reference. */
const MIN_PSNR_DB = 45;
const TIMEOUT_MS = 180_000;

const { values, positionals: appFlags } = parseArgs({
  options: { command: { type: 'string' }, reference: { type: 'string' }, app: { type: 'string' } },
  allowPositionals: true,
});
for (const name of ['command', 'reference', 'app']) assert(values[name], `--${name} is required`);

async function checkCommand(directory) {
  const runCrispen = async (args) =>
    (await promisify(exec)(`${values.command} ${args}`, { cwd: directory, timeout: TIMEOUT_MS }))
      .stdout;
  const report = await runCrispen('doctor');
  console.log(report);
  assert.match(report, /^cpu +(in use|not used: slower)/m);

  await runCrispen('upscale shot.png --device cpu -o large.png');
  const output = await readRaster(await readFile(join(directory, 'large.png')));
  const reference = await readRaster(values.reference);
  const [maxDifference, psnr] = [
    getMaxDifference(output, reference),
    computeRgbPsnr(output, reference),
  ];
  console.log(
    `upscale: ${psnr.toFixed(1)} dB from the reference, maximum difference ${maxDifference}`,
  );
  assert(psnr >= MIN_PSNR_DB, `expected a PSNR of at least ${MIN_PSNR_DB} dB, got ${psnr}`);

  assert.match(await runCrispen('ocr shot.png --device cpu'), /Rotterdam/);
  console.log('ocr: read the sample');
}

async function checkApp(directory) {
  const profile = join(directory, 'profile');
  const args = [
    `--user-data-dir=${profile}`,
    '--remote-debugging-port=0',
    join(directory, 'shot.png'),
  ];
  const app = spawn(values.app, [...appFlags, ...args], { stdio: 'inherit' });
  await once(app, 'spawn');
  const exiting = once(app, 'exit');
  try {
    const port = await waitUntil(
      async () => parseInt(await readFile(join(profile, 'DevToolsActivePort'), 'utf8')),
      "the app's debugging port",
    );
    const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
    const page = await waitUntil(
      () =>
        browser
          .contexts()[0]
          .pages()
          .find((page) => page.url().includes('#main')),
      'the main window',
    );
    await page
      .locator('canvas[aria-label^="shot, upscaled"][aria-busy=false]')
      .waitFor({ timeout: TIMEOUT_MS });
    const state = await page.evaluate(() => window.crispen.callMain('getState'));
    assert.equal(state.engineError, undefined);
    assert.notEqual(state.notice?.kind, 'error', state.notice?.text);
    assert(state.device, 'expected the app to have selected a device');
    console.log(`app: opened shot.png, and upscaled it on ${state.device}`);
    await browser.close();
  } finally {
    // On macOS SIGTERM would wait for a confirmation.
    app.kill('SIGKILL');
    await exiting;
  }
}

const directory = await mkdtemp(join(tmpdir(), 'crispen-smoke-'));
try {
  await copyFile(SAMPLE_PATH, join(directory, 'shot.png'));
  await checkCommand(directory);
  await checkApp(directory);
} finally {
  // The app's child processes hold its profile briefly after it has exited.
  await rm(directory, { recursive: true, maxRetries: 10 });
}
