/** The image service's calls that produce a file or its content. */
import type { ImageFile } from '../codecs/open-image.ts';
import { DEFAULT_LEARNING_OPTIONS } from '../engine/methods/examples/dictionary-builder.ts';
import { removeStaleTemporaryFiles } from '../platform/atomic-write.ts';
import type { DrawOverlayTile, ExportRequest } from '../shared/ipc/document-service.ts';
import type { ImageService } from '../shared/ipc/image-service.ts';
import type { ProgressOptions } from '../shared/progress.ts';
import type { BytesOptions } from '../upscaler/options.ts';
import type { DocumentReader } from './document-reader.ts';
import type { JobRegistry } from './job-registry.ts';
import type { UpscalerHolder } from './upscaler-holder.ts';

export function createExportCalls(
  documents: DocumentReader,
  upscalers: UpscalerHolder,
  jobs: JobRegistry,
  drawOverlayTile: DrawOverlayTile,
): Pick<ImageService, 'renderClipboardPng' | 'saveDocument' | 'learnDictionary'> {
  async function createOptions(
    image: ImageFile,
    request: ExportRequest,
    progressOptions: ProgressOptions,
  ): Promise<BytesOptions> {
    const { createFigureOptions } = await import('./file-modules.ts');
    const { restore, keepExif, format } = request;
    const figureOptions = createFigureOptions(
      image,
      request,
      drawOverlayTile,
      progressOptions.signal,
    );
    return { restore, keepExif, format, ...figureOptions, ...progressOptions };
  }

  return {
    renderClipboardPng: (jobId, request) =>
      jobs.runJobWithProgress(jobId, (progressOptions) =>
        upscalers.runWithUpscaler(async (starting) => {
          const image = await documents.readDisplayImage(request.document);
          const options = await createOptions(
            image,
            { ...request, format: 'png' },
            progressOptions,
          );
          // A view of a larger buffer would be cloned with all of that buffer.
          return new Uint8Array(await (await starting).upscaleImage(image, options));
        }),
      ),

    saveDocument: (jobId, request, outputPath, policy) =>
      jobs.runJobWithProgress(jobId, (progressOptions) =>
        upscalers.runWithUpscaler(async (starting) => {
          const { DIALOG_OPTION_NAMES: optionNames } = await import('./file-modules.ts');
          await removeStaleTemporaryFiles([outputPath]);
          const source = await documents.getSource(request.document.sourceId);
          if (source.kind === 'video') {
            const { saveVideo } = await import('./save-video.ts');
            return saveVideo(source, request, outputPath, {
              ...{ drawOverlayTile, starting, ...progressOptions },
              policy: { ...policy, optionNames },
            });
          }
          const image = await documents.readOriginalImage(
            request.document,
            progressOptions.signal,
            source,
          );
          const options = await createOptions(image, request, progressOptions);
          await (
            await starting
          ).saveImage(image, outputPath, { ...options, ...policy, optionNames });
        }),
      ),

    learnDictionary: (jobId, directories, outputPath, overwrite) =>
      jobs.runJobWithProgress(jobId, async (progressOptions) => {
        const files = await import('./file-modules.ts');
        await files.assertNotImageFile(outputPath);
        const options = { ...DEFAULT_LEARNING_OPTIONS, scale: 4, ...progressOptions } as const;
        const { file, imageCount, failures, skipped } = await files.learnDictionary(
          directories,
          options,
        );
        await files.writeOutput(outputPath, file, {
          overwrite,
          optionNames: files.DIALOG_OPTION_NAMES,
        });
        return { imageCount, failures, skipped };
      }),
  };
}
