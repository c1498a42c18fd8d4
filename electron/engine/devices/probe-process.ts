/** Times one device on the test pattern. It is a separate process because a driver may crash. */
import { once } from 'node:events';
import { getErrorMessage } from '../../platform/errors.ts';
import { Engine } from '../engine.ts';
import { loadModel } from '../models/load-model.ts';
import type { ProbeRequest, ProbeResult } from './probe.ts';
import { createTestPattern } from './test-pattern.ts';

/** In pixels. A GPU needs the largest to show its speed; a software driver exceeds the budget first. */
const PATTERN_SIDES = [32, 128, 512];
/** Keeps a large model from being timed on a large pattern. */
const MAX_BUDGET_MS = 500;

async function measureDevice({
  modelSource,
  device,
  budgetMs,
}: ProbeRequest): Promise<ProbeResult> {
  // The engine stays open: the parent kills this process, and a driver may hang while it closes.
  const engine = await Engine.open(await loadModel(modelSource, device), device);
  // The warm-up run excludes shader and JIT compilation from the timings.
  await engine.upscaleRaster(createTestPattern(PATTERN_SIDES[0]), 2);
  let timing = { durationMs: 0, patternSide: 0 };
  for (const patternSide of PATTERN_SIDES) {
    const pattern = createTestPattern(patternSide);
    const startMs = performance.now();
    await engine.upscaleRaster(pattern, 2, { tileSide: patternSide / 2 });
    timing = { durationMs: performance.now() - startMs, patternSide };
    if (timing.durationMs > Math.min(budgetMs ?? Infinity, MAX_BUDGET_MS)) break;
  }
  return timing;
}

const [request] = (await once(process, 'message')) as [ProbeRequest];
process.once('disconnect', () => process.kill(process.pid, 'SIGKILL'));
process.send?.(
  await measureDevice(request).catch((error: unknown): ProbeResult => ({
    error: getErrorMessage(error),
  })),
);
