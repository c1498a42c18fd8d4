/** Upscales rasters by distributing their tiles among worker threads. */
import { getErrorMessage } from '../platform/errors.ts';
import { getUnsupportedReason, type Device } from '../shared/devices.ts';
import {
  getBoundingRect,
  getPixelCount,
  getSize,
  splitIntoTiles,
  splitRect,
  type Point,
  type Rect,
} from '../shared/geometry.ts';
import type { ProgressOptions } from '../shared/progress.ts';
import {
  assertValidRaster,
  createSharedRaster,
  toRasterRegion,
  type Raster,
  type RasterRegion,
} from '../shared/raster.ts';
import { movePixels, type RasterUpdate } from '../shared/raster-update.ts';
import {
  getOutputRect,
  getOutputSize,
  MIN_SCALE,
  type ScaleMapping,
} from '../shared/scale-mapping.ts';
import { findOutputChanges, scaleOffset } from './changed-tiles.ts';
import { PROVIDERS } from './devices/providers.ts';
import type { Model } from './models/model.ts';
import { isIdentityMapping } from './pixels/supersampling.ts';
import { ThreadPool } from './thread-pool.ts';
import type { FeatureCache, TileOptions, TileOutput } from './tile-upscaler.ts';

/** In input and in output pixels. Both bound a tile's memory and the latency of cancellation. */
const MAX_TILE_SIDE = 256;
const MAX_OUTPUT_TILE_SIDE = 1024;
/** An image of one tile is split between two threads if it has at least this many pixels. */
const MIN_SPLIT_PIXEL_COUNT = 64 * 64;
/** With fewer tiles in a band, the threads would often wait for its last tile, so two bands run at once. */
const MIN_TILES_PER_THREAD = 6;

export interface EngineOptions extends ProgressOptions, Pick<TileOptions, 'maxMargin'> {
  /** Runs the model even at scale 1, where the input is otherwise copied unchanged. */
  restore?: boolean;
  /** In input pixels. The output doesn't depend on it. */
  tileSide?: number;
}

export interface UpdateOptions extends EngineOptions {
  /** How far content has moved, along one axis. Its output is then moved instead of computed. */
  scrollOffset?: Point;
}

function getTileSide(scale: number, options: EngineOptions): number {
  return options.tileSide ?? Math.min(MAX_TILE_SIDE, Math.floor(MAX_OUTPUT_TILE_SIDE / scale));
}

function toSharedMemory(region: RasterRegion): RasterRegion {
  if (region.data.buffer instanceof SharedArrayBuffer) return region;
  const { data } = createSharedRaster(region, region.channels, region.data);
  data.set(region.data);
  return { ...region, data };
}

export class Engine implements AsyncDisposable {
  readonly model: Model;
  readonly device: Device;
  readonly #pool: ThreadPool;

  private constructor(model: Model, device: Device, isLazy: boolean) {
    this.model = model;
    this.device = device;
    this.#pool = new ThreadPool(model, device, isLazy);
  }

  /**
   * Rejects if device can't run model, or if its output differs from the CPU's. A lazy engine starts
   * sooner, and uses every core only after startAllThreads.
   */
  static async open(model: Model, device: Device, isLazy = false): Promise<Engine> {
    const unsupportedReason = getUnsupportedReason(device, process);
    if (unsupportedReason) throw new Error(unsupportedReason);
    const engine = new Engine(model, device, isLazy);
    try {
      await engine.#pool.initializeThreads();
      return engine;
    } catch (cause) {
      await engine.close();
      const { knownError } = PROVIDERS[device];
      const message = getErrorMessage(cause);
      const isKnown = knownError && message.includes(knownError.substring);
      throw new Error(isKnown ? knownError.explanation : message, { cause });
    }
  }

  startAllThreads(): void {
    this.#pool.startAllThreads();
  }

  async upscaleRaster(input: Raster, scale: number, options: EngineOptions = {}): Promise<Raster> {
    return (await this.upscaleRasterToScales(input, [scale], options))[0];
  }

