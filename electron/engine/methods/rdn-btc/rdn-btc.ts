/** Runs the paper's own network over one tile. It encodes every pixel, and blends four neighbours. */
import type { Tensor } from 'onnxruntime-node';
import { clampNumber, expandRect, splitRect, type Rect } from '../../../shared/geometry.ts';
import { getMaxSampleValue, getPixelOffset, type RasterRegion } from '../../../shared/raster.ts';
import { getOutputRect } from '../../../shared/scale-mapping.ts';
import type { RdnBtcManifest } from '../../models/manifest.ts';
import { upscaleNearest } from '../../pixels/nearest.ts';
import { ort } from '../../runtime.ts';
import type { Sessions, TileOutput, TileUpscaler } from '../../tile-upscaler.ts';

/** The published encoder has a tensor of 4 kB a pixel, and Electron crashes on one of 1 GB. */
const MAX_TILE_PIXEL_COUNT = 128 * 128;
/** For one call of the decoder. */
const MAX_QUERY_COUNT = 4096;

/** Returns the two input pixels nearest to outputPixel along one axis, and its offset from each. */
function findNeighbours(
  outputPixel: number,
  inputLength: number,
  outputLength: number,
): { pixel: number; offset: number }[] {
  const firstPixel = Math.floor(
    ((2 * outputPixel + 1) * inputLength - outputLength) / (2 * outputLength),
  );
  return [firstPixel, firstPixel + 1].map((unclampedPixel) => {
    const pixel = clampNumber(unclampedPixel, 0, inputLength - 1);
    return { pixel, offset: ((2 * outputPixel + 1) * inputLength) / outputLength - 2 * pixel - 1 };
  });
}

/** Returns a rectangle of source as planar RGB, from 0 to 1. */
function convertToPlanar(source: RasterRegion, { x, y, width, height }: Rect): Float32Array {
  const { data, channels } = source;
  const [planeLength, maxValue] = [width * height, getMaxSampleValue(data)];
  const planes = new Float32Array(3 * planeLength);
  for (let row = 0, i = 0; row < height; row++) {
    let offset = getPixelOffset(source, x, y + row);
    for (; i < (row + 1) * width; i++, offset += channels) {
      for (let c = 0; c < 3; c++) planes[c * planeLength + i] = data[offset + c] / maxValue;
    }
  }
  return planes;
}

export class RdnBtcUpscaler implements TileUpscaler {
  readonly #sessions: Sessions;
  readonly #manifest: RdnBtcManifest;

  constructor(manifest: RdnBtcManifest, sessions: Sessions) {
    this.#sessions = sessions;
    this.#manifest = manifest;
  }

  async upscaleTile(source: RasterRegion, tile: Rect, outputs: TileOutput[]): Promise<void> {
    if (tile.width * tile.height > MAX_TILE_PIXEL_COUNT) {
      for (const half of splitRect(tile)) await this.upscaleTile(source, half, outputs);
      return;
    }
    const paddedRect = expandRect(tile, this.#manifest.margin, outputs[0].mapping.inputSize);
    const planes = convertToPlanar(source, paddedRect);
    const image = new ort.Tensor(planes, [1, 3, paddedRect.height, paddedRect.width]);
    const { features } = await this.#sessions.encoder.run({ image });
    for (const output of outputs) {
      upscaleNearest(source, output.target, tile, output.mapping);
      await this.#decodeTile(features, paddedRect, tile, output);
    }
  }

  /** features describes the pixels of paddedRect. */
  async #decodeTile(
    features: Tensor,
    paddedRect: Rect,
    tile: Rect,
    { target, mapping }: TileOutput,
  ): Promise<void> {
    const { inputSize, outputSize } = mapping;
    // As in the authors' code, only the height determines the cell.
    const scale = Math.min(outputSize.height / inputSize.height, this.#manifest.largestScale);
    const cell = new ort.Tensor(Float32Array.of(2 / scale), [1]);
    const { x: left, y: top, width, height } = getOutputRect(tile, mapping);
    const rowNeighbours = Array.from({ length: height }, (_, i) =>
      findNeighbours(top + i, inputSize.height, outputSize.height),
    );
    const columnNeighbours = Array.from({ length: width }, (_, i) =>
      findNeighbours(left + i, inputSize.width, outputSize.width),
    );
    const maxValue = getMaxSampleValue(target.data);

    for (let start = 0; start < width * height; start += MAX_QUERY_COUNT) {
      const queryCount = Math.min(MAX_QUERY_COUNT, width * height - start);
      const [corners, offsets] = [new Int32Array(4 * queryCount), new Float32Array(8 * queryCount)];
      for (let query = start, i = 0; query < start + queryCount; query++) {
        for (const y of rowNeighbours[Math.floor(query / width)]) {
          for (const x of columnNeighbours[query % width]) {
            offsets.set([y.offset, x.offset], 2 * i);
            corners[i++] = (y.pixel - paddedRect.y) * paddedRect.width + x.pixel - paddedRect.x;
          }
        }
      }
      const { colours } = await this.#sessions.decoder.run({
        features,
        corners: new ort.Tensor(corners, [queryCount, 4]),
        offsets: new ort.Tensor(offsets, [queryCount, 4, 2]),
        cell,
      });
      const samples = colours.data as Float32Array;
      for (let query = start, i = 0; query < start + queryCount; query++) {
        const offset = getPixelOffset(
          target,
          left + (query % width),
          top + Math.floor(query / width),
        );
        for (let c = 0; c < 3; c++) {
          target.data[offset + c] = clampNumber(samples[i++], 0, 1) * maxValue + 0.5;
        }
      }
    }
  }
}
