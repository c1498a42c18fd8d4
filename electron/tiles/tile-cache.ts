/** Upscales cells, a rectangular strip of neighbours at a time, and caches each tile by its cell's key. */
import { availableParallelism } from 'node:os';
import { LRUCache } from 'lru-cache';
import { getBoundingRect, type Rect } from '../shared/geometry.ts';
import { cropRaster, type RasterRegion } from '../shared/raster.ts';
import { getOutputRect, type ScaleMapping } from '../shared/scale-mapping.ts';
import { groupIntoBlocks } from './cell-blocks.ts';
import type { Cell, SourceFrame } from './tile-source.ts';

const CORE_COUNT = availableParallelism();
/** More than the tiles of a 4K screen and its surroundings. */
const MAX_CACHE_BYTES = 96e6;
const ENTRY_OVERHEAD_BYTES = 300;
const MIN_BLOCK_CELL_COUNT = 3;
/** One running and one queued for each core. */
const MAX_STRIP_COUNT = 2 * CORE_COUNT;

export interface CacheLimits {
  maxByteCount?: number;
  maxStripCount?: number;
}

export type UpscaleTile = (
  source: RasterRegion,
  tile: Rect,
  mapping: ScaleMapping,
) => Promise<RasterRegion>;

export class TileCache {
  readonly #tiles: LRUCache<string, RasterRegion>;
  readonly #maxStripCount: number;
  readonly #pendingKeys = new Set<string>();
  readonly #upscaleTile: UpscaleTile;
  #stripCount = 0;

  constructor(
    upscaleTile: UpscaleTile,
    { maxByteCount = MAX_CACHE_BYTES, maxStripCount = MAX_STRIP_COUNT }: CacheLimits = {},
  ) {
    this.#tiles = new LRUCache({
      maxSize: maxByteCount,
      sizeCalculation: ({ data }) => data.length + ENTRY_OVERHEAD_BYTES,
    });
    this.#maxStripCount = maxStripCount;
    this.#upscaleTile = upscaleTile;
  }

  /** Returns the RGBA tile of cell, positioned in the enlarged area, if it is cached. */
  getTile(cell: Cell, frame: SourceFrame, zoom: number): RasterRegion | undefined {
    const tile = this.#tiles.get(cell.cacheKey);
    return tile && { ...tile, ...getOutputRect(cell, frame.getMapping(zoom)) };
  }

  /**
   * Starts the strips nearest to focus, up to maxStripCount in progress. cells must be in row
   * order. Returns a promise for each strip.
   */
  startStrips(cells: Cell[], frame: SourceFrame, zoom: number, focus: Rect): Promise<void>[] {
    const slotCount = this.#maxStripCount - this.#stripCount;
    if (slotCount <= 0) return [];
    const claimedKeys = new Set(this.#pendingKeys);
    const newCells = cells.filter(
      ({ cacheKey }) => !claimedKeys.has(cacheKey) && claimedKeys.add(cacheKey),
    );
    // A few cells, as a row that scrolls in, are divided among the cores.
    const maxCellCount = Math.max(MIN_BLOCK_CELL_COUNT, Math.ceil(newCells.length / CORE_COUNT));
    const strips = groupIntoBlocks(newCells, zoom, maxCellCount);
    const getDistance = (strip: Cell[]): number => {
      const { x, y, width, height } = getBoundingRect(strip[0], strip.at(-1)!);
      return Math.hypot(
        2 * (x - focus.x) + width - focus.width,
        2 * (y - focus.y) + height - focus.height,
      );
    };
    return strips
      .sort((a, b) => getDistance(a) - getDistance(b))
      .slice(0, slotCount)
      .map((strip) => this.#upscaleStrip(strip, frame, zoom));
  }

  async #upscaleStrip(cells: Cell[], frame: SourceFrame, zoom: number): Promise<void> {
    const mapping = frame.getMapping(zoom);
    this.#stripCount++;
    for (const { cacheKey } of cells) this.#pendingKeys.add(cacheKey);
    try {
      const strip = await this.#upscaleTile(
        frame.pixels,
        getBoundingRect(cells[0], cells.at(-1)!),
        mapping,
      );
      for (const cell of cells)
        this.#tiles.set(cell.cacheKey, cropRaster(strip, getOutputRect(cell, mapping), 4));
    } finally {
      this.#stripCount--;
      for (const { cacheKey } of cells) this.#pendingKeys.delete(cacheKey);
    }
  }
}
