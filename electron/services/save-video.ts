/** Exports a video document, with all of its edits. Import this module dynamically. */
import { createReadStream } from 'node:fs';
import { createRasterImage } from '../codecs/image-file.ts';
import { probeVideo } from '../ffmpeg/probe.ts';
import type { TemporaryFile } from '../platform/atomic-write.ts';
import { assertFileVersion } from '../platform/file-id.ts';
import { getFigureSize, listRedactions } from '../shared/figure.ts';
import { getVideoFormatByName } from '../shared/formats.ts';
import { getSize } from '../shared/geometry.ts';
import type {
  DrawOverlayTile,
  ExportRequest,
  FileSource,
  VideoSource,
} from '../shared/ipc/document-service.ts';
import type { ProgressOptions } from '../shared/progress.ts';
import { createBlankRaster } from '../shared/raster.ts';
import { checkOutput, writeOutput, type OutputPolicy } from '../upscaler/output-policy.ts';
import type { Upscaler } from '../upscaler/upscaler.ts';
import { writeUpscaledVideo, writeVideoFile } from '../upscaler/video/convert.ts';
import { getVideoOutputSize } from '../upscaler/video/inspect.ts';
import { editFrame } from './document-reader.ts';
import { createFigureOptions } from './figure-output.ts';

interface SaveOptions extends ProgressOptions {
  policy: OutputPolicy;
  drawOverlayTile: DrawOverlayTile;
  starting: Promise<Upscaler>;
}

async function copyFileContent(
  path: string,
  file: TemporaryFile,
  signal?: AbortSignal,
): Promise<void> {
  for await (const chunk of createReadStream(path, { signal }))
    await file.writeBytes(chunk as Buffer);
}

export async function saveVideo(
  { path, version, ffmpegPath, baseline }: VideoSource & FileSource,
  request: ExportRequest,
  outputPath: string,
  { policy, drawOverlayTile, starting, signal, onProgress }: SaveOptions,
): Promise<void> {
  const { edits } = request.document;
  const { crop, shapes, padding } = edits;
  const format = getVideoFormatByName(outputPath)!;
  if (padding?.background === 'transparent')
    throw new Error("a video can't have transparent padding: choose a colour for the background");
  await assertFileVersion(path, version);
  await checkOutput(outputPath, policy);
  const video = await probeVideo(path, { ffmpegPath, signal });
  // Encoding an unedited output again would only lose quality.
  if (baseline && format === video.format && !crop && !padding && shapes.length === 0)
    return writeOutput(outputPath, (file) => copyFileContent(path, file, signal), policy);

  const inputSize = getSize(crop ?? video);
  const outputSize = getFigureSize(request.size, inputSize, padding);
  getVideoOutputSize(outputSize, { by: 'scale', value: 1 });
  const template = createRasterImage(createBlankRaster(inputSize, 3, new Uint8Array()));
  const options = {
    ...createFigureOptions(template, request, drawOverlayTile, signal, true),
    ...{ format, signal, onProgress, restore: request.restore, label: 'VideoHandler' },
    keepExif: request.keepExif && listRedactions(shapes).length === 0,
  };
  const engine = await (await starting).getEngine();
  await writeOutput(
    outputPath,
    (file) =>
      writeVideoFile(file, (temporaryPath) =>
        writeUpscaledVideo(temporaryPath, engine, video, {
          ...options,
          frameEdits: { inputSize, outputSize, editInput: (frame) => editFrame(frame, edits) },
        }),
      ),
    policy,
  );
}
