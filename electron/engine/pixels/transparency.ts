/** The model runs twice on a tile with transparency: on premultiplied colour, then on alpha as grey. */
import { clampNumber, expandRect, type Rect } from '../../shared/geometry.ts';
import {
  getMaxSampleValue,
  getPixelOffset,
  isOpaque,
  type RasterRegion,
} from '../../shared/raster.ts';
import {
  getFirstOutputPixel,
  getOutputRect,
  type ScaleMapping,
} from '../../shared/scale-mapping.ts';
import type { TileOptions, TileOutput, TileUpscaler } from '../tile-upscaler.ts';
import { upscaleNearest } from './nearest.ts';

/** Both passes use 16 bits, so that 8-bit colour keeps its precision under any alpha. */
const MAX_16_BIT_VALUE = 0xffff;

function premultiplySample(sample: number, opacity: number, maxValue: number): number {
  return ((sample * opacity) / maxValue + 0.5) | 0;
}

function create16BitRegion(rect: Rect): RasterRegion {
  return { ...rect, channels: 3, data: new Uint16Array(rect.width * rect.height * 3) };
}

function splitAlpha(source: RasterRegion, rect: Rect): [colour: RasterRegion, alpha: RasterRegion] {
  const [colour, alpha] = [create16BitRegion(rect), create16BitRegion(rect)];
  const { data } = source;
  const maxValue = getMaxSampleValue(data);
  for (let y = rect.y, i = 0; y < rect.y + rect.height; y++) {
    for (let x = 0, offset = getPixelOffset(source, rect.x, y); x < rect.width; x++, offset += 4) {
      const opacity = (data[offset + 3] * MAX_16_BIT_VALUE) / maxValue;
      for (let c = 0; c < 3; c++, i++) {
        colour.data[i] = premultiplySample(data[offset + c], opacity, maxValue);
        alpha.data[i] = opacity;
      }
    }
  }
  return [colour, alpha];
}

/** target must hold the nearest-neighbour output. Samples that the model didn't change stay exact. */
function mergeAlpha(colour: RasterRegion, alpha: RasterRegion, target: RasterRegion): void {
  const { data } = target;
  const maxValue = getMaxSampleValue(data);
  for (let y = colour.y, i = 0; y < colour.y + colour.height; y++) {
    let offset = getPixelOffset(target, colour.x, y);
    for (let x = 0; x < colour.width; x++, offset += 4, i += 3) {
      const opacity = alpha.data[i + 1];
      const isSameAlpha = opacity === (data[offset + 3] * MAX_16_BIT_VALUE) / maxValue;
      const gain = opacity && maxValue / opacity;
      for (let c = 0; c < 3; c++) {
        const sample = colour.data[i + c];
        if (isSameAlpha && sample === premultiplySample(data[offset + c], opacity, maxValue))
          continue;
        data[offset + c] = Math.min(maxValue, sample * gain + 0.5);
      }
      data[offset + 3] = (opacity * maxValue) / MAX_16_BIT_VALUE + 0.5;
    }
  }
}

/** Sets range to the minimum, then the maximum visible RGB in rect. Returns whether alpha varies. */
function measureColourRange(source: RasterRegion, rect: Rect, range: Int32Array): boolean {
  const { data } = source;
  const firstAlpha = data[getPixelOffset(source, rect.x, rect.y) + 3];
  let isEdge = false;
  range.fill(MAX_16_BIT_VALUE, 0, 3).fill(0, 3);
  for (let y = rect.y; y < rect.y + rect.height; y++) {
    for (let x = 0, offset = getPixelOffset(source, rect.x, y); x < rect.width; x++, offset += 4) {
      isEdge ||= data[offset + 3] !== firstAlpha;
      for (let c = 0; c < 3 && data[offset + 3] > 0; c++) {
        range[c] = Math.min(range[c], data[offset + c]);
        range[3 + c] = Math.max(range[3 + c], data[offset + c]);
      }
    }
  }
  return isEdge;
}

/**
 * Where alpha varies, clamps colour to the range of the 3×3 source pixels. The two passes differ
 * slightly at an edge, and dividing colour by alpha amplifies the difference into a tint.
 */
function clampEdgeColours(
  source: RasterRegion,
  target: RasterRegion,
  tile: Rect,
  { inputSize, outputSize }: ScaleMapping,
): void {
  const { data } = target;
  const range = new Int32Array(6);
  for (let y = tile.y; y < tile.y + tile.height; y++) {
    const top = getFirstOutputPixel(y, inputSize.height, outputSize.height);
    const bottom = getFirstOutputPixel(y + 1, inputSize.height, outputSize.height);
    for (let x = tile.x; x < tile.x + tile.width; x++) {
      const neighbourhood = expandRect({ x, y, width: 1, height: 1 }, 1, inputSize);
      if (!measureColourRange(source, neighbourhood, range)) continue;
      const left = getFirstOutputPixel(x, inputSize.width, outputSize.width);
      const right = getFirstOutputPixel(x + 1, inputSize.width, outputSize.width);
      for (let row = top; row < bottom; row++) {
        const endOffset = getPixelOffset(target, right, row);
        for (let offset = getPixelOffset(target, left, row); offset < endOffset; offset += 4) {
          for (let c = 0; c < 3; c++) {
            data[offset + c] = clampNumber(data[offset + c], range[c], range[3 + c]);
          }
        }
      }
    }
  }
}

/** Upscales one tile of an RGB or RGBA image. */
export async function upscaleTileWithAlpha(
  upscaler: TileUpscaler,
  margin: number,
  source: RasterRegion,
  tile: Rect,
  outputs: TileOutput[],
  options: TileOptions = {},
): Promise<void> {
  const paddedRect = expandRect(tile, margin, outputs[0].mapping.inputSize);
  if (isOpaque(source, paddedRect)) return upscaler.upscaleTile(source, tile, outputs, options);
  const runPass = async (passSource: RasterRegion): Promise<TileOutput[]> => {
    const passOutputs = outputs.map(({ mapping }) => ({
      target: create16BitRegion(getOutputRect(tile, mapping)),
      mapping,
    }));
    // The feature cache has room for only one pass.
    await upscaler.upscaleTile(passSource, tile, passOutputs, { maxMargin: options.maxMargin });
    return passOutputs;
  };
  const [colour, alpha] = splitAlpha(source, paddedRect);
  const [colourOutputs, alphaOutputs] = [await runPass(colour), await runPass(alpha)];
  for (const [index, { target, mapping }] of outputs.entries()) {
    upscaleNearest(source, target, tile, mapping);
    mergeAlpha(colourOutputs[index].target, alphaOutputs[index].target, target);
    clampEdgeColours(source, target, tile, mapping);
  }
}
