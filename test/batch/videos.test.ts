/** Videos in a batch. test/video tests their conversion. */
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { expect } from 'vitest';
import { upscaleBatch } from '../../electron/index.ts';
import { CRISPEN_COMMAND, listFiles, runUpscale, startCommand } from '../support/command.ts';
import { writeFiles, writeSampleImages } from '../support/files.ts';
import { generateInput, test } from '../video/support.ts';

const SOURCE = generateInput('testsrc=size=32x24:rate=10:duration=0.3');

test('a directory includes videos on request, and a damaged one fails alone', async ({
  temporaryDirectory,
  getPath,
  runFfmpeg,
  fastUpscaler,
}) => {
  await writeSampleImages(temporaryDirectory, 'a.png');
  await runFfmpeg`${SOURCE} -f mov b.MOV`;
  await writeFiles(temporaryDirectory, {
    'c.mp4': (await readFile(getPath('b.MOV'))).subarray(0, 200),
  });
  const rates = [];
  async function getStatuses(options) {
    const onProgress = (_, rate) => rate && rates.push(rate);
    const records = await upscaleBatch(fastUpscaler, [temporaryDirectory], {
      onProgress,
      ...options,
    });
    return records
      .map(({ input, output = input, status }) => `${basename(output)} ${status}`)
      .join();
  }
  expect(await getStatuses()).toBe('a@2x.png converted,b.MOV skipped,c.mp4 skipped');
  const options = { video: true, scale: [2, 3], exclude: ['*.png'] };
  const getExpected = (status) =>
    `a.png skipped,a@2x.png skipped,b@2x.MOV ${status},b@3x.MOV ${status},c.mp4 failed`;
  expect(await getStatuses({ ...options, check: true })).toBe(getExpected('missing'));
  expect(await getStatuses(options)).toBe(getExpected('converted'));
  expect(rates[0].framesPerSecond).toBeGreaterThan(0);
  expect(await getStatuses({ ...options, check: true })).toBe(getExpected('current'));
  expect(await getStatuses({ ...options, check: true, quality: 50 })).toBe(getExpected('stale'));

  expect(
    await fastUpscaler.upscaleFile(getPath('b.MOV'), getPath('b@3x.MOV'), { scale: 3 }),
  ).toEqual({
    status: 'current',
    format: 'mov',
    width: 96,
    height: 72,
    frameCount: 3,
    inputBytes: (await readFile(getPath('b.MOV'))).length,
    outputBytes: (await readFile(getPath('b@3x.MOV'))).length,
  });
  await expect(fastUpscaler.upscaleFile(getPath('b.MOV'), getPath('b.png'))).rejects.toThrow(
    '.mp4',
  );
  await expect(
    fastUpscaler.upscaleFile(getPath('a.png'), getPath('a.mp4'), { format: 'same' }),
  ).rejects.toThrow('an image extension');
  expect(
    await upscaleBatch(fastUpscaler, [getPath('b.MOV')], { ffmpegPath: getPath('none') }),
  ).toMatchObject([{ status: 'failed', error: expect.stringContaining('install ffmpeg') }]);
});

test.runIf(process.platform === 'linux')(
  'the command converts a listed video, and shows its speed',
  async ({ temporaryDirectory, runFfmpeg }) => {
    await runFfmpeg`${generateInput('testsrc=size=160x120:rate=10:duration=3')} in.mp4`;
    const command = `'${CRISPEN_COMMAND.join("' '")}' upscale --device cpu --model fast in.mp4`;
    const [terminalRun, pipeRun] = await Promise.all([
      startCommand(temporaryDirectory, ['script', '-qec', command, '/dev/null']).finished,
      runUpscale(temporaryDirectory, 'in.mp4', '-o', '-'),
    ]);
    expect(terminalRun.stdout).toMatch(
      /%, [\d.]+ fps, \d+ s left.*in@2x\.mp4 {2}[\d.]+ kB → [\d.]+ kB/s,
    );
    expect(pipeRun).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('a pipe'),
    });
    expect(await listFiles(temporaryDirectory)).toEqual(['in.mp4', 'in@2x.mp4']);
  },
);
