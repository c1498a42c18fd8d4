/** Opens a network's sessions, in the precision that suits the device. */
import type { InferenceSession } from 'onnxruntime-node';
import type { Device } from '../../shared/devices.ts';
import type { Raster } from '../../shared/raster.ts';
import { PROVIDERS, type BatchLimits } from '../devices/providers.ts';
import {
  assertSameOutput,
  upscaleTestPattern,
  type GpuPrecision,
} from '../devices/test-pattern.ts';
import { readGraphs } from '../models/graphs.ts';
import type { Graphs, NetworkModel } from '../models/model.ts';
import { ort } from '../runtime.ts';
import type { Sessions, TileUpscaler } from '../tile-upscaler.ts';
import { BtcUpscaler } from './btc/btc.ts';
import { RdnBtcUpscaler } from './rdn-btc/rdn-btc.ts';

/** Float16 graphs refer to the weights inside float32Graphs. */
async function createSessions(
  graphs: Graphs,
  device: Device,
  float32Graphs?: Graphs,
): Promise<Sessions> {
  const createSession = (part: keyof Graphs): Promise<InferenceSession> =>
    ort.InferenceSession.create(graphs[part], {
      executionProviders: [PROVIDERS[device].executionProvider],
      // The engine parallelizes by tile, since the decoder hardly gains from a second thread.
      intraOpNumThreads: 1,
      // Shapes change with every call. DirectML also requires this.
      enableMemPattern: false,
      logSeverityLevel: 4,
      ...(float32Graphs && { externalData: [{ path: `${part}.onnx`, data: float32Graphs[part] }] }),
    });
  return { encoder: await createSession('encoder'), decoder: await createSession('decoder') };
}

async function releaseSessions({ encoder, decoder }: Sessions): Promise<void> {
  await Promise.all([encoder.release(), decoder.release()]);
}

function createUpscaler(
  model: NetworkModel,
  sessions: Sessions,
  batchLimits: BatchLimits,
): TileUpscaler {
  return model.method === 'btc'
    ? new BtcUpscaler(model.manifest, model.margin, sessions, batchLimits)
    : new RdnBtcUpscaler(model.manifest, sessions);
}

async function computeExpectedOutput(model: NetworkModel, float32Graphs: Graphs): Promise<Raster> {
  const sessions = await createSessions(float32Graphs, 'cpu');
  const output = await upscaleTestPattern(
    createUpscaler(model, sessions, PROVIDERS.cpu.batchLimits),
  );
  await releaseSessions(sessions);
  return output;
}

/** Rejects if device is a GPU whose output differs from the CPU's, even in float32. */
export async function createNetworkUpscaler(
  model: NetworkModel,
  device: Device,
  batchLimits: BatchLimits,
): Promise<TileUpscaler> {
  if (device === 'cpu') {
    const graphs = model.cpuGraphs ?? (await readGraphs(model, 'int8'));
    return createUpscaler(model, await createSessions(graphs, device), batchLimits);
  }
  const float32Graphs = await readGraphs(model, 'float32');
  const expectedOutput = await computeExpectedOutput(model, float32Graphs);
  const createVerifiedUpscaler = async (
    graphs: Graphs,
    precision: GpuPrecision,
  ): Promise<TileUpscaler> => {
    const sessions = await createSessions(graphs, device, float32Graphs);
    const upscaler = createUpscaler(model, sessions, batchLimits);
    try {
      // A GPU can initialize without an error and then return only zeros.
      assertSameOutput(await upscaleTestPattern(upscaler), expectedOutput, precision);
      return upscaler;
    } catch (error) {
      await releaseSessions(sessions);
      throw error;
    }
  };
  if (!model.manifest.sha256['encoder-float16'])
    return createVerifiedUpscaler(float32Graphs, 'float32');
  // onnxruntime can't be asked whether a GPU has float16. Without it, the first run fails.
  return createVerifiedUpscaler(await readGraphs(model, 'float16'), 'float16').catch(() =>
    createVerifiedUpscaler(float32Graphs, 'float32'),
  );
}
