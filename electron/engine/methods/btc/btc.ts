/** Runs a BTC model over one tile, on the calling thread. */
import type { Rect } from '../../../shared/geometry.ts';
import type { RasterRegion } from '../../../shared/raster.ts';
import type { BatchLimits } from '../../devices/providers.ts';
import { readCachedFeatures, writeCachedFeatures } from '../../feature-cache.ts';
import type { BtcManifest } from '../../models/manifest.ts';
import { upscaleNearest } from '../../pixels/nearest.ts';
import { PaddedTile } from '../../pixels/padded-tile.ts';
import { PointMap } from '../../pixels/points.ts';
import { drawRules } from '../../pixels/rules.ts';
import { createScratch } from '../../pixels/scratch.ts';
import type { Sessions, TileOptions, TileOutput, TileUpscaler } from '../../tile-upscaler.ts';
import { decodePoints } from './decode-points.ts';
import { encodePoints } from './encode-points.ts';
import { classifyPoints } from './point-classes.ts';

const getColourBuffer = createScratch(Float64Array);

/** It takes one tile at a time. */
export class BtcUpscaler implements TileUpscaler {
  readonly #sessions: Sessions;
  readonly #manifest: BtcManifest;
  readonly #margin: number;
  readonly #batchLimits: BatchLimits;

  constructor(manifest: BtcManifest, margin: number, sessions: Sessions, batchLimits: BatchLimits) {
    this.#sessions = sessions;
    this.#manifest = manifest;
    this.#margin = margin;
    this.#batchLimits = batchLimits;
  }

  async upscaleTile(
    source: RasterRegion,
    tile: Rect,
    outputs: TileOutput[],
    { maxMargin = Infinity, featureCache }: TileOptions = {},
  ): Promise<void> {
    const [manifest, { encoder, decoder }, limits] = [
      this.#manifest,
      this.#sessions,
      this.#batchLimits,
    ];
    for (const { target, mapping } of outputs) upscaleNearest(source, target, tile, mapping);
    const paddedTile = new PaddedTile(
      source,
      tile,
      outputs[0].mapping.inputSize,
      this.#margin,
      getColourBuffer,
    );
    const depth = Math.min(manifest.depth, maxMargin);
    const pointMap = new PointMap(paddedTile, { ...manifest, depth });
    if (pointMap.countPoints(tile) === 0) return;
    const graph = pointMap.gatherGraph(tile);
    let features = featureCache && readCachedFeatures(featureCache, graph);
    if (!features) {
      const levels = classifyPoints(paddedTile, graph, manifest);
      features = await encodePoints(encoder, limits, pointMap, graph, levels, tile);
      if (featureCache) writeCachedFeatures(featureCache, graph, features);
    }
    for (const output of outputs) {
      await decodePoints(decoder, limits, graph, features, tile, output, manifest.largestScale);
      drawRules(paddedTile, output.target, output.mapping);
    }
  }
}
