/** Exports a document at the selected size, to the clipboard or to a file. */
import { existsSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { app, dialog, type FileFilter } from 'electron';
import { getFigureSize, getPaddedSize } from '../../shared/figure.ts';
import {
  FORMAT_NAMES,
  FORMATS,
  getBareExtensions,
  getDefaultExtension,
  getFormatByName,
  getVideoFormatByName,
  VIDEO_FORMAT_NAMES,
  type VideoFormat,
} from '../../shared/formats.ts';
import { getPixelCount, type Size } from '../../shared/geometry.ts';
import type { ExportRequest } from '../../shared/ipc/document-service.ts';
import { OUTPUT_CONVERSION } from '../../shared/ipc/document-state.ts';
import type { Edits } from '../../shared/ipc/edits-schema.ts';
import type { JobId } from '../../shared/ipc/service-types.ts';
import { describeSizeError, getDisplayedScale } from '../../shared/target-size.ts';
import type { AppContext } from '../app/context.ts';
import type { RemoteImageService } from '../clients/image-service-client.ts';
import { toImageDocument } from './document-store.ts';

/** The clipboard holds a whole bitmap, in this process and in the one that pastes. */
const MAX_CLIPBOARD_PIXEL_COUNT = 64_000_000;
/** After a larger export the service is restarted: its idle threads would keep the memory. */
const MAX_RETAINED_PIXEL_COUNT = 64_000_000;

export interface ExportPlan {
  documentId: number;
  /** The document's edits, without the crop box that request has. */
  edits: Edits;
  request: ExportRequest;
  /** With the padding. */
  outputSize: Size;
  name: string;
  /** As it appears in fileName. */
  scale: number;
  fileName: string;
  /** For a video, the default container. It replaces request.format in a saved file. */
  videoFormat?: VideoFormat;
}

/** id defaults to the selected document. Throws if there is none, or if the size is past a limit. */
export function planExport({ documents, settings }: AppContext, id?: number): ExportPlan {
  const document = documents.getVisibleDocument(id);
  const { name, format, source, isOutput } = document;
  const { size, restore, keepExif } = { ...settings.current, ...(isOutput && OUTPUT_CONVERSION) };
  const videoFormat =
    source.kind === 'video' ? (getVideoFormatByName(source.path) ?? 'mp4') : undefined;
  const { edits } = documents.findDocument(document.id)!;
  const paddedSize = getPaddedSize(document, edits.padding);
  const sizeError = describeSizeError(size, paddedSize);
  if (sizeError) throw new RangeError(sizeError);
  const scale = getDisplayedScale(size, paddedSize);
  return {
    documentId: document.id,
    edits,
    request: { document: toImageDocument(document), format, size, restore, keepExif },
    outputSize: getFigureSize(size, document, edits.padding),
    name,
    scale,
    fileName: `${name}${isOutput ? '' : `@${scale}x`}${getDefaultExtension(videoFormat ?? format)}`,
    videoFormat,
  };
}

/** Resolves with undefined if the user cancels. */
export function runExportJob<T>(
  { jobs, imageService, state }: AppContext,
  label: string,
  { outputSize }: ExportPlan,
  callback: (service: RemoteImageService, jobId: JobId) => Promise<T>,
): Promise<{ value: T } | undefined> {
  return jobs.runJob(label, async (service, jobId) => {
    // A model that failed to load earlier may load now. The job reports it if it doesn't.
    imageService.startUpscaler().catch(() => undefined);
    try {
      return await callback(service, jobId);
    } finally {
      const isLarge = getPixelCount(outputSize) > MAX_RETAINED_PIXEL_COUNT;
      if (isLarge && !service.$closed && state.current.batch?.phase !== 'running')
        imageService.restartProcess();
    }
  });
}

/** id defaults to the selected document. Resolves with false if the user cancels. */
export async function copyDocument(context: AppContext, id?: number): Promise<boolean> {
  const plan = planExport(context, id);
  const { width, height } = plan.outputSize;
  if (width * height > MAX_CLIPBOARD_PIXEL_COUNT) {
    throw new RangeError(
      `the clipboard takes at most ${MAX_CLIPBOARD_PIXEL_COUNT / 1e6} megapixels: choose a smaller size, or save`,
    );
  }
  const png = await runExportJob(context, 'Copying', plan, (service, jobId) =>
    service.renderClipboardPng(jobId, plan.request),
  );
  if (!png) return false;
  await context.clipboard.writePng(png.value);
  context.documents.markExported(plan.documentId, plan.edits);
  context.notices.showNotice(`Copied at ${width} × ${height}`);
  return true;
}

async function writePlannedFile(
  context: AppContext,
  plan: ExportPlan,
  outputPath: string,
  overwrite: boolean,
): Promise<boolean> {
  const { documents, notices } = context;
  const policy = { overwrite, inputPaths: documents.listSourcePaths() };
  const request = { ...plan.request, format: getFormatByName(outputPath) ?? plan.request.format };
  const saved = await runExportJob(context, 'Saving', plan, (service, jobId) =>
    service.saveDocument(jobId, request, outputPath, policy),
  );
  if (!saved) return false;
  documents.markExported(plan.documentId, plan.edits);
  notices.showNotice(`Saved ${basename(outputPath)}`);
  return true;
}

/** Rejects with the code OUTPUT_EXISTS if outputPath exists. Resolves with false if the user cancels. */
export async function saveDocumentTo(
  context: AppContext,
  id: number,
  outputPath: string,
): Promise<boolean> {
  return writePlannedFile(context, planExport(context, id), outputPath, false);
}

/** Windows has no pictures directory if that was moved to a drive that is disconnected. */
export function getDefaultSaveDirectory(): string {
  try {
    return app.getPath('pictures');
  } catch {
    return app.getPath('home');
  }
}

/** The default format is first. */
function listSaveFilters({ videoFormat, request }: ExportPlan): FileFilter[] {
  if (videoFormat) {
    return [...new Set([videoFormat, ...VIDEO_FORMAT_NAMES])].map((format) => ({
      name: format === 'webm' ? 'WebM' : format.toUpperCase(),
      extensions: [format],
    }));
  }
  return [...new Set([request.format, ...FORMAT_NAMES])].map((format) => ({
    name: FORMATS[format].label,
    extensions: getBareExtensions(format),
  }));
}

export async function saveDocument(context: AppContext): Promise<void> {
  const { settings, mainWindow } = context;
  const plan = planExport(context);
  // On macOS the menu works while the window, which the dialog is attached to, is hidden.
  mainWindow.showWindow();
  const { filePath } = await dialog.showSaveDialog(mainWindow.window, {
    title: `Save the upscaled ${plan.videoFormat ? 'video' : 'image'}`,
    defaultPath: join(settings.current.saveFolder ?? getDefaultSaveDirectory(), plan.fileName),
    properties: ['createDirectory', 'showOverwriteConfirmation'],
    filters: listSaveFilters(plan),
  });
  if (!filePath) return;
  // Linux's dialog adds no extension, so it hasn't confirmed replacing the name that has one.
  const hasExtension = (plan.videoFormat ? getVideoFormatByName : getFormatByName)(filePath);
  const outputPath = hasExtension ? filePath : filePath + extname(plan.fileName);
  const overwrite = outputPath === filePath && existsSync(outputPath);
  if (await writePlannedFile(context, plan, outputPath, overwrite))
    settings.changeSettings({ saveFolder: dirname(outputPath) });
}
