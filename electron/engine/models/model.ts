/** A loaded model: plain data, which the engine sends to its threads. */
import type { BtcManifest, RdnBtcManifest } from './manifest.ts';

export type Graphs = Record<'encoder' | 'decoder', Uint8Array>;

export interface Dictionary {
  /** Selects the paper's settings: 3×3 patches, and one candidate in place of a blend. */
  isPaper: boolean;
  /** The low- and high-resolution patches, in one row for each entry. */
  low: Int8Array;
  high: Int8Array;
  /** The number of pairs in each entry's cluster, up to 255. */
  sizes: Uint8Array;
}

/** Raster order is the paper's baseline. It leaves seams between tiles, so only benchmarks use it. */
export type SynthesisOrder = 'growth' | 'raster';

interface ModelFields {
  /** A shipped model's name or an absolute path, with which another process can load the model. */
  source: string;
  /** Differs between any two models that give different outputs. */
  digest: string;
  /** The radius of the receptive field, in input pixels. */
  margin: number;
}

export type NetworkModel = ModelFields &
  ({ method: 'btc'; manifest: BtcManifest } | { method: 'rdn-btc'; manifest: RdnBtcManifest }) & {
    /** An absolute path. A GPU's thread reads its own graphs from there. */
    directory: string;
    /** Left out if the model was loaded for a GPU. */
    cpuGraphs?: Graphs;
  };

export type Model =
  | NetworkModel
  | (ModelFields & { method: 'examples'; dictionary: Dictionary; synthesisOrder?: SynthesisOrder });

/** Returns model without its int8 encoder, so that a CPU runs it in float32. */
export function toFloatModel(model: Model): Model {
  if (model.method === 'examples') return model;
  const floatModel = structuredClone({ ...model, cpuGraphs: undefined });
  delete floatModel.manifest.sha256['encoder-int8'];
  return floatModel;
}
