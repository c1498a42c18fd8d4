/** The image service's calls for the batch queue. */
import { readFile } from 'node:fs/promises';
import type { InspectionCache } from '../batch/inspect.ts';
import type { BatchService } from '../shared/ipc/batch-service.ts';
import { createUpscaler } from '../upscaler/upscaler.ts';
import { decodeForDisplay } from './decode-source.ts';
import { decodeFirstRaster } from './document-reader.ts';
import type { JobRegistry } from './job-registry.ts';
import { createThumbnail } from './thumbnail.ts';

const OPTION_NAMES = { update: '“Update”', overwrite: '“Replace files”' };

export function createBatchCalls(
  jobs: JobRegistry,
  onWarning: (message: string) => void,
): BatchService {
  const inspectionCache: InspectionCache = new Map();
  return {
    planBatch: (jobId, inputs, options) =>
      jobs.runJobWithProgress(jobId, async (progressOptions) => {
        const { planBatch } = await import('./file-modules.ts');
        return planBatch(inputs, options, { ...progressOptions, inspectionCache });
      }),

    clearPlanCache: () => inspectionCache.clear(),

    runBatch: (jobId, { jobs: entries, model, device, ...options }) =>
      jobs.runJob(jobId, async (signal, onEvent) => {
        // A batch has its own upscaler, so that selecting another model in the viewer doesn't affect it.
        await using upscaler = await createUpscaler({ model, device, onWarning });
        if (!options.check) upscaler.prepareCpu();
        const { runBatch } = await import('./file-modules.ts');
        await runBatch(upscaler, entries, {
          ...options,
          optionNames: OPTION_NAMES,
          signal,
          onEvent,
        });
      }),

    async createFileThumbnail(path, side) {
      const { openImage } = await import('./file-modules.ts');
      const image = await decodeForDisplay(await openImage(await readFile(path)));
      return createThumbnail(await decodeFirstRaster(image), side);
    },
  };
}
