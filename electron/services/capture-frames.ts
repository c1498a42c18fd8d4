/** The frozen screens, from which a region is cropped once it is selected. */
import { getScreenById, listScreens } from '../capture/screens.ts';
import { runWithWindows } from '../capture/windows.ts';
import { getSize } from '../shared/geometry.ts';
import type { FrozenScreen, FrozenTarget } from '../shared/ipc/capture-service.ts';
import { createCompactCopy, cropRaster, toRasterRegion, type Raster } from '../shared/raster.ts';

export class FrozenFrames {
  /** RGBA, which an overlay draws without a conversion. By screen id. */
  readonly #frames = new Map<number, Raster>();

  async freezeScreens(screenId?: number): Promise<FrozenScreen[]> {
    const allScreens = await listScreens();
    const screens = screenId === undefined ? allScreens : [getScreenById(allScreens, screenId)];
    return Promise.all(
      screens.map(async (screen) => {
        const frame = await screen.captureRgba();
        this.#frames.set(screen.id, frame);
        const { id, bounds, logicalBounds } = screen;
        return { id, bounds, logicalBounds, frameSize: getSize(frame) };
      }),
    );
  }

  getFrame(screenId: number): Raster {
    const frame = this.#frames.get(screenId);
    if (frame) return frame;
    throw new Error('the frozen screen was lost when the engine restarted: capture it again');
  }

  /** A window that has closed since the screen was frozen is cropped from the frame. */
  async captureTarget({ screenId, rect, windowId }: FrozenTarget): Promise<Raster> {
    const windowRaster =
      windowId !== undefined &&
      (await runWithWindows(async (windows) =>
        windows.find(({ id }) => id === windowId)?.capturePixels(),
      ));
    return (
      windowRaster || createCompactCopy(cropRaster(toRasterRegion(this.getFrame(screenId)), rect))
    );
  }

  releaseFrames(): void {
    this.#frames.clear();
  }
}
