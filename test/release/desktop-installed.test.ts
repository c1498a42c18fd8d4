/** The packaged app: the one in CRISPEN_INSTALLED, or else a copy of the output of `npm run package`. */
import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import sharp from 'sharp';
import { describe, expect } from 'vitest';
import { obtainRuntime } from '../../build/runtime.ts';
import { createSharpImage } from '../../electron/codecs/pixels.ts';
import { getPackagePath } from '../../electron/platform/package-root.ts';
import manifest from '../../package.json' with { type: 'json' };
import { createAppControls, getAppCommand } from '../support/app.ts';
import { listFiles, startCommand } from '../support/command.ts';
import { waitUntil } from '../support/desktop.ts';
import { test as base } from '../support/desktop-fixtures.ts';
import { encodeBmp } from '../support/files.ts';
import { getMaxDifference, readRaster, SAMPLE_PATH } from '../support/images.ts';
import {
  captureAndCopy,
  convertDirectory,
  openLensFromTray,
  waitForLens,
} from '../support/jobs.ts';
import { coverWithNoise, cropImage } from '../support/wayland-steps.ts';

const sample = await readRaster(SAMPLE_PATH);

const test = base.extend({
  installed: [
    async ({}, use) => {
      if (process.env.CRISPEN_INSTALLED) return use(process.env.CRISPEN_INSTALLED);
      // Inside the checkout, a module that the package lacks would resolve to the checkout's node_modules.
      const copyDirectory = await mkdtemp(join(tmpdir(), 'crispen installed '));
      await cp(getPackagePath('out', 'packages', 'linux-unpacked'), copyDirectory, {
        recursive: true,
      });
      await use(copyDirectory);
      await rm(copyDirectory, { recursive: true });
    },
    { scope: 'file' },
  ],
});

test('the app captures, converts and magnifies, and cannot be run as Node', async ({
  installed,
  desktop,
  temporaryDirectory,
  engine,
}) => {
  const window = await desktop.showWindow('Dashboard', sample, 100, 100);
  const { env } = getAppCommand(desktop, temporaryDirectory, [], {
    ELECTRON_RUN_AS_NODE: '1',
    TMPDIR: temporaryDirectory,
  });
  const flags = [...obtainRuntime().flags, '--remote-debugging-port=0'];
  const { child, finished } = startCommand(
    temporaryDirectory,
    [join(installed, 'crispen-app'), ...flags],
    env,
  );
  try {
    const portFile = join(temporaryDirectory, '.home', 'Crispen', 'DevToolsActivePort');
    const port = await waitUntil(async () => parseInt(await readFile(portFile, 'utf8')));
    const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
    const app = await createAppControls(browser.contexts()[0], desktop);
    await waitUntil(async () => (await app.getState()).device);
    // The device cache is written only if the device probes ran.
    expect((await listFiles(join(temporaryDirectory, '.home'))).join()).toMatch(/device-\w+\.json/);
    await captureAndCopy(app, desktop, window, engine);
    await app.getButton('Copy text').click();
    await app.waitForNotice('status', 'lines of text');
    expect(await desktop.runProgram('xclip', '-selection', 'clipboard', '-o')).toContain(
      'Rotterdam',
    );
    await convertDirectory(app, temporaryDirectory, engine);
    await openLensFromTray(desktop, window, engine);
    expect(app.rendererErrors).toEqual([]);
  } finally {
    child.kill();
    await finished;
  }
});

test("the release workflow's smoke test passes, and fails for a wrong reference", async ({
  installed,
  desktop,
  temporaryDirectory,
  engine,
}) => {
  const { env } = getAppCommand(desktop, temporaryDirectory, [], { TMPDIR: temporaryDirectory });
  await createSharpImage(await engine.upscaleRaster(sample, 2)).toFile(
    join(temporaryDirectory, 'reference.png'),
  );
  await sharp(SAMPLE_PATH)
    .resize(sample.width * 2)
    .toFile(join(temporaryDirectory, 'resized.png'));
  const runSmokeTest = (reference) =>
    startCommand(
      temporaryDirectory,
      [
        ...[process.execPath, getPackagePath('test', 'release', 'smoke-test.ts')],
        ...['--reference', reference, '--command', `"${join(installed, 'resources/bin/crispen')}"`],
        ...['--app', join(installed, 'crispen-app'), '--', ...obtainRuntime().flags],
      ],
      env,
    ).finished;
  expect(await runSmokeTest('reference.png')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('app: opened shot.png'),
  });
  expect(await runSmokeTest('resized.png')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('expected a PSNR'),
  });
});

