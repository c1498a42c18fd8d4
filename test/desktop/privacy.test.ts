/** Traces the network and file system calls of every process of the app and of the CLI. */
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { detectFormat } from '../../electron/codecs/detect-format.ts';
import { CRISPEN_COMMAND, listFiles, startCommand } from '../support/command.ts';
import { waitUntil } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { writeSampleImages } from '../support/files.ts';
import { getPixel, readRaster, SAMPLE_PATH } from '../support/images.ts';
import { captureAndCopy, convertDirectory, openLensFromTray } from '../support/jobs.ts';

const sample = await readRaster(SAMPLE_PATH);
const TRACED_SYSCALLS = 'connect,sendto,sendmsg,sendmmsg,openat,?open,?creat';
const createStraceWrapper = (logPath) => [
  'strace',
  '-f',
  '--seccomp-bpf',
  '-qq',
  '-A',
  '-e',
  `trace=${TRACED_SYSCALLS}`,
  '-o',
  logPath,
];

/** To reach another machine, or a name server, one of these calls must be given its address. */
function expectNoNetwork(trace) {
  expect(trace).toMatch(/connect\(.*AF_UNIX.*\.X11-unix/);
  expect(trace.match(/^.*sa_family=AF_INET.*$/gm)).toBeNull();
}

/** Maps each file that was opened for writing, and still exists, to its content. */
async function readRemainingFiles(trace, temporaryDirectory) {
  const writtenPaths = [...trace.matchAll(/"([^"]+)", [A-Z_|]*O_(WRONLY|RDWR|CREAT)/g)]
    .map(([, path]) => resolve(temporaryDirectory, path))
    .filter((path) => !/^\/(dev\/(?!shm)|proc\/|sys\/)/.test(path));
  const homePaths = (await listFiles(join(temporaryDirectory, '.home'))).map((name) =>
    join(temporaryDirectory, '.home', name),
  );
  const workingPaths = (await listFiles(temporaryDirectory)).map((name) =>
    join(temporaryDirectory, name),
  );
  const files = new Map();
  for (const path of new Set([...writtenPaths, ...homePaths, ...workingPaths])) {
    const content = await readFile(path).catch(() => undefined);
    if (content && !path.endsWith('calls.log'))
      files.set(path.replace(`${temporaryDirectory}/`, ''), content);
  }
  return files;
}

/** Lists the files that hold an image: encoded, as a data URL, or as RGB, RGBA or BGRA sample pixels. */
function listImagePaths(files) {
  const rows = Array.from({ length: 120 }, (_, y) =>
    Array.from({ length: 24 }, (_, x) => getPixel(sample, 40 + x, 30 + y)),
  );
  const row = rows.find((pixels) => new Set(pixels.map(String)).size > 8);
  const pixelEncoders = [(rgb) => rgb, (rgb) => [...rgb, 255], ([r, g, b]) => [b, g, r, 255]];
  const signatures = [
    'IHDR',
    'Crispen history',
    'data:image/',
    ...pixelEncoders.map((encodePixel) => Buffer.from(row.flatMap(encodePixel))),
  ];
  return [...files]
    .filter(
      ([, content]) =>
        detectFormat(content) || signatures.some((signature) => content.includes(signature)),
    )
    .map(([path]) => path)
    .sort();
}

test('the app opens no connection, and with its history off leaves only the requested images on disk', async ({
  desktop,
  temporaryDirectory,
  openApp,
  engine,
}) => {
  const window = await desktop.showWindow('Dashboard', sample, 100, 100);
  const logPath = join(temporaryDirectory, 'calls.log');
  const app = await openApp([], {}, createStraceWrapper(logPath));
  await captureAndCopy(app, desktop, window, engine);
  await app.getButton('Window').click();
  await app.getButton('Dashboard').click();
  await app.readSelectedRaster(2);
  await app.getButton('Save…').click();
  await app.answerDialog('Save', join(temporaryDirectory, 'saved.png'));
  await app.waitForNotice('status', 'Saved saved.png');
  await convertDirectory(app, temporaryDirectory, engine);
  await openLensFromTray(desktop, window, engine);
  for (const [keys, route] of [
    ['alt+shift+v', 'magnifier'],
    ['alt+shift+x', 'freeze'],
  ]) {
    await desktop.runXdotool('key', keys);
    const page = await app.waitForPage(route);
    await waitUntil(() => page.evaluate(() => document.hasFocus()));
  }
  await app.electron.close();

  const trace = await readFile(logPath, 'utf8');
  expectNoNetwork(trace);
  const files = await readRemainingFiles(trace, temporaryDirectory);
  expect(listImagePaths(files)).toEqual([
    'docs upscaled/a.png',
    'docs upscaled/c.png',
    'docs upscaled/deep/b.png',
    'docs/a.png',
    'docs/c.bmp',
    'docs/deep/b.jpg',
    'saved.png',
  ]);
});

test('the CLI opens no connection, and leaves only the requested images on disk', async ({
  desktop,
  temporaryDirectory,
}) => {
  await desktop.showWindow('Dashboard', sample, 100, 100);
  await writeSampleImages(temporaryDirectory, 'in/a.png');
  const logPath = join(temporaryDirectory, 'calls.log');
  for (const commandLine of [
    'doctor',
    'capture --window Dashboard -o window.png',
    'upscale in -o out',
    'learn in -o own.dictionary --pairs 1000',
  ]) {
    const command = [
      ...createStraceWrapper(logPath),
      ...CRISPEN_COMMAND,
      ...commandLine.split(' '),
    ];
    expect(await startCommand(temporaryDirectory, command, desktop.env).finished).toMatchObject({
      status: 0,
    });
  }
  const trace = await readFile(logPath, 'utf8');
  expectNoNetwork(trace);
  const files = await readRemainingFiles(trace, temporaryDirectory);
  expect(listImagePaths(files)).toEqual(['in/a.png', 'out/a.png', 'window.png']);
});
