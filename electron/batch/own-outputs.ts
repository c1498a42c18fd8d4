/** Recognises Crispen's earlier outputs among a run's inputs, so that none is upscaled twice. */
import { dirname, isAbsolute, relative } from 'node:path';
import type { Destination } from '../shared/batch.ts';
import type { InspectedFile } from './inspect.ts';
import type { InputLocation } from './names.ts';

export const OWN_OUTPUT_REASON = 'it is an output of Crispen';

type InspectedSource = InputLocation & InspectedFile;

/** Whether the outputs for source are written to the directory that it was found in. */
function sharesDirectory(source: InspectedSource, destination: Destination): boolean {
  if (typeof destination === 'string') return destination === 'beside';
  if ('file' in destination) return false;
  const path = relative(source.root ?? dirname(source.path), destination.directory);
  return !isAbsolute(path) && !/^\.\.($|[\\/])/.test(path);
}

/** isPlannedOutput tells whether the run would write to a path for another input. */
export function findOwnOutputs(
  sources: InspectedSource[],
  destination: Destination,
  isPlannedOutput: (path: string) => boolean,
): Set<InputLocation> {
  const contentHashes = new Set(sources.map(({ contentHash }) => contentHash));
  // Outputs that are listed alone are requested. Listed with other images, they are wildcard matches.
  const hasOriginal = sources.some(({ isOwnOutput }) => !isOwnOutput);
  return new Set(
    sources.filter(
      (source) =>
        source.isOwnOutput &&
        (source.root !== undefined || hasOriginal) &&
        (sharesDirectory(source, destination) ||
          /@[\d.]+x\.\w+$/.test(source.path) ||
          isPlannedOutput(source.path) ||
          contentHashes.has(source.stamp?.contentHash ?? '')),
    ),
  );
}