test("the package has only this system's binaries, runs ImageMagick, and lists every package's licence", async ({
  installed,
  temporaryDirectory,
}) => {
  const resources = join(installed, 'resources');
  const paths = await listFiles(resources);
  expect(
    paths.filter((path) => /win32|darwin|musl|arm64|\.(dll|dylib|map|pt)$|default_app/.test(path)),
  ).toEqual([]);
  const notices = await readFile(join(resources, 'THIRD-PARTY-NOTICES.md'), 'utf8');
  const packageNames = paths.flatMap(
    (path) => /node_modules\/((@[^/]+\/)?[^/]+)\/package\.json$/.exec(path)?.[1] ?? [],
  );
  expect(packageNames).toEqual(expect.arrayContaining(Object.keys(manifest.dependencies)));
  for (const name of [...packageNames, 'svelte', 'commander'])
    expect(notices).toContain(`## ${name} - `);

  // Only ImageMagick reads a BMP file.
  await writeFile(join(temporaryDirectory, 'a.bmp'), encodeBmp(sample));
  const command = [join(resources, 'bin/crispen'), 'upscale', 'a.bmp', '--model', 'best'];
  expect(await startCommand(temporaryDirectory, command).finished).toMatchObject({
    status: 0,
    stderr: '',
  });
});

test('the CLI needs no system Node, and finds the app', async ({
  installed,
  desktop,
  temporaryDirectory,
  engine,
}) => {
  const window = await desktop.showWindow('Dashboard', sample, 100, 100);
  const { env } = getAppCommand(desktop, temporaryDirectory, [], { TMPDIR: temporaryDirectory });
  const runInstalledCli = (...args) =>
    startCommand(temporaryDirectory, [join(installed, 'resources/bin/crispen'), ...args], env)
      .finished;
  const appCliCommand = [join(installed, 'crispen-app'), ...obtainRuntime().flags, '--cli'];
  expect(await runInstalledCli('capture', '--window', 'Dashboard', '-o', 'a.png')).toMatchObject({
    status: 0,
  });
  await startCommand(
    temporaryDirectory,
    [...appCliCommand, 'upscale', SAMPLE_PATH, '-o', 'b.png'],
    env,
  ).finished;
  for (const name of ['a.png', 'b.png'])
    expect(
      getMaxDifference(
        await readRaster(join(temporaryDirectory, name)),
        await engine.upscaleRaster(sample, 2),
      ),
    ).toBe(0);
  expect((await runInstalledCli('ocr', SAMPLE_PATH)).stdout).toContain('Rotterdam');
  expect((await runInstalledCli('doctor')).stdout).toContain(
    join(installed, 'resources/node/node'),
  );

  await desktop.runXdotool('mousemove', window.x + 320, window.y + 150);
  const magnifying = runInstalledCli('magnify');
  await waitForLens(desktop, window, engine);
  await runInstalledCli('magnify');
  expect(await magnifying).toMatchObject({ status: 0 });
});

describe('on Wayland', () => {
  test.override({ screen: { outputs: [{ width: 800, height: 600 }] } });

  test('the CLI captures exactly, and the app copies a frozen screen', async ({
    installed,
    desktop,
    temporaryDirectory,
  }) => {
    const [image] = await coverWithNoise(desktop);
    const { env } = getAppCommand(desktop, temporaryDirectory, [], { TMPDIR: temporaryDirectory });
    const capture = [
      join(installed, 'resources/bin/crispen'),
      'capture',
      '--screen',
      '--scale',
      '1',
      '-o',
      'a.png',
    ];
    expect(await startCommand(temporaryDirectory, capture, env).finished).toMatchObject({
      status: 0,
      stderr: '',
    });
    expect(
      getMaxDifference(cropImage(await readRaster(join(temporaryDirectory, 'a.png'))), image),
    ).toBe(0);

    const flags = [...obtainRuntime().flags, '--ozone-platform=wayland', '--magnify-freeze'];
    const { child, finished } = startCommand(
      temporaryDirectory,
      [join(installed, 'crispen-app'), ...flags],
      env,
    );
    try {
      await waitUntil(async () =>
        (await desktop.listWindows()).some(
          ({ fullscreen_mode, focused }) => fullscreen_mode && focused,
        ),
      );
      await waitUntil(async () => {
        await desktop.pressKeys('ctrl+c');
        return (await readRaster(await desktop.readClipboard())).width === 800;
      }, 'the copy');
    } finally {
      child.kill();
      await finished;
    }
  });
});
