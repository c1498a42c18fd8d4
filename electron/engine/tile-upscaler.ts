/** The interface that every method implements. */
import type { InferenceSession } from 'onnxruntime-node';
import type { Rect, Size } from '../shared/geometry.ts';
import type { RasterRegion } from '../shared/raster.ts';
import type { ScaleMapping } from '../shared/scale-mapping.ts';

export type Sessions = Record<'encoder' | 'decoder', InferenceSession>;

/** One scale of a tile. target must contain the tile's output. */
export interface TileOutput {
  target: RasterRegion;
  mapping: ScaleMapping;
}

/** The encoder's output for the points inside a tile. Equal points share a row. */
export interface TileFeatures {
  values: Float32Array;
  /** The length of a row of values. */
  featureCount: number;
  /** The row of each point. */
  rows: Int32Array;
}

/** feature-cache.ts creates, reads and writes it. */
export interface FeatureCache {
  imageWidth: number;
  header: Int32Array;
  /** For each pixel, its row of values plus 1, or 0 if it has none. */
  rowNumbers: Int32Array;
  values: Float32Array;
}

/** A method may ignore either option. */
export interface TileOptions {
  /** In input pixels. Under the model's margin, it ignores distant context, which is faster but approximate. */
  maxMargin?: number;
  /** Lets a later call for the same pixels, at any scale, skip the encoder. */
  featureCache?: FeatureCache;
}

export interface TileUpscaler {
  /**
   * Upscales the colours of tile, and any alpha by nearest neighbour. source must contain tile and
   * the model's margin. A network encodes the tile once, for all outputs.
   */
  upscaleTile(
    source: RasterRegion,
    tile: Rect,
    outputs: TileOutput[],
    options?: TileOptions,
  ): Promise<void>;
  /** Returns the confidence of each pixel of tile, from 0 to 255. */
  computeConfidence?(source: RasterRegion, tile: Rect, imageSize: Size): Uint8Array;
}
