/** Applies a view's redactions to a source's frame, so that no tile is upscaled from a hidden pixel. */
import { redactRaster } from '../shared/raster.ts';
import { getRedactionKey, type View } from '../shared/view.ts';
import type { Cell, SourceFrame } from './tile-source.ts';

export class ViewRedactor {
  #cached?: { original: SourceFrame; redactionKey: string; frame: SourceFrame };

  redactFrame(original: SourceFrame, view: View): SourceFrame {
    const redactionKey = getRedactionKey(view);
    if (!redactionKey) return original;
    if (this.#cached?.original !== original || this.#cached.redactionKey !== redactionKey) {
      const frame: SourceFrame = {
        pixels: redactRaster(original.pixels, view.redactions!),
        area: original.area,
        getMapping: (zoom) => original.getMapping(zoom),
      };
      this.#cached = { original, redactionKey, frame };
    }
    return this.#cached.frame;
  }

  /** A source's cache keys describe its own pixels, which may be equal at several positions. */
  redactCells(cells: Cell[], view: View): Cell[] {
    const redactionKey = getRedactionKey(view);
    if (!redactionKey) return cells;
    return cells.map((cell) => ({
      ...cell,
      cacheKey: `${cell.cacheKey} ${cell.positionKey} ${redactionKey}`,
    }));
  }
}
