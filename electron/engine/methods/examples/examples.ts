/** Confidence growing (Lin, Qin, Liao and Wan) over one tile. docs/examples.md describes the method. */
import { expandRect, splitRect, type Rect, type Size } from '../../../shared/geometry.ts';
import {
  createBlankRaster,
  cropRaster,
  getMaxSampleValue,
  type RasterRegion,
} from '../../../shared/raster.ts';
import { getOutputRect, scaleSize } from '../../../shared/scale-mapping.ts';
import type { Dictionary, SynthesisOrder } from '../../models/model.ts';
import { resampleByArea } from '../../pixels/area-resample.ts';
import { upscaleNearest } from '../../pixels/nearest.ts';
import { PaddedTile } from '../../pixels/padded-tile.ts';
import { PointMap, type Points } from '../../pixels/points.ts';
import { drawRules, RULE_MARGIN } from '../../pixels/rules.ts';
import type { TileOutput, TileUpscaler } from '../../tile-upscaler.ts';
import { drawPatches } from './draw-patches.ts';
import { CONFIDENCE_OFFSET, PatchSynthesizer, type SynthesizedPatches } from './growth.ts';
import { PASS_SCALE, POINT_OPTIONS, WINDOW_SIDE } from './patches.ts';
import { computeGrowthRanks, MAX_SEED_DISTANCE } from './seeds.ts';
import { findVariedRects } from './varied-rects.ts';

/** One step each is added for the last rank, for corner detection, and for the patches' overlap. */
const POINT_DEPTH = MAX_SEED_DISTANCE + 3;
/** The weight of a neighbour's overlapping margin, relative to a point's own patch. */
const MARGIN_WEIGHT = 0.7;
/** In the input pixels of one pass. */
const PASS_MARGIN = POINT_DEPTH + (WINDOW_SIDE >> 1);
/** Each further pass adds a quarter of the previous margin, and an output pixel may straddle tiles. */
export const EXAMPLES_MARGIN = PASS_MARGIN + 5;
/** An output pixel is unchanged if the input has one colour this many pixels around it. */
const UNIFORM_MARGIN = 3;
/** For one synthesis. Bounds the memory of the passes after the first. */
const MAX_PIXEL_COUNT = 300 * 300;

/** Returns ranks that put each point after its top and left neighbours. */
function computeRasterRanks({ rowCount, neighbours }: Points): Int32Array {
  const ranks = new Int32Array(rowCount);
  const computeRank = (point: number): number => {
    const [top, left] = [neighbours[9 * point + 1], neighbours[9 * point + 3]];
    return point && (ranks[point] ||= 1 + Math.max(computeRank(top), computeRank(left)));
  };
  for (let point = 1; point < rowCount; point++) computeRank(point);
  return ranks;
}

/** Maps a rectangle from an image of sourceSize to one of targetSize, rounding outwards. */
function mapRect({ x, y, width, height }: Rect, sourceSize: Size, targetSize: Size): Rect {
  const mapX = (sourceX: number): number => (sourceX * targetSize.width) / sourceSize.width;
  const mapY = (sourceY: number): number => (sourceY * targetSize.height) / sourceSize.height;
  const [left, top] = [Math.floor(mapX(x)), Math.floor(mapY(y))];
  const right = Math.min(targetSize.width, Math.ceil(mapX(x + width)));
  const bottom = Math.min(targetSize.height, Math.ceil(mapY(y + height)));
  return { x: left, y: top, width: right - left, height: bottom - top };
}

function convertTo16Bit(source: RasterRegion, rect: Rect): RasterRegion {
  const { data, ...region } = cropRaster(source, rect, 3);
  const gain = 0xffff / getMaxSampleValue(data);
  return { ...region, data: new Uint16Array(data).map((sample) => sample * gain) };
}

export class ExamplesUpscaler implements TileUpscaler {
  readonly #synthesizer: PatchSynthesizer;
  readonly #marginWeight: number;
  readonly #order: SynthesisOrder;

  constructor(dictionary: Dictionary, order: SynthesisOrder = 'growth') {
    this.#order = order;
    this.#synthesizer = new PatchSynthesizer(dictionary);
    this.#marginWeight = dictionary.isPaper ? 0 : MARGIN_WEIGHT;
  }

  upscaleTile(source: RasterRegion, tile: Rect, outputs: TileOutput[]): Promise<void> {
    for (const output of outputs) this.#upscaleToOutput(source, tile, output);
    return Promise.resolve();
  }

