/** The configuration of each execution provider. */
import type { InferenceSession } from 'onnxruntime-node';
import type { Device } from '../../shared/devices.ts';
import { clampNumber } from '../../shared/geometry.ts';

export interface BatchLimits {
  /** For one call of an encoder with depth convolutions. */
  getMaxPointCount(depth: number): number;
  /** For one call of the decoder. */
  maxOutputPixelCount: number;
  /** Each batch is padded to the first of these row counts that holds it. */
  paddedSizes?: number[];
}

interface Provider {
  executionProvider: InferenceSession.ExecutionProviderConfig;
  batchLimits: BatchLimits;
  /** An onnxruntime error that contains substring is reported as explanation. */
  knownError?: { substring: string; explanation: string };
}

/**
 * A CPU is fastest while a call's tensors fit in its caches. But each call repeats a margin that is
 * depth points wide, so a deeper network needs larger calls.
 */
const CPU_BATCH_LIMITS: BatchLimits = {
  getMaxPointCount: (depth) => clampNumber(200 * depth ** 2, 4096, 16384),
  maxOutputPixelCount: 8192,
};
/**
 * A GPU is fastest with few, large calls, and its driver may recompile for every new shape.
 * The largest size holds a whole tile and its margin.
 */
const GPU_BATCH_LIMITS = {
  getMaxPointCount: () => 65536,
  maxOutputPixelCount: 262144,
  paddedSizes: [256, 1024, 4096, 16384, 81920],
};
const COREML_ML_PROGRAM = 0x10;

export const PROVIDERS: Record<Device, Provider> = {
  directml: { executionProvider: 'dml', batchLimits: GPU_BATCH_LIMITS },
  cuda: { executionProvider: 'cuda', batchLimits: GPU_BATCH_LIMITS },
  coreml: {
    executionProvider: { name: 'coreml', coreMlFlags: COREML_ML_PROGRAM },
    batchLimits: GPU_BATCH_LIMITS,
  },
  webgpu: {
    executionProvider: 'webgpu',
    batchLimits: GPU_BATCH_LIMITS,
    knownError: {
      substring: 'Failed to get a WebGPU adapter',
      explanation: 'there is no graphics driver that supports WebGPU',
    },
  },
  cpu: { executionProvider: 'cpu', batchLimits: CPU_BATCH_LIMITS },
};
