/** Captures screens, windows and regions for the app. */
import { toPhysicalRect } from '../capture/coordinates.ts';
import { captureRegion, listScreens } from '../capture/screens.ts';
import { runWithWindows } from '../capture/windows.ts';
import { IS_MAC, IS_WAYLAND } from '../platform/os.ts';
import type { CaptureSource } from '../shared/ipc/app-state.ts';
import type { CaptureTarget, FrozenTarget } from '../shared/ipc/capture-service.ts';
import type { Raster } from '../shared/raster.ts';
import { createThumbnail } from './thumbnail.ts';

const THUMBNAIL_SIDE = 400;

function getById<T extends { id: number }>(
  candidates: T[],
  kind: CaptureSource['kind'],
  id: number,
): T {
  const match = candidates.find((candidate) => candidate.id === id);
  if (match) return match;
  // macOS lists only the windows of the space that is showing.
  const advice =
    kind === 'window' && IS_MAC
      ? '; if it is in full screen or on another space, capture a region'
      : '';
  throw new Error(`that ${kind} is no longer there${advice}`);
}

export async function captureTarget(target: Exclude<CaptureTarget, FrozenTarget>): Promise<Raster> {
  if (target.kind === 'region')
    return captureRegion(toPhysicalRect(target.rect), await listScreens());
  const { kind, id } = target;
  if (kind === 'screen') return getById(await listScreens(), kind, id).capturePixels();
  return runWithWindows((windows) => getById(windows, kind, id).capturePixels());
}

async function captureThumbnail(source: {
  capturePixels(): Promise<Raster>;
}): Promise<string | undefined> {
  const raster = await source.capturePixels().catch(() => undefined);
  return raster && createThumbnail(raster, THUMBNAIL_SIDE);
}

export async function listScreenSources(): Promise<CaptureSource[]> {
  const sources: CaptureSource[] = [];
  for (const [index, screen] of (await listScreens()).entries()) {
    const title = `Screen ${index + 1} (${screen.bounds.width} × ${screen.bounds.height})`;
    // A Wayland portal would flash the screen or ask for permission for each thumbnail.
    const thumbnail = IS_WAYLAND ? undefined : await captureThumbnail(screen);
    sources.push({ kind: 'screen', id: screen.id, title, thumbnail });
  }
  return sources;
}

export function listWindowSources(
  appPid: number,
  signal: AbortSignal,
  onSources: (sources: CaptureSource[]) => void,
): Promise<void> {
  return runWithWindows(async (windows) => {
    const sources = windows.map(({ id, title }): CaptureSource => ({ kind: 'window', id, title }));
    onSources(sources);
    for (const [index, window] of windows.entries()) {
      if (signal.aborted) return;
      sources[index].thumbnail = await captureThumbnail(window);
      onSources(sources);
    }
  }, appPid);
}
