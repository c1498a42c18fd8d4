import { join } from 'node:path';
import { expect } from 'vitest';
import { listFiles, runCrispen } from '../support/command.ts';
import { createCheckerboard } from '../support/desktop.ts';
import { test } from '../support/desktop-fixtures.ts';
import { getMaxDifference, readRaster } from '../support/images.ts';

const checkerboard = createCheckerboard(101, 63);
const runCapture = (desktop, temporaryDirectory, ...args) =>
  runCrispen(temporaryDirectory, ['capture', '--device', 'cpu', ...args], desktop.env);

test.override({ screen: { width: 803, height: 601, scale: 1.5 } });

test('a screen, a region and a window are captured exactly', async ({
  desktop,
  temporaryDirectory,
  engine,
}) => {
  const { x, y } = await desktop.showWindow('Quarterly Board', checkerboard, 51, 53);
  await desktop.showWindow('Cover', createCheckerboard(50, 50), 300, 300);
  const captureRaster = async (...args) => {
    const { status, stdout, stderr } = await runCapture(
      desktop,
      temporaryDirectory,
      '--overwrite',
      ...args,
    );
    expect([status, stderr]).toEqual([0, '']);
    return readRaster(join(temporaryDirectory, stdout.trim()));
  };
  expect(
    getMaxDifference(
      await captureRaster('--screen', '--scale', '1'),
      await desktop.takeScreenshot(),
    ),
  ).toBe(0);
  expect(
    getMaxDifference(
      await captureRaster('--region', `${x},${y},101,63`, '--scale', '1'),
      checkerboard,
    ),
  ).toBe(0);
  const upscaled = await captureRaster('--window', 'board', '-o', 'a.png', '--delay', '0.1');
  expect(getMaxDifference(upscaled, await engine.upscaleRaster(checkerboard, 2))).toBe(0);
  expect((await listFiles(temporaryDirectory))[0]).toMatch(
    /^Capture \d{4}-\d\d-\d\d at \d\d\.\d\d\.\d\d@1x\.png$/,
  );
});

test('a window that is covered and partly off the screen is captured completely', async ({
  desktop,
  temporaryDirectory,
}) => {
  const { id } = await desktop.showWindow('Board', checkerboard, 600, 100);
  await desktop.runXdotool('windowmove', id, 750, 100);
  await desktop.showWindow('Cover', createCheckerboard(90, 120), 690, 80);
  await runCapture(desktop, temporaryDirectory, '--window', 'Board', '--scale', '1', '-o', 'a.png');
  expect(getMaxDifference(await readRaster(join(temporaryDirectory, 'a.png')), checkerboard)).toBe(
    0,
  );
});

test('a window with only WM_NAME is found by that title', async ({
  desktop,
  temporaryDirectory,
}) => {
  const { id } = await desktop.showWindow('', checkerboard, 51, 53);
  await desktop.runProgram('xprop', '-id', id, '-remove', '_NET_WM_NAME');
  await desktop.runProgram('xprop', '-id', id, '-f', 'WM_NAME', '8s', '-set', 'WM_NAME', 'Legacy');
  await runCapture(
    desktop,
    temporaryDirectory,
    '--window',
    'Legacy',
    '--scale',
    '1',
    '-o',
    'a.png',
  );
  expect(getMaxDifference(await readRaster(join(temporaryDirectory, 'a.png')), checkerboard)).toBe(
    0,
  );
});

test('an invalid request prints one error line and writes no file', async ({
  desktop,
  temporaryDirectory,
}) => {
  await desktop.showWindow('Notes one', checkerboard, 10, 10);
  await desktop.showWindow('Notes two', checkerboard, 200, 10);
  for (const [args, status, expectedMessage] of [
    [[], 2, 'expected one of --screen'],
    [['--screen', '--window', 'a'], 2, 'cannot be used with'],
    [['--region', '1,2,0,4'], 2, 'X,Y,WIDTH,HEIGHT'],
    [['--region', '-1,0,10,10'], 1, 'not within the desktop, which is 0,0,803,601'],
    [['--screen', '2'], 1, 'a screen from 1 to 1'],
    [['--window', 'notes'], 1, 'fits several windows'],
    [['--window', 'absent'], 1, '“Notes two”, “Notes one”'],
  ]) {
    const result = await runCapture(desktop, temporaryDirectory, ...args);
    expect(result).toEqual({
      status,
      stdout: '',
      stderr: expect.stringMatching(/^crispen: .+\n$/),
    });
    expect(result.stderr).toContain(expectedMessage);
  }
  const headless = await runCapture(
    { env: { DISPLAY: undefined } },
    temporaryDirectory,
    '--screen',
  );
  expect(headless.stderr).toBe('crispen: there is no screen: DISPLAY is not set\n');
  expect(await listFiles(temporaryDirectory)).toEqual([]);
});
