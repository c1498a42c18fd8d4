/** Tests the paper's claim that growth from the corners scores higher than raster order. */
import { ssim } from 'ssim.js';
import { Engine } from '../../electron/engine/engine.ts';
import type { Model } from '../../electron/engine/models/model.ts';
import { cropRaster, toRasterRegion, type Raster } from '../../electron/shared/raster.ts';
import { printTable } from './report.ts';
import { hasScale, type Suite } from './suites.ts';

const SCALE = 4;

function toImageData(raster: Raster): { data: Uint8ClampedArray; width: number; height: number } {
  const { data, width, height } = cropRaster(toRasterRegion(raster), undefined, 4);
  return { data: new Uint8ClampedArray(data.buffer), width, height };
}

async function computeMeanScores(
  model: Model,
  suite: Suite,
): Promise<Record<'psnr' | 'ssim' | 'rmse', number>> {
  await using engine = await Engine.open(model, 'cpu');
  const means = { psnr: 0, ssim: 0, rmse: 0 };
  const pairCount = suite.pairLoaders.length;
  for (const loadPair of suite.pairLoaders) {
    const { input, groundTruth } = await loadPair(SCALE);
    // In raster order a pixel can depend on every earlier pixel, so the image must be one tile.
    const output = await engine.upscaleRaster(input, SCALE, {
      tileSide: Math.max(input.width, input.height),
    });
    const psnr = suite.computePsnr(output, groundTruth);
    const { mssim } = ssim(toImageData(output), toImageData(groundTruth), { downsample: false });
    means.psnr += psnr / pairCount;
    means.ssim += mssim / pairCount;
    means.rmse += 255 / 10 ** (psnr / 20) / pairCount;
  }
  return means;
}

export async function compareSearchOrders(
  model: Extract<Model, { method: 'examples' }>,
  suites: Suite[],
): Promise<void> {
  const printRow = printTable([`Suite, ×${SCALE}`, 'Order', 'PSNR', 'SSIM', 'RMSE']);
  for (const suite of suites) {
    if (!hasScale(suite, SCALE)) continue;
    for (const order of ['growth', 'raster'] as const) {
      const means = await computeMeanScores({ ...model, synthesisOrder: order }, suite);
      printRow([
        suite.name,
        order,
        means.psnr.toFixed(2),
        means.ssim.toFixed(4),
        means.rmse.toFixed(2),
      ]);
    }
  }
}
