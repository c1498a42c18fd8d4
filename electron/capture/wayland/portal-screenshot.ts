/** The Screenshot portal gives the whole desktop as one image, at the largest scale of any output. */
import { readFile, rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { Variant } from 'dbus-native';
import { PNG } from 'pngjs';
import { rethrowWithContext } from '../../platform/errors.ts';
import { getBoundingRect, translateRect, type Rect, type Size } from '../../shared/geometry.ts';
import type { Raster } from '../../shared/raster.ts';
import type { OutputGeometry } from './outputs.ts';
import { Portal } from './portal.ts';

const TOLERANCE_PX = 0.01;

/** Returns where a screenshot has the exact pixels of output, or undefined if it resamples them. */
export function locateInScreenshot(
  { logicalBounds, size }: OutputGeometry,
  outputs: OutputGeometry[],
): { rect: Rect; imageSize: Size } | undefined {
  const scale = Math.max(...outputs.map((other) => other.size.width / other.logicalBounds.width));
  const desktop = outputs.map((other) => other.logicalBounds).reduce(getBoundingRect);
  const { x, y, width, height } = translateRect(logicalBounds, desktop, -1);
  const toPixels = (length: number): number => Math.round(length * scale);
  const isAligned = [x, y, width, height, desktop.width, desktop.height].every(
    (length) => Math.abs(length * scale - toPixels(length)) < TOLERANCE_PX,
  );
  if (!isAligned || toPixels(width) !== size.width || toPixels(height) !== size.height)
    return undefined;
  return {
    rect: { x: toPixels(x), y: toPixels(y), ...size },
    imageSize: { width: toPixels(desktop.width), height: toPixels(desktop.height) },
  };
}

/** Returns RGBA pixels. The portal's file, which GNOME puts among the user's pictures, is deleted. */
export async function takeScreenshot(): Promise<Raster> {
  using portal = new Portal('Screenshot');
  const { uri } = await portal.sendRequest<{ uri: string }>('Screenshot', 's', [''], {
    interactive: new Variant('b', false),
  });
  const path = fileURLToPath(uri);
  const { width, height, data } = await readFile(path)
    .finally(() => rm(path, { force: true }))
    .then((bytes) => PNG.sync.read(bytes))
    .catch(rethrowWithContext(`can't read and delete the desktop's screenshot ${path}`));
  return { width, height, channels: 4, data };
}
