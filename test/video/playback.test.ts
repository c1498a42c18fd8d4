/** The image service's side of playback, with a port that applies updates as a renderer does. */
import { readFile, stat } from 'node:fs/promises';
import { expect, vi } from 'vitest';
import { getFileVersion } from '../../electron/platform/file-id.ts';
import { decodeSource } from '../../electron/services/decode-source.ts';
import { DocumentReader } from '../../electron/services/document-reader.ts';
import { FrameReader } from '../../electron/services/frame-sequence.ts';
import { serveFrames } from '../../electron/services/playback.ts';
import { createRectAtOrigin } from '../../electron/shared/geometry.ts';
import { copyRect, createBlankRaster, cropRaster } from '../../electron/shared/raster.ts';
import { formatTimestamp } from '../../electron/shared/timeline.ts';
import { getMaxDifference } from '../support/images.ts';
import { createRecording, encodeRecording, RECORDER_ARGUMENTS } from './recording.ts';
import { generateInput, test } from './support.ts';

async function readSource(path) {
  if (/\.(gif|apng)$/.test(path)) return { kind: 'file', bytes: await readFile(path) };
  return { kind: 'video', path, version: getFileVersion(await stat(path)) };
}

test.for(['a.gif', 'a.apng', 'a.mp4', 'a.webm'])(
  'any frame of %s, with a variable rate, is the one that sequential decoding gives',
  async (name, { runFfmpeg, getPath }) => {
    const filter = 'select=lt(n\\,10)+gt(n\\,24)';
    await runFfmpeg`${generateInput('testsrc=64x48:r=25:d=1.8')} -vf ${filter} -fps_mode vfr -g 12 ${name}`;
    const { sequence } = await decodeSource(await readSource(getPath(name)));
    expect([...sequence.timeline.subarray(9, 12)]).toEqual([360, 1000, 1040]);
    const frames = [];
    for await (const { raster } of sequence.decodeFrom(0))
      frames.push({ ...raster, data: raster.data.slice() });
    expect([frames.length, sequence.timeline.length]).toEqual([30, 31]);
    await using reader = new FrameReader(sequence);
    for (const [index, step] of [[29], [16], [16], [19], [9, 4], [12, 4], [20, 4], [21]])
      expect(getMaxDifference(await reader.readFrame(index, step), frames[index]), `${index}`).toBe(
        0,
      );
  },
);

test('a noisy recording keeps the tiles of what is static, and every frame is redacted', async ({
  fastUpscaler,
  getPath,
}) => {
  const [size, path] = [{ width: 384, height: 192 }, getPath('typing.mp4')];
  const drawFrame = await createRecording(size, 1);
  // Typing, and from frame 15 a scroll.
  const encoderArguments = [...RECORDER_ARGUMENTS, '-g', '6', path];
  await encodeRecording((index) => drawFrame(90 + index), 30, encoderArguments);
  const source = await readSource(path);
  const [controller, tiles, updates] = [new AbortController(), new Map(), []];
  let sendMessage, pixels;
  const port = {
    signal: controller.signal,
    subscribeToMessages: (listener) => (sendMessage = listener),
    postMessage(update) {
      updates.push(update);
      pixels = update.source?.pixels ?? pixels;
      for (const [key, tile] of update.tiles) tiles.set(key, tile);
    },
  };
  const redactedRect = { x: 150, y: 100, width: 60, height: 40 };
  const points = [redactedRect, { x: 210, y: 140 }];
  const document = { sourceId: 1, edits: { shapes: [{ kind: 'redaction', points }] } };
  const documents = new DocumentReader(async () => source);
  const serving = serveFrames(port, documents, document, Promise.resolve(fastUpscaler), false);
  const waitFor = (condition) =>
    vi.waitUntil(() => condition(updates.at(-1) ?? {}), { interval: 2, timeout: 30_000 });
  await waitFor(({ sequence }) => sequence);
  const outputRect = createRectAtOrigin({ width: 768, height: 384 });
  sendMessage({ ...outputRect, zoom: 2, area: createRectAtOrigin(size) });
  sendMessage({ frameIndex: 0, frameStep: 1, isTransient: false, needsTiles: true });
  await waitFor(({ isComplete }) => isComplete && tiles.size > 0);

  const firstIndex = updates.length;
  for (let frameIndex = 1; frameIndex < 30; frameIndex++) {
    sendMessage({ frameIndex, frameStep: 1, isTransient: frameIndex < 29, needsTiles: true });
    await waitFor((update) => update.frameIndex === frameIndex);
    expect(Math.max(...cropRaster(pixels, redactedRect).data)).toBe(0);
  }
  await waitFor(({ isComplete }) => isComplete);
  // Whether a changed cell is removed or replaced depends on the machine's speed, so both count.
  const changedColumns = updates
    .slice(firstIndex)
    .flatMap((update) => [...update.tiles.keys()])
    .map((key) => parseInt(key));
  expect(changedColumns.length).toBeGreaterThan(0);
  // The first column shows only the sidebar.
  expect(changedColumns).not.toContain(0);
  const shown = { ...outputRect, ...createBlankRaster(outputRect, 3, pixels.data) };
  for (const tile of tiles.values()) copyRect(tile, shown, tile);
  const expected = await fastUpscaler.upscaleRaster(pixels, { scale: 2 });
  expect(getMaxDifference(shown, expected)).toBeLessThanOrEqual(1);
  controller.abort();
  await serving;
});

test('a timestamp has hours only if there are any', () => {
  expect([0, 62_500, 600_000, 3_723_040].map(formatTimestamp)).toEqual([
    '0:00.00',
    '1:02.50',
    '10:00.00',
    '1:02:03.04',
  ]);
});
