/** Handles scale 1. A decoder gives the colour at a position, but a pixel is the mean over its area. */
import { createBlankRaster } from '../../shared/raster.ts';
import { getOutputRect, scaleSize, type ScaleMapping } from '../../shared/scale-mapping.ts';
import type { TileUpscaler } from '../tile-upscaler.ts';
import { resampleByArea } from './area-resample.ts';
import { upscaleNearest } from './nearest.ts';

const SUPERSAMPLING_SCALE = 2;

export function isIdentityMapping({ inputSize, outputSize }: ScaleMapping): boolean {
  return outputSize.width === inputSize.width && outputSize.height === inputSize.height;
}

/** Wraps upscaler so that, at scale 1, it upscales by SUPERSAMPLING_SCALE and then downsamples. */
export function addSupersampling(upscaler: TileUpscaler): TileUpscaler {
  return {
    computeConfidence: upscaler.computeConfidence?.bind(upscaler),
    async upscaleTile(source, tile, outputs, options) {
      const sampledOutputs = outputs.map((output) => {
        if (!isIdentityMapping(output.mapping)) return output;
        const { inputSize } = output.mapping;
        const mapping = { inputSize, outputSize: scaleSize(inputSize, SUPERSAMPLING_SCALE) };
        const rect = getOutputRect(tile, mapping);
        return {
          target: { ...rect, ...createBlankRaster(rect, source.channels, source.data) },
          mapping,
        };
      });
      await upscaler.upscaleTile(source, tile, sampledOutputs, options);
      for (const [index, { target, mapping }] of outputs.entries()) {
        if (!isIdentityMapping(mapping)) continue;
        const sampled = sampledOutputs[index];
        // Copies alpha, which resampleByArea doesn't write.
        upscaleNearest(source, target, tile, mapping);
        resampleByArea(sampled.target, target, tile, {
          ...mapping,
          inputSize: sampled.mapping.outputSize,
        });
      }
    },
  };
}
