import { expect } from 'vitest';
import { findOutputChanges } from '../../electron/engine/changed-tiles.ts';
import { decodeFrames } from '../../electron/ffmpeg/decode.ts';
import { probeVideo } from '../../electron/ffmpeg/probe.ts';
import { YuvFrame } from '../../electron/ffmpeg/yuv-frame.ts';
import { getPixelCount, translateRect } from '../../electron/shared/geometry.ts';
import { copyRect, cropRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { Stabiliser } from '../../electron/upscaler/video/stabiliser.ts';
import { getMaxDifference, readRaster, SAMPLE_PATH } from '../support/images.ts';
import { computeRgbPsnr } from '../support/metrics.ts';
import { createRecording, encodeRecording, RECORDER_ARGUMENTS } from './recording.ts';
import { test } from './support.ts';

const SIZE = { width: 384, height: 216 };
const drawFrame = await createRecording(SIZE, 1);

function mapRect(raster, rect, mapSample) {
  const [copy, region] = [
    cropRaster(toRasterRegion(raster)),
    cropRaster(toRasterRegion(raster), rect),
  ];
  copyRect({ ...region, data: region.data.map(mapSample) }, copy, rect);
  return copy;
}

/** Returns the stabilised frames of a lossy recording, with the decoded frames and the changes. */
async function stabiliseRecording(path, drawFrame, frameCount) {
  await encodeRecording(drawFrame, frameCount, [...RECORDER_ARGUMENTS, '-g', '6', path]);
  const frames = [];
  let stabiliser;
  for await (const { raster } of decodeFrames(await probeVideo(path))) {
    const change = (stabiliser ??= new Stabiliser(raster)).addFrame(raster);
    const decoded = cropRaster(toRasterRegion(raster));
    const stable = change ? cropRaster(change.current) : (frames.at(-1)?.stable ?? decoded);
    frames.push({ decoded, stable, offset: change?.scrollOffset });
  }
  return frames;
}

test('static text ignores the noise of key frames, while typing and a faint line show', async ({
  getPath,
}) => {
  const faintLine = { x: 100, y: 71, width: 80, height: 1 };
  const frames = await stabiliseRecording(
    getPath('in.mp4'),
    (index) =>
      index < 14
        ? drawFrame(3 * index)
        : mapRect(drawFrame(3 * index), faintLine, (sample) => sample * 0.9),
    20,
  );
  const last = frames.at(-1);
  const countSidebarChanges = (key) => {
    const samples = frames.map(
      (frame) => cropRaster(frame[key], { x: 0, y: 0, width: 80, height: SIZE.height }).data,
    );
    return samples
      .slice(1)
      .reduce(
        (sum, data, index) => sum + data.filter((sample, i) => sample !== samples[index][i]).length,
        0,
      );
  };
  expect(countSidebarChanges('stable')).toBeLessThan(countSidebarChanges('decoded') / 5);
  for (const { stable, decoded } of frames)
    expect(computeRgbPsnr(stable, decoded)).toBeGreaterThan(36);
  const getLineGreens = ({ stable }) =>
    cropRaster(stable, faintLine).data.filter((_, i) => i % 3 === 1);
  const [before, after] = [frames[13], last].map(getLineGreens);
  expect(Math.min(...Array.from(after, (green, x) => before[x] - green))).toBeGreaterThan(8);
});

test('a slow fade neither drifts nor leaves blocks', () => {
  const original = drawFrame(0);
  const stabiliser = new Stabiliser(original);
  let stable = original;
  for (let step = 1; step <= 40; step++) {
    const frame = mapRect(original, original, (sample) => Math.round(sample * (1 - step / 255)));
    stable = stabiliser.addFrame(frame)?.current ?? stable;
    expect(getMaxDifference(stable, frame)).toBeLessThanOrEqual(2);
  }
  const highlighted = mapRect(stable, { x: 90, y: 50, width: 200, height: 19 }, (sample) =>
    Math.max(0, sample - 4),
  );
  expect(
    getMaxDifference(stabiliser.addFrame(highlighted).current, highlighted),
  ).toBeLessThanOrEqual(2);
});

test('a faint dot beside text appears, and leaves no ghost', () => {
  const original = drawFrame(0);
  const stabiliser = new Stabiliser(original);
  const dotted = mapRect(original, { x: 10, y: 16, width: 2, height: 2 }, (sample) =>
    Math.max(0, sample - 30),
  );
  for (const frame of [dotted, original]) {
    expect(getMaxDifference(stabiliser.addFrame(frame).current, frame)).toBe(0);
  }
});

test('scrolling is found through codec noise, and most of its output is reused', async ({
  getPath,
}) => {
  const frames = await stabiliseRecording(getPath('in.mp4'), (index) => drawFrame(109 + index), 6);
  expect(frames.slice(1).map(({ offset }) => offset)).toEqual(
    [-6, -8, -8, -10, -11].map((y) => ({ x: 0, y })),
  );
  const [previous, { stable, decoded, offset }] = frames.slice(-2);
  const measureArea = (offset?) =>
    findOutputChanges(previous.stable, stable, { margin: 8, tileSide: 256, offset }).tiles.reduce(
      (sum, tile) => sum + getPixelCount(tile),
      0,
    );
  expect(measureArea(offset)).toBeLessThan(measureArea() / 2);
  expect(computeRgbPsnr(stable, decoded)).toBeGreaterThan(36);
});

test.for([2, 1.5])(
  'at ×%d, content that moves in any direction equals a full upscale',
  async (scale, { fastEngine }) => {
    const page = toRasterRegion(await readRaster(SAMPLE_PATH));
    const view = { x: 20, y: 70, width: 222, height: 122 };
    const cropView = () => toRasterRegion(cropRaster(page, view));
    const stabiliser = new Stabiliser(cropView());
    const output = await fastEngine.upscaleRaster(cropView(), scale);
    const convertOutput = () => {
      const frame = new YuvFrame(output, 'bt709');
      frame.applyUpdate(output, { writtenRects: [toRasterRegion(output)] });
      return frame;
    };
    const yuvFrame = convertOutput();
    for (const offset of [
      { x: 0, y: -14 },
      { x: 0, y: 7 },
      { x: -11, y: 0 },
      { x: 20, y: 0 },
    ]) {
      Object.assign(view, translateRect(view, offset, -1));
      const { previous, current, scrollOffset } = stabiliser.addFrame(cropView());
      expect(scrollOffset).toEqual(offset);
      yuvFrame.applyUpdate(
        output,
        await fastEngine.updateOutput(output, previous, current, { scrollOffset }),
      );
      expect(Buffer.compare(yuvFrame.data, convertOutput().data)).toBe(0);
      expect(
        getMaxDifference(output, await fastEngine.upscaleRaster(current, scale)),
      ).toBeLessThanOrEqual(1);
    }
  },
);

test('the output of a recording is closer to its double density than lanczos is', async ({
  getPath,
  convertVideo,
  runFfmpeg,
}) => {
  const selectFrame = (index) => 100 + 2 * index;
  await encodeRecording((index) => drawFrame(selectFrame(index)), 10, [
    ...RECORDER_ARGUMENTS,
    '-crf',
    '16',
    getPath('in.mp4'),
  ]);
  await convertVideo('in.mp4', 'out.mp4');
  const expected = (await createRecording(SIZE, 2))(selectFrame(9));
  const measureLastFrame = async (name) => {
    const data =
      await runFfmpeg`-i ${name} -vf select=eq(n\\,9),scale=768:432:flags=lanczos+accurate_rnd+full_chroma_int
      -fps_mode passthrough -pix_fmt rgb24 -f rawvideo -`;
    return computeRgbPsnr({ ...expected, data }, expected);
  };
  expect(await measureLastFrame('out.mp4')).toBeGreaterThan((await measureLastFrame('in.mp4')) + 1);
});
