import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { existsSync } from 'node:fs';
import { appendFile, chmod, readdir, readFile, rename, stat, writeFile } from 'node:fs/promises';
import { expect } from 'vitest';
import { detectVideoFormat } from '../../electron/ffmpeg/detect-format.ts';
import { convertVideoFile } from '../../electron/upscaler/video/convert.ts';
import { getVideoOutputSize } from '../../electron/upscaler/video/inspect.ts';
import { generateInput, test } from './support.ts';

const PATTERN = generateInput('testsrc2=s=64x48:r=10:d=2');

test('the stamp makes a rerun skip the video, and protects other content', async ({
  runFfmpeg,
  convertVideo,
  getPath,
}) => {
  await runFfmpeg`${PATTERN} -t 0.3 in.mp4`;
  const rates = [];
  await convertVideo('in.mp4', 'out.mkv', { onProgress: (...values) => rates.push(values) });
  const positiveNumber = expect.toSatisfy((value) => value > 0 && value < Infinity);
  expect(rates).toEqual([
    [1 / 3, undefined],
    [2 / 3, { framesPerSecond: positiveNumber, remainingSeconds: positiveNumber }],
    [1],
  ]);
  expect((await convertVideo('in.mp4', 'out.mkv')).status).toBe('current');

  const { size } = await stat(getPath('out.mkv'));
  await chmod(getPath('out.mkv'), 0o444);
  expect((await convertVideo('in.mp4', 'out.mkv', { quality: 20 })).status).toBe('converted');
  expect((await stat(getPath('out.mkv'))).size).toBeLessThan(0.7 * size);

  await appendFile(getPath('in.mp4'), '\0\0\0\x08free');
  await expect(convertVideo('in.mp4', 'out.mkv')).rejects.toMatchObject({ code: 'SOURCE_CHANGED' });
  await convertVideo('in.mp4', 'out.mp4');
  await appendFile(getPath('out.mp4'), 'edited');
  await expect(convertVideo('in.mp4', 'out.mp4', { update: true })).rejects.toMatchObject({
    code: 'OUTPUT_EXISTS',
  });
});

test('a truncated or damaged video fails, and leaves no output', async ({
  runFfmpeg,
  convertVideo,
  getPath,
}) => {
  await runFfmpeg`${PATTERN} -movflags faststart indexed.mp4 plain.mp4 -g 5 -cluster_time_limit 100 whole.mkv`;
  const [indexed, plain, matroska] = await Promise.all(
    ['indexed.mp4', 'plain.mp4', 'whole.mkv'].map((name) => readFile(getPath(name))),
  );
  const clusterStart = matroska.indexOf('1f43b675', matroska.length >> 1, 'hex');
  const damageStart = indexed.indexOf('mdat') + 1500;
  const inputs = {
    'cut.mp4': indexed.subarray(0, -300),
    'no-index.mp4': plain.subarray(0, plain.length >> 1),
    'cut.mkv': matroska.subarray(0, -500),
    'cut-at-cluster.mkv': matroska.subarray(0, clusterStart),
    'damaged.mp4': Buffer.from(indexed).fill(0xff, damageStart, damageStart + 100),
  };
  for (const [name, bytes] of Object.entries(inputs)) {
    await writeFile(getPath(name), bytes);
    await expect(convertVideo(name, 'out.mp4'), name).rejects.toThrow(/truncated video: \w/);
  }
  expect((await readdir(getPath('.'))).filter((name) => /out|partial/.test(name))).toEqual([]);
});

test('a name is only a local file, and a playlist reads no other file', async ({
  runFfmpeg,
  convertVideo,
  getPath,
  fastUpscaler,
}) => {
  await runFfmpeg`${PATTERN} -t 0.1 other.mp4`;
  const playlists = [
    'ffconcat version 1.0\nfile other.mp4\n',
    '#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.mp4\n#EXT-X-ENDLIST\n',
  ];
  for (const playlist of playlists) {
    await writeFile(getPath('list.mp4'), playlist);
    await expect(convertVideo('list.mp4', 'out.mp4')).rejects.toThrow('not a video');
  }
  await writeFile(getPath('list.mp4'), `\0\0\0\x10ftypisom\0\0\0\0\n${playlists[0]}`);
  await expect(convertVideo('list.mp4', 'out.mp4')).rejects.toThrow('damaged or truncated');

  const name = process.platform === 'win32' ? "-i 'é' %d.mp4" : "concat:other.mp4|-i 'é' %d.mp4";
  await rename(getPath('other.mp4'), getPath(name));
  const directory = process.cwd();
  process.chdir(getPath('.'));
  await convertVideoFile(fastUpscaler, name, `-${name}`, {}).finally(() =>
    process.chdir(directory),
  );
  expect(existsSync(getPath(`-${name}`))).toBe(true);
});

test('cancelling leaves no file and no process', async ({ runFfmpeg, convertVideo, getPath }) => {
  await runFfmpeg`${generateInput('testsrc2=s=160x120:d=2')} -preset ultrafast in.mp4`;
  const children = [];
  const recordChild = ({ process }) => children.push(process);
  subscribe('child_process', recordChild);
  const controller = new AbortController();
  const onProgress = (progress) => progress > 0.05 && controller.abort('SIGINT');
  await expect(
    convertVideo('in.mp4', 'out.mp4', { signal: controller.signal, onProgress }),
  ).rejects.toBe('SIGINT');
  unsubscribe('child_process', recordChild);
  expect(children.map((child) => child.exitCode ?? child.signalCode)).toEqual([
    0,
    0,
    'SIGKILL',
    'SIGKILL',
  ]);
  expect(await readdir(getPath('.'))).toEqual(['in.mp4']);
});

test('an error names what is missing or invalid', async ({ runFfmpeg, convertVideo, getPath }) => {
  await runFfmpeg`${generateInput('sine=d=0.1')} audio.mp4`;
  await expect(convertVideo('audio.mp4', 'out.mp4')).rejects.toThrow('has no video stream');
  await expect(convertVideo('audio.mp4', 'out.mp4', { ffmpegPath: getPath('.') })).rejects.toThrow(
    /not found at .+: install ffmpeg/,
  );
  await expect(convertVideo('audio.mp4', 'out.png')).rejects.toThrow('to end in .mp4');
  await expect(convertVideo('audio.mp4', 'out.mp4', { quality: 0 })).rejects.toThrow('got 0');
  expect(() =>
    getVideoOutputSize({ width: 3840, height: 2160 }, { by: 'scale', value: 3 }),
  ).toThrow('11520×6480');
  expect(detectVideoFormat(await readFile('test/codecs/patches-p3.heic'))).toBeUndefined();
});
