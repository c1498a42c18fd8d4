import { join } from 'node:path';
import type { Size } from '../../electron/shared/geometry.ts';

/** The options that every pair generator shares. */
export interface CorpusOptions {
  outputDirectory: string;
  seed: number;
  /** Multiplies each source's default pair count. */
  pairCountFactor: number;
  /** Holds the intermediate files, which are not part of the corpus. */
  temporaryDirectory: string;
}

/** A pair is `NAME_x1.png`, the input, and `NAME_xS.png`, the ground truth at scale S. */
export function getPairPath(
  options: CorpusOptions,
  sourceName: string,
  index: number,
  scale: number,
): string {
  return join(
    options.outputDirectory,
    sourceName,
    `${String(index).padStart(5, '0')}_x${scale}.png`,
  );
}

/** Returns the input size and the scale. Every fourth pair is smaller and at ×8, for high zoom. */
export function getCanvas(index: number): Size & { scale: number } {
  return index % 4 === 3
    ? { width: 224, height: 160, scale: 8 }
    : { width: 320, height: 240, scale: 4 };
}

export function listPairIndices(options: CorpusOptions, defaultCount: number): number[] {
  return Array.from(
    { length: Math.ceil(defaultCount * options.pairCountFactor) },
    (_, index) => index,
  );
}
