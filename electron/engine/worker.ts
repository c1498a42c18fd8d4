/** One thread of the engine, with its own sessions. Each exported function is a task of the pool. */
import { Tinypool } from 'tinypool';
import type { Device } from '../shared/devices.ts';
import type { Rect } from '../shared/geometry.ts';
import type { RasterRegion } from '../shared/raster.ts';
import type { ScaleMapping } from '../shared/scale-mapping.ts';
import { createTileUpscaler } from './methods/create-tile-upscaler.ts';
import type { Model } from './models/model.ts';
import { upscaleTileWithAlpha } from './pixels/transparency.ts';
import type { TileOptions, TileOutput, TileUpscaler } from './tile-upscaler.ts';

export interface WorkerOptions {
  model: Model;
  device: Device;
}

/** source and the targets are in shared memory, so a task copies no pixels. */
interface TileTask extends TileOptions {
  source: RasterRegion;
  tile: Rect;
  outputs: TileOutput[];
}

const { model, device } = Tinypool.workerData as WorkerOptions;

let upscalerPromise: Promise<TileUpscaler> | undefined;
const getUpscaler = (): Promise<TileUpscaler> =>
  (upscalerPromise ??= createTileUpscaler(model, device));

export async function initializeWorker(): Promise<void> {
  await getUpscaler();
}

export async function upscaleTile({ source, tile, outputs, ...options }: TileTask): Promise<void> {
  await upscaleTileWithAlpha(await getUpscaler(), model.margin, source, tile, outputs, options);
}

export async function computeConfidence({
  source,
  tile,
  mapping,
}: Omit<TileTask, 'outputs'> & { mapping: ScaleMapping }): Promise<Uint8Array | undefined> {
  return (await getUpscaler()).computeConfidence?.(source, tile, mapping.inputSize);
}
