/** Lists the screens, and captures regions of the desktop. */
import { Monitor } from 'node-screenshots';
import { IS_WAYLAND } from '../platform/os.ts';
import { intersectRects, type Rect } from '../shared/geometry.ts';
import { copyRect, createBlankRaster, createCompactCopy, type Raster } from '../shared/raster.ts';
import { captureRgba } from './capture-raster.ts';
import { formatRect, toPhysicalRect, type PhysicalRect } from './coordinates.ts';
import { assertCapturePermitted } from './permission.ts';
import { readExactScreenBounds } from './x11/connection.ts';

export interface Screen {
  id: number;
  bounds: PhysicalRect;
  /** In the compositor's coordinates, on Wayland only. */
  logicalBounds?: Rect;
  /** Has no alpha if every pixel is opaque. */
  capturePixels(): Promise<Raster>;
  captureRgba(): Promise<Raster>;
}

/** Converts a monitor's bounds from the operating system's units to physical pixels. */
function scaleMonitorBounds(
  monitor: Monitor,
  originScale: number,
  sizeScale: number,
): PhysicalRect {
  return toPhysicalRect({
    x: Math.round(monitor.x() * originScale),
    y: Math.round(monitor.y() * originScale),
    width: Math.round(monitor.width() * sizeScale),
    height: Math.round(monitor.height() * sizeScale),
  });
}

function getPhysicalBounds(monitors: Monitor[], exactBounds: PhysicalRect[]): PhysicalRect[] {
  if (process.platform === 'win32')
    return monitors.map((monitor) => scaleMonitorBounds(monitor, 1, 1));
  // macOS positions screens in points. Multiplying origins by the maximum scale prevents overlaps.
  const maxScale = Math.max(...monitors.map((monitor) => monitor.scaleFactor()));
  return monitors.map((monitor) => {
    const approximateBounds = scaleMonitorBounds(monitor, maxScale, monitor.scaleFactor());
    const isNear = (bounds: PhysicalRect): boolean =>
      (['x', 'y', 'width', 'height'] as const).every(
        (key) => Math.abs(bounds[key] - approximateBounds[key]) <= Math.ceil(maxScale),
      );
    return exactBounds.find(isNear) ?? approximateBounds;
  });
}

async function listMonitorReaders(): Promise<Omit<Screen, 'capturePixels'>[]> {
  assertCapturePermitted();
  const exactBounds = process.platform === 'linux' ? await readExactScreenBounds() : [];
  const monitors = Monitor.all().sort((a, b) => Number(b.isPrimary()) - Number(a.isPrimary()));
  return getPhysicalBounds(monitors, exactBounds).map((bounds, i) => ({
    id: monitors[i].id(),
    bounds,
    captureRgba: () => captureRgba(monitors[i]),
  }));
}

/** The primary screen comes first, or on Wayland the leftmost. Screens that mirror each other count once. */
export async function listScreens(): Promise<Screen[]> {
  const readers = await (IS_WAYLAND
    ? (await import('./wayland/screens.ts')).listOutputReaders()
    : listMonitorReaders());
  const screens = readers.map((reader): Screen => ({
    ...reader,
    capturePixels: async () => createCompactCopy(await reader.captureRgba()),
  }));
  return [...new Map(screens.map((screen) => [formatRect(screen.bounds), screen])).values()];
}

/** On Wayland an overlay can open on only one screen, whose id this gives. Elsewhere it gives undefined. */
export async function findOverlayScreenId(): Promise<number | undefined> {
  if (!IS_WAYLAND) return undefined;
  return (await import('./wayland/active-output.ts')).findActiveOutputId();
}

/** Returns the first screen if none has id. */
export const getScreenById = <T extends Screen>(screens: T[], id?: number): T =>
  screens.find((screen) => screen.id === id) ?? screens[0];

/** region may span several screens. Rejects if any of it is outside them. */
export async function captureRegion(region: PhysicalRect, screens: Screen[]): Promise<Raster> {
  const intersections = screens.flatMap((screen) => {
    const rect = intersectRects(screen.bounds, region);
    return rect ? [{ screen, rect }] : [];
  });
  const coveredPixelCount = intersections.reduce(
    (sum, { rect }) => sum + rect.width * rect.height,
    0,
  );
  if (coveredPixelCount < region.width * region.height) {
    const desktopBounds = screens.map(({ bounds }) => formatRect(bounds)).join(' and ');
    throw new Error(
      `the region ${formatRect(region)} is not within the desktop, which is ${desktopBounds}`,
    );
  }
  const output = createBlankRaster(region, 3, new Uint8Array());
  const rasters = await Promise.all(intersections.map(({ screen }) => screen.captureRgba()));
  for (const [index, { screen, rect }] of intersections.entries()) {
    const { x, y } = screen.bounds;
    const frame = { ...rasters[index], x, y };
    if (frame.width !== screen.bounds.width || frame.height !== screen.bounds.height) {
      throw new Error(
        `expected a ${screen.bounds.width}×${screen.bounds.height} image from the screen at ${x},${y}, got ${frame.width}×${frame.height}; capture it again`,
      );
    }
    copyRect(frame, { ...output, x: region.x, y: region.y }, rect);
  }
  return output;
}