  /** Returns the output of upscaleRaster for each of scales. Each tile is encoded only once. */
  async upscaleRasterToScales(
    input: Raster,
    scales: number[],
    options: EngineOptions = {},
  ): Promise<Raster[]> {
    const { width, height, channels, data } = input;
    assertValidRaster(input);
    const outputSizes = scales.map((scale) => getOutputSize(input, scale));
    options.signal?.throwIfAborted();
    const outputs = outputSizes.map((size) => createSharedRaster(size, channels, data));
    const tiles = splitIntoTiles(input, getTileSide(Math.max(MIN_SCALE, ...scales), options));
    // A single tile would leave every core but one idle.
    const shouldSplit =
      tiles.length === 1 &&
      this.#pool.threadCount > 1 &&
      !options.tileSide &&
      width * height >= MIN_SPLIT_PIXEL_COUNT;
    await this.#upscaleTiles(input, outputs, shouldSplit ? splitRect(tiles[0]) : tiles, options);
    return outputs;
  }

  /**
   * Yields the output of upscaleRaster in bands of whole rows, from the top, while the next ones are
   * computed. A band is valid until the next is requested.
   */
  async *upscaleInBands(
    input: Raster,
    scale: number,
    options: EngineOptions = {},
  ): AsyncGenerator<Raster> {
    assertValidRaster(input);
    const mapping = { inputSize: getSize(input), outputSize: getOutputSize(input, scale) };
    if (!options.restore && isIdentityMapping(mapping)) {
      yield await this.upscaleRaster(input, scale, options);
      return;
    }
    const source = toSharedMemory(toRasterRegion(input));
    const tileRows = [
      ...Map.groupBy(splitIntoTiles(input, getTileSide(scale, options)), ({ y }) => y).values(),
    ];
    const rects = tileRows.map((tiles) => getOutputRect(tiles.reduce(getBoundingRect), mapping));
    const bufferSize = {
      ...mapping.outputSize,
      height: rects.reduce((max, { height }) => Math.max(max, height), 0),
    };
    // The caller holds one band, and the others are in progress.
    const bufferCount = tileRows[0].length >= MIN_TILES_PER_THREAD * this.#pool.threadCount ? 2 : 3;
    const buffers = rects
      .slice(0, bufferCount)
      .map(() => createSharedRaster(bufferSize, input.channels, input.data));
    const controller = new AbortController();
    const signal = AbortSignal.any([controller.signal, options.signal ?? []].flat());
    const bands: Promise<Raster>[] = [];
    let progress = 0;
    const startBand = async (index: number): Promise<Raster> => {
      const { channels, data } = buffers[index % bufferCount];
      const rect = rects[index];
      const target = { ...rect, channels, data: data.subarray(0, getPixelCount(rect) * channels) };
      await this.#runTiles(source, [{ target, mapping }], tileRows[index], { signal }, () =>
        options.onProgress?.(++progress / (tileRows.length * tileRows[0].length)),
      );
      return target;
    };
    try {
      for (const index of rects.keys()) {
        while (bands.length < Math.min(rects.length, index + bufferCount)) {
          const band = startBand(bands.length);
          // The error is thrown when the band is awaited.
          band.catch(() => undefined);
          bands.push(band);
        }
        yield await bands[index];
      }
    } finally {
      controller.abort();
      await Promise.allSettled(bands);
    }
  }

  /**
   * Updates output, which upscaleRaster returned for previous, to the output for current. Returns
   * what was changed in output.
   */
  async updateOutput(
    output: Raster,
    previous: Raster,
    current: Raster,
    options: UpdateOptions = {},
  ): Promise<RasterUpdate> {
    const mapping = { inputSize: current, outputSize: output };
    const outputOffset = options.scrollOffset && scaleOffset(options.scrollOffset, mapping);
    const { tiles, movedRects } = findOutputChanges(previous, current, {
      margin: Math.min(this.model.margin, options.maxMargin ?? Infinity),
      tileSide: getTileSide(output.width / current.width, options),
      offset: outputOffset && options.scrollOffset,
    });
    const toOutputRect = (rect: Rect): Rect => getOutputRect(rect, mapping);
    const move = outputOffset && { rects: movedRects.map(toOutputRect), offset: outputOffset };
    if (move) movePixels(output.data, output.width, output.channels, move);
    if (tiles.length > 0) await this.#upscaleTiles(current, [output], tiles, options);
    return { move, writtenRects: tiles.map(toOutputRect) };
  }

  /** Like updateOutput, but returns one bounding rectangle, or undefined if the inputs are equal. */
  async upscaleChangedTiles(
    output: Raster,
    previous: Raster,
    current: Raster,
    options: EngineOptions = {},
  ): Promise<Rect | undefined> {
    const { writtenRects } = await this.updateOutput(output, previous, current, options);
    return writtenRects.length > 0 ? writtenRects.reduce(getBoundingRect) : undefined;
  }

  /**
   * Returns one tile of the output of upscaleRaster, without allocating the rest. source must
   * contain tile and the model's margin.
   */
  async upscaleTile(
    source: RasterRegion,
    tile: Rect,
    mapping: ScaleMapping,
    featureCache?: FeatureCache,
  ): Promise<RasterRegion> {
    const outputRect = getOutputRect(tile, mapping);
    const target = {
      ...outputRect,
      ...createSharedRaster(outputRect, source.channels, source.data),
    };
    await this.#pool.runConcurrently(1, () =>
      this.#pool.runTask('upscaleTile', {
        source: toSharedMemory(source),
        tile,
        outputs: [{ target, mapping }],
        featureCache,
      }),
    );
    return target;
  }

  /** Returns the confidence of each pixel of tile, from 0 to 255, or undefined if the model has none. */
  async computeConfidence(
    source: RasterRegion,
    tile: Rect,
    mapping: ScaleMapping,
  ): Promise<Uint8Array | undefined> {
    const [confidences] = await this.#pool.runConcurrently(1, () =>
      this.#pool.runTask('computeConfidence', { source, tile, mapping }),
    );
    return confidences;
  }

  /** Throws with the code CLOSED after close. */
  assertOpen(): void {
    this.#pool.assertOpen();
  }

  /** Stops the threads. Calls with tiles left to start reject with the code CLOSED. */
  close(): Promise<void> {
    return this.#pool.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #upscaleTiles(
    input: Raster,
    rasters: Raster[],
    tiles: Rect[],
    { signal, onProgress, restore, maxMargin }: EngineOptions,
  ): Promise<void> {
    const outputs: TileOutput[] = [];
    for (const raster of rasters) {
      const mapping = { inputSize: getSize(input), outputSize: getSize(raster) };
      if (!restore && isIdentityMapping(mapping)) raster.data.set(input.data);
      else outputs.push({ target: toRasterRegion(raster), mapping });
    }
    if (outputs.length === 0) return onProgress?.(1);
    const source = toSharedMemory(toRasterRegion(input));
    let completedCount = 0;
    await this.#runTiles(source, outputs, tiles, { signal, maxMargin }, () =>
      onProgress?.(++completedCount / tiles.length),
    );
  }

  async #runTiles(
    source: RasterRegion,
    outputs: TileOutput[],
    tiles: Rect[],
    { signal, maxMargin }: EngineOptions,
    onTile: () => void,
  ): Promise<void> {
    let nextIndex = 0;
    await this.#pool.runConcurrently(Math.min(this.#pool.threadCount, tiles.length), async () => {
      try {
        while (nextIndex < tiles.length) {
          const tile = tiles[nextIndex++];
          await this.#pool.runTask('upscaleTile', { source, tile, outputs, maxMargin });
          signal?.throwIfAborted();
          onTile();
        }
      } finally {
        // After a failure, the other concurrency slots start no further tile.
        nextIndex = tiles.length;
      }
    });
  }
}
