/** Creates the TileUpscaler for a model's method. A thread loads only the code of that method. */
import type { Device } from '../../shared/devices.ts';
import { PROVIDERS } from '../devices/providers.ts';
import type { Model } from '../models/model.ts';
import { addSupersampling } from '../pixels/supersampling.ts';
import type { TileUpscaler } from '../tile-upscaler.ts';

/** Rejects if device is a GPU whose output differs from the CPU's. */
export async function createTileUpscaler(
  model: Model,
  device: Device,
  batchLimits = PROVIDERS[device].batchLimits,
): Promise<TileUpscaler> {
  if (model.method === 'examples') {
    const { ExamplesUpscaler } = await import('./examples/examples.ts');
    return addSupersampling(new ExamplesUpscaler(model.dictionary, model.synthesisOrder));
  }
  const { createNetworkUpscaler } = await import('./create-network-upscaler.ts');
  return addSupersampling(await createNetworkUpscaler(model, device, batchLimits));
}
