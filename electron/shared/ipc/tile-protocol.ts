/** A tile port's messages. The renderer posts a View, and the scheduler posts TileUpdates. */
import type { Point, Rect } from '../geometry.ts';
import type { RasterRegion } from '../raster.ts';

export interface TilePixels extends RasterRegion {
  /** Whether the tile is from the slower model that refines a view at rest. */
  isRefined?: boolean;
  /** Whether the tile replaces one that shows the same source pixels. */
  fadesIn?: boolean;
}

export interface TileUpdate {
  /** The newest source pixels in and around the view. They replace the previous ones. */
  source?: { pixels: RasterRegion; area: Rect };
  /** If set, the tiles start a new layer, and all earlier tiles are outdated. */
  layer?: { zoom: number; redactionKey: string };
  /** RGBA tiles by position key. Each replaces the tile at its position; undefined removes it. */
  tiles: Map<string, TilePixels | undefined>;
  /** By position key, the new corner of each tile whose content has scrolled. */
  moves?: Map<string, Point>;
  /** Whether the magnifier's own window covers the pixels that it should show. */
  isBlocked: boolean;
}
