/** Reads a magnifier's pixels. They are always exact, and never converted to YUV. */
import { toPhysicalRect } from '../capture/coordinates.ts';
import { captureRegion, listScreens } from '../capture/screens.ts';
import { getWindowById } from '../capture/windows.ts';
import { openScreenReader } from '../capture/x11/live.ts';
import { IS_WAYLAND, IS_X11 } from '../platform/os.ts';
import type { Rect } from '../shared/geometry.ts';
import type { FrameSourceRequest } from '../shared/ipc/magnifier-service.ts';
import { cropRaster, toRasterRegion, type Raster, type RasterRegion } from '../shared/raster.ts';

export type FrameSource = {
  /** Returns the time between reads when no change has been reported. */
  getIntervalMs(isMoving: boolean): number;
  reportsDamage?: boolean;
} & (
  | { isWhole: true; readPixels(): Promise<RasterRegion> }
  /** rect is in desktop coordinates. */
  | { isWhole: false; readPixels(rect: Rect): Promise<Raster> }
);

/** X11 reports changes, except for some compositors' and a covered window's. */
function getIntervalMs(isMoving: boolean): number {
  if (isMoving) return 33;
  return IS_X11 ? 250 : 100;
}

const convertToRgba = (raster: Raster): RasterRegion =>
  cropRaster(toRasterRegion(raster), undefined, 4);

export async function openFrameSource(
  request: FrameSourceRequest,
  signal: AbortSignal,
  onDamage: (rect: Rect) => void,
): Promise<FrameSource> {
  const screens = await listScreens();
  const readRegion = async (rect: Rect): Promise<RasterRegion> =>
    convertToRgba(await captureRegion(toPhysicalRect(rect), screens));
  if (request.kind === 'still') {
    const still = await readRegion(request.area);
    return {
      isWhole: true,
      getIntervalMs: () => Infinity,
      readPixels: () => Promise.resolve(still),
    };
  }
  const x11Reader = IS_X11 ? await openScreenReader(signal, onDamage) : undefined;
  if (request.kind === 'desktop') {
    const readPixels = IS_WAYLAND
      ? await (await import('../capture/wayland/screens.ts')).openStreamReader(signal, onDamage)
      : (x11Reader ?? readRegion);
    return { isWhole: false, reportsDamage: IS_X11 || IS_WAYLAND, getIntervalMs, readPixels };
  }
  const window = getWindowById(request.id);
  return {
    isWhole: true,
    getIntervalMs,
    readPixels: async () => convertToRgba(await window.capturePixels()),
  };
}
