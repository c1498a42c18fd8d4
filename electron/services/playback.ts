/** Serves a document's frames to the viewer. Each is cropped and redacted before anything else reads it. */
import { listRedactions } from '../shared/figure.ts';
import { getSize, type Size } from '../shared/geometry.ts';
import type { ImageDocument } from '../shared/ipc/document-service.ts';
import type { Edits } from '../shared/ipc/edits-schema.ts';
import type { Baseline, FrameRequest } from '../shared/ipc/frame-protocol.ts';
import { cropRaster, redactRaster, toRasterRegion, type Raster } from '../shared/raster.ts';
import { findFrameIndex, getFrameCount, type Timeline } from '../shared/timeline.ts';
import type { View } from '../shared/view.ts';
import { FrameScheduler, type ReadFrame } from '../tiles/frame-scheduler.ts';
import { TileCache } from '../tiles/tile-cache.ts';
import type { Upscaler } from '../upscaler/upscaler.ts';
import { Stabiliser } from '../upscaler/video/stabiliser.ts';
import { editFrame, type DocumentReader } from './document-reader.ts';
import { FrameReader } from './frame-sequence.ts';
import type { TilePort } from './main-connection.ts';

/** An output's frame times are rounded to at most twice this. */
const TIME_TOLERANCE_MS = 5;

const isEqualRaster = (a: Raster, b: Raster): boolean =>
  Buffer.compare(a.data as Uint8Array, b.data as Uint8Array) === 0;

/** An output has the frames of its input, unless its format couldn't hold their delays. */
function findBaselineIndex(index: number, timeline: Timeline, baselineTimeline: Timeline): number {
  return timeline.length === baselineTimeline.length
    ? index
    : findFrameIndex(baselineTimeline, timeline[index] + TIME_TOLERANCE_MS);
}

/** edits are in the pixels of the output, whose uncropped size is outputSize. */
function createBaseline(raster: Raster, outputSize: Size, { crop, shapes }: Edits): Baseline {
  const [factorX, factorY] = [raster.width / outputSize.width, raster.height / outputSize.height];
  const scaledShapes = shapes.map((shape) => ({
    ...shape,
    points: shape.points.map(({ x, y }) => ({ x: x * factorX, y: y * factorY })),
  }));
  return {
    raster: redactRaster(toRasterRegion(raster), listRedactions(scaledShapes)),
    rect: { x: -(crop?.x ?? 0), y: -(crop?.y ?? 0), ...getSize(outputSize) },
  };
}

/** Resolves when the port is closed, and its decoders have exited. */
export async function serveFrames(
  port: TilePort,
  documents: DocumentReader,
  { sourceId, edits, frameIndex = 0 }: ImageDocument,
  starting: Promise<Upscaler>,
  showsConfidence: boolean,
): Promise<void> {
  const { sequence, baselineSequence } = await documents.readSource(sourceId);
  const { timeline, frameStep } = sequence;
  await using reader = new FrameReader(sequence, port.signal);
  await using baselineReader = baselineSequence && new FrameReader(baselineSequence, port.signal);
  let previous: Raster | undefined;
  let stabiliser: Stabiliser | undefined;

  const readFrame: ReadFrame = async ({ frameIndex: index, frameStep: step, needsTiles }) => {
    if (!(Number.isInteger(index) && index >= 0 && index < getFrameCount(timeline)))
      throw new RangeError(`expected a frameIndex below ${getFrameCount(timeline)}, got ${index}`);
    const [decoded, baselineRaster] = await Promise.all([
      reader.readFrame(index, step),
      baselineReader?.readFrame(
        findBaselineIndex(index, timeline, baselineSequence!.timeline),
        step,
      ),
    ]);
    const baseline = baselineRaster && createBaseline(baselineRaster, decoded, edits);
    let raster = await editFrame(decoded, edits);
    // Frames are compared byte by byte, and pages or redacted frames may differ in their channels.
    const channels = previous?.channels === 4 ? 4 : decoded.channels;
    if (raster.channels !== channels)
      raster = cropRaster(toRasterRegion(raster), undefined, channels);
    // Codec noise would give every cell a new cache key at each key frame.
    const hasNoise = needsTiles && sequence.kind === 'video' && channels === 3;
    stabiliser = hasNoise && previous ? (stabiliser ?? new Stabiliser(previous)) : undefined;
    if (stabiliser)
      raster = stabiliser.addFrame(raster, { findsScrolling: false })?.current ?? previous!;
    if (previous && isEqualRaster(raster, previous)) return { baseline };
    return { raster: (previous = cropRaster(toRasterRegion(raster))), baseline };
  };

  const cache = new TileCache(async (...args) =>
    (await starting).upscaleTile(...args, { showsConfidence }),
  );
  let isFirstUpdate = true;
  const scheduler = new FrameScheduler(readFrame, frameIndex, cache, (update) => {
    port.postMessage(isFirstUpdate ? { ...update, sequence: { timeline, frameStep } } : update);
    isFirstUpdate = false;
  });
  port.subscribeToMessages((message) => scheduler.handleMessage(message as View | FrameRequest));
  // The main process reports a model that fails to start. The frames then play without tiles.
  starting.then(({ model }) => scheduler.setMargin(model.margin)).catch(() => undefined);
  await scheduler.runLoop(port.signal).catch((error: unknown) => {
    if (!port.signal.aborted) throw error;
  });
}
