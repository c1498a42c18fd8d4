/** What the tile scheduler reads from: a document, or a live screen. */
import type { Rect } from '../shared/geometry.ts';
import type { RasterRegion } from '../shared/raster.ts';
import type { ScaleMapping } from '../shared/scale-mapping.ts';
import type { View } from '../shared/view.ts';

/** The source rectangle of one tile. */
export interface Cell extends Rect {
  /** Differs between any two cells of one frame. */
  positionKey: string;
  /** Equal only for cells that have the same output. */
  cacheKey: string;
}

/** The source's pixels at one moment. */
export interface SourceFrame {
  /** All of area, or a part of it, addressed from area's corner. */
  readonly pixels: RasterRegion;
  readonly area: Rect;
  getMapping(zoom: number): ScaleMapping;
}

export interface TileSource {
  /** The latest frame. */
  readonly frame?: SourceFrame;
  /** Whether the source has changed since frame was read. */
  readonly isStale: boolean;
  /** Whether the last read failed because the magnifier's window covered the source. */
  readonly isBlocked: boolean;
  /** Whether the content changes continuously, as in scrolling. */
  readonly isMoving?: boolean;
  getMsUntilRead(view?: View): number;
  /** Resolves with the frame if it differs from the previous one. */
  readFrame(view?: View): Promise<SourceFrame | undefined>;
  /** Returns the cells of frame in and around view, row by row. */
  listCells(view: View): Cell[];
}
