/** Reads outputs with the wlr-screencopy protocol, which sway, Hyprland, niri and others have. */
import { setTimeout } from 'node:timers/promises';
import type { Raster } from '../../shared/raster.ts';
import type { EventReader, WaylandConnection } from './connection.ts';
import {
  readFrameRect,
  XBGR,
  XRGB,
  type FrameBuffer,
  type GetFrame,
  type PixelFormat,
} from './frame-buffer.ts';
import type { Output } from './outputs.ts';
import { createShmBuffer, type ShmLayout } from './shm-buffer.ts';
import { encodeWords } from './unix-socket.ts';

const MANAGER = { name: 'zwlr_screencopy_manager_v1', version: 2, captureOutput: 0 };
const FRAME = { copy: 0, destroy: 1, copyWithDamage: 2 };
const FRAME_EVENTS = { buffer: 0, flags: 1, ready: 2, failed: 3 };
const [WITHOUT_CURSOR, Y_INVERT_FLAG] = [0, 1];
/** Each frame makes the compositor read the whole output back from the GPU. */
const MIN_FRAME_INTERVAL_MS = 25;

/** By DRM fourcc, without the first letter where X and A only say whether there is alpha. */
const FORMATS: Partial<Record<string, PixelFormat>> = {
  R24: XRGB,
  B24: XBGR,
  R30: { bytesPerPixel: 4, shifts: [22, 12, 2] },
  B30: { bytesPerPixel: 4, shifts: [2, 12, 22] },
  RG24: { ...XRGB, bytesPerPixel: 3 },
  BG24: { ...XBGR, bytesPerPixel: 3 },
};

export function getPixelFormat(formatCode: number): PixelFormat {
  // wl_shm has the codes 0 and 1 for ARGB8888 and XRGB8888.
  if (formatCode <= 1) return XRGB;
  const fourcc = encodeWords(formatCode).toString('latin1');
  const format = FORMATS[fourcc.replace(/^[XA]/, '')];
  if (!format) throw new Error(`the screen's pixel format ${fourcc} is not supported`);
  return format;
}

export function hasScreencopy(connection: WaylandConnection): boolean {
  return (connection.findGlobal(MANAGER.name)?.version ?? 0) >= MANAGER.version;
}

/** Returns a function that copies a frame. Two buffers alternate, so the previous frame stays whole. */
function createFrameCopier(
  connection: WaylandConnection,
  { objectId, transform }: Output,
): (waitsForDamage: boolean) => Promise<FrameBuffer> {
  const managerId = connection.bindGlobal(MANAGER.name, MANAGER.version);
  const buffers: { id: number; fd: number; layout: ShmLayout }[] = [];
  let frameCount = 0;
  return async (waitsForDamage) => {
    const [offer, copy] = [Promise.withResolvers<ShmLayout>(), Promise.withResolvers<void>()];
    const failure = Promise.withResolvers<never>();
    const waitForEvent = <T>(event: Promise<T>, timeoutMs?: number): Promise<T> =>
      connection.waitFor(
        Promise.race([event, failure.promise]),
        'a frame of the screen',
        timeoutMs,
      );
    let isYInverted = false;
    const handlers = {
      [FRAME_EVENTS.buffer]: (event: EventReader) =>
        offer.resolve({
          formatCode: event.readUint(),
          width: event.readUint(),
          height: event.readUint(),
          stride: event.readUint(),
        }),
      [FRAME_EVENTS.flags]: (event: EventReader) =>
        (isYInverted = Boolean(event.readUint() & Y_INVERT_FLAG)),
      [FRAME_EVENTS.ready]: () => copy.resolve(),
      [FRAME_EVENTS.failed]: () =>
        failure.reject(new Error("the compositor didn't copy the screen, which may be turned off")),
    };
    const frameId = connection.sendRequest(
      managerId,
      MANAGER.captureOutput,
      handlers,
      WITHOUT_CURSOR,
      objectId,
    );
    const layout = await waitForEvent(offer.promise);
    const format = getPixelFormat(layout.formatCode);
    const index = frameCount++ % 2;
    if (JSON.stringify(buffers[index]?.layout) !== JSON.stringify(layout))
      buffers[index] = { ...createShmBuffer(connection, layout), layout };
    const { id, fd } = buffers[index];
    connection.sendRequest(frameId, waitsForDamage ? FRAME.copyWithDamage : FRAME.copy, id);
    await waitForEvent(copy.promise, waitsForDamage ? Infinity : undefined);
    connection.sendRequest(frameId, FRAME.destroy);
    return { ...layout, fd, byteOffset: 0, format, transform, isYInverted };
  };
}

export async function copyOutput(connection: WaylandConnection, output: Output): Promise<Raster> {
  return readFrameRect(await createFrameCopier(connection, output)(false), output.size);
}

/** Calls onChange after each new frame and after a failure, until the connection closes. */
export async function streamOutput(
  connection: WaylandConnection,
  output: Output,
  onChange: () => void,
): Promise<GetFrame> {
  const copyFrame = createFrameCopier(connection, output);
  let frame = await copyFrame(false);
  let failure: Error | undefined;
  async function copyChangedFrames(): Promise<never> {
    for (;;) {
      const interval = setTimeout(MIN_FRAME_INTERVAL_MS);
      frame = await copyFrame(true);
      onChange();
      await interval;
    }
  }
  copyChangedFrames().catch((error: Error) => {
    failure = error;
    onChange();
  });
  return () => {
    connection.signal.throwIfAborted();
    if (failure) throw failure;
    return frame;
  };
}
