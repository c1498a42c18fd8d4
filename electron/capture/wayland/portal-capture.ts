/** Captures outputs through the portals, as GNOME and KDE require. */
import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import { cropRaster, toRasterRegion, type Raster } from '../../shared/raster.ts';
import { readFrameRect } from './frame-buffer.ts';
import type { Output } from './outputs.ts';
import { locateInScreenshot, takeScreenshot } from './portal-screenshot.ts';
import { openScreenCast, rejectUnsharedOutput } from './screen-cast.ts';

/** The time for the desktop's sharing dialog to fade out. */
const DIALOG_CLOSE_MS = 400;

/** One request runs at a time, so that no screenshot shows the dialog of another. */
const runInTurn = pLimit(1);

/** Returns a function whose concurrent calls share one run of callback. */
function shareWhilePending<T>(callback: () => Promise<T>): () => Promise<T> {
  let pending: Promise<T> | undefined;
  return () => (pending ??= runInTurn(callback).finally(() => (pending = undefined)));
}

/** Takes the shared outputs from requested, which may grow while the user chooses what to share. */
async function captureSharedOutputs(
  outputs: Output[],
  requested: Set<Output>,
): Promise<Map<Output, Raster>> {
  const controller = new AbortController();
  try {
    const screenCast = await openScreenCast(outputs, controller.signal);
    const dialogClosing = setTimeout(DIALOG_CLOSE_MS);
    const entries = screenCast.sharedOutputs
      .filter((output) => requested.delete(output))
      .map(async (output) => {
        const getFrame = await screenCast.streamOutput(output, () => undefined);
        await dialogClosing;
        return [output, readFrameRect(getFrame(), output.size)] as const;
      });
    return new Map(await Promise.all(entries));
  } finally {
    controller.abort();
  }
}

/** Returns a function that gives RGBA pixels. An output that a screenshot resamples is read from a stream. */
export function createPortalCapturer(outputs: Output[]): (output: Output) => Promise<Raster> {
  const getScreenshot = shareWhilePending(takeScreenshot);
  const requested = new Set<Output>();
  const getStreamFrames = shareWhilePending(() => captureSharedOutputs(outputs, requested));
  return async (output) => {
    const location = locateInScreenshot(output, outputs);
    if (location) {
      const image = await getScreenshot();
      if (image.width === location.imageSize.width && image.height === location.imageSize.height)
        return cropRaster(toRasterRegion(image), location.rect);
    }
    requested.add(output);
    return (await getStreamFrames()).get(output) ?? rejectUnsharedOutput(output);
  };
}
