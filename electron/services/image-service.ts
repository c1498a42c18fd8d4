/** Implements ImageService. It stores no document that the main process can't supply again. */
import { createFeatureCache, isFeatureCacheFull } from '../engine/feature-cache.ts';
import { loadModel } from '../engine/models/load-model.ts';
import { removeActiveTemporaryFiles } from '../platform/atomic-write.ts';
import type { ImageService, ImageServiceHost } from '../shared/ipc/image-service.ts';
import { DocumentTileSource } from '../tiles/document-source.ts';
import { createBatchCalls } from './batch-calls.ts';
import { createCaptureCalls } from './capture-calls.ts';
import { decodeFirstRaster, DocumentReader } from './document-reader.ts';
import { createExportCalls } from './export-calls.ts';
import { createHistoryCalls } from './history-calls.ts';
import { JobRegistry } from './job-registry.ts';
import type { MainConnection } from './main-connection.ts';
import { createPlaybackCalls } from './playback-calls.ts';
import { RecogniserHolder } from './recogniser-holder.ts';
import { UpscalerHolder } from './upscaler-holder.ts';

export function createImageService({
  host,
  takePort,
}: MainConnection<ImageServiceHost>): ImageService {
  const jobs = new JobRegistry((jobId, event) => void host.emitJobEvent.asEvent(jobId, event));
  const documents = new DocumentReader((sourceId) => host.getSource(sourceId));
  const upscalers = new UpscalerHolder();
  const recognisers = new RecogniserHolder();
  const onWarning = (message: string): void => void host.showWarning.asEvent(message);

  return {
    ...createExportCalls(documents, upscalers, jobs, (...args) => host.drawOverlayTile(...args)),
    ...createCaptureCalls(documents, jobs, takePort),
    ...createBatchCalls(jobs, onWarning),
    ...createHistoryCalls(host, upscalers, recognisers),
    ...createPlaybackCalls(documents, upscalers, takePort),
    cancelJob: (jobId) => jobs.cancelJob(jobId),
    prepareForExit() {
      jobs.cancelAllJobs();
      removeActiveTemporaryFiles();
    },

    async selectUpscaler(choice) {
      const upscaler = await upscalers.selectUpscaler({ ...choice, onWarning });
      const { digest, method } = upscaler.model;
      return {
        device: await upscaler.start(),
        modelDigest: digest,
        hasConfidence: method === 'examples',
      };
    },
    validateModel: async (model) => void (await loadModel(model)),

    openFile: (sourceId, source) => documents.addFile(sourceId, source),
    releaseSource: (sourceId) => documents.releaseSource(sourceId),
    createPreview: (document) => documents.createPreview(document),

    recogniseText: (jobId, input, language) =>
      jobs.runJobWithProgress(jobId, (progressOptions) =>
        upscalers.runWithUpscaler((starting) =>
          recognisers.runWithRecogniser(language, async (recogniser) => {
            const raster = await decodeFirstRaster(await documents.readDisplayImage(input));
            return recogniser.recogniseText(raster, await starting, progressOptions);
          }),
        ),
      ),

    async serveTiles(document, showsConfidence) {
      using port = takePort();
      await upscalers.runWithUpscaler(async (starting) => {
        const raster = await decodeFirstRaster(await documents.readDisplayImage(document));
        let featureCache = createFeatureCache(raster);
        const scheduler = port.createScheduler(new DocumentTileSource(raster), async (...args) => {
          if (isFeatureCacheFull(featureCache)) featureCache = createFeatureCache(raster);
          return (await starting).upscaleTile(...args, { showsConfidence, featureCache });
        });
        await scheduler.runLoop(port.signal);
      });
    },
  };
}