  #upscaleToOutput(source: RasterRegion, tile: Rect, { target, mapping }: TileOutput): void {
    const { inputSize, outputSize } = mapping;
    const scale = outputSize.width / inputSize.width;
    upscaleNearest(source, target, tile, mapping);
    // Each output pixel is then inside one input pixel, so flat pixels need no further work.
    if (
      Number.isInteger(scale) &&
      PASS_SCALE % scale === 0 &&
      outputSize.height === scale * inputSize.height
    )
      this.#drawPass(source, tile, inputSize, target, scale);
    else this.#upscaleAndResample(source, tile, { target, mapping });
    drawRules(new PaddedTile(source, tile, inputSize, RULE_MARGIN), target, mapping);
  }

  /** Upscales by PASS_SCALE until the requested scale is reached, and then downsamples by area. */
  #upscaleAndResample(source: RasterRegion, tile: Rect, { target, mapping }: TileOutput): void {
    const { inputSize, outputSize } = mapping;
    const scale = Math.min(
      outputSize.width / inputSize.width,
      outputSize.height / inputSize.height,
    );
    const passCount = Math.max(1, Math.ceil(Math.log(scale) / Math.log(PASS_SCALE) - 1e-9));
    const upscaledSize = scaleSize(inputSize, PASS_SCALE ** passCount);
    const outputRect = getOutputRect(tile, mapping);
    const upscaled = this.#runPasses(
      convertTo16Bit(source, expandRect(tile, EXAMPLES_MARGIN, inputSize)),
      inputSize,
      passCount,
      mapRect(outputRect, outputSize, upscaledSize),
    );
    const resampling = { inputSize: upscaledSize, outputSize };
    for (const rect of findVariedRects(source, tile, inputSize, UNIFORM_MARGIN))
      resampleByArea(upscaled, target, getOutputRect(rect, mapping), resampling);
  }

  computeConfidence(source: RasterRegion, tile: Rect, imageSize: Size): Uint8Array {
    const { xs, ys, patches, patchOffsets } = this.#synthesizePatches(source, tile, imageSize);
    const pixelConfidences = new Uint8Array(tile.width * tile.height).fill(255);
    for (const [i, x] of xs.entries()) {
      pixelConfidences[(ys[i] - tile.y) * tile.width + x - tile.x] =
        255 * patches[patchOffsets[i + 1] + CONFIDENCE_OFFSET];
    }
    return pixelConfidences;
  }

  #synthesizePatches(
    source: RasterRegion,
    rect: Rect,
    imageSize: Size,
  ): Points & SynthesizedPatches {
    const options = { ...POINT_OPTIONS, depth: POINT_DEPTH };
    const points = PointMap.fromTile(source, rect, imageSize, options).gatherPoints(rect);
    const ranks =
      this.#order === 'raster' ? computeRasterRanks(points) : computeGrowthRanks(points);
    return { ...points, ...this.#synthesizer.synthesizePatches(points, ranks) };
  }

  /** Returns a region that contains rect of the image after passCount passes. */
  #runPasses(source: RasterRegion, imageSize: Size, passCount: number, rect: Rect): RasterRegion {
    if (passCount === 0) return source;
    const inputSize = scaleSize(imageSize, PASS_SCALE ** (passCount - 1));
    const outputSize = scaleSize(imageSize, PASS_SCALE ** passCount);
    const inputRect = mapRect(rect, outputSize, inputSize);
    const paddedRect = expandRect(inputRect, PASS_MARGIN, inputSize);
    const input = this.#runPasses(source, imageSize, passCount - 1, paddedRect);
    const outputRect = getOutputRect(inputRect, { inputSize, outputSize });
    const output = {
      ...outputRect,
      ...createBlankRaster(outputRect, source.channels, source.data),
    };
    upscaleNearest(input, output, inputRect, { inputSize, outputSize });
    this.#drawPass(input, inputRect, inputSize, output, PASS_SCALE);
    return output;
  }

  /** Draws the points of rect over their nearest-neighbour output in target. */
  #drawPass(
    source: RasterRegion,
    rect: Rect,
    imageSize: Size,
    target: RasterRegion,
    scale: number,
  ): void {
    if (rect.width * rect.height > MAX_PIXEL_COUNT) {
      for (const half of splitRect(rect)) this.#drawPass(source, half, imageSize, target, scale);
    } else {
      drawPatches(
        this.#synthesizePatches(source, rect, imageSize),
        this.#marginWeight,
        target,
        scale,
      );
    }
  }
}
