/** Creates documents from files, captures and crops. */
import { readFile, stat } from 'node:fs/promises';
import { basename, parse } from 'node:path';
import { createTimestampedName } from '../../capture/timestamped-name.ts';
import { getErrorMessage, rethrowWithContext } from '../../platform/errors.ts';
import { getFileVersion } from '../../platform/file-id.ts';
import { getPackagePath } from '../../platform/package-root.ts';
import type { BatchJob } from '../../shared/batch.ts';
import { INPUT_EXTENSIONS, VIDEO_FORMAT_NAMES } from '../../shared/formats.ts';
import type { Rect } from '../../shared/geometry.ts';
import { MAX_DOCUMENT_BYTES } from '../../shared/ipc/bridge.ts';
import type { CaptureTarget } from '../../shared/ipc/capture-service.ts';
import type { DocumentSource, FileSource } from '../../shared/ipc/document-service.ts';
import type { AppContext } from '../app/context.ts';
import { choosePaths } from '../app/open-dialog.ts';
import { appendCrop, toImageDocument, type OpenDocument } from './document-store.ts';

function showDocument({ documents, batch }: AppContext, document: OpenDocument): number {
  const id = documents.addDocument(document);
  batch.setVisible(false);
  return id;
}

async function createCaptureDocument(
  { documents, imageService }: AppContext,
  target: CaptureTarget,
): Promise<OpenDocument> {
  const sourceId = documents.createSourceId();
  const name = createTimestampedName('Capture');
  const { source, preview } = await imageService.callService((service) =>
    service.openCapture(sourceId, target),
  );
  return { ...preview, name, sourceId, source, edits: { shapes: [] }, format: 'png' };
}

/** Resolves with the new document's id. */
export async function openCapture(context: AppContext, target: CaptureTarget): Promise<number> {
  return showDocument(context, await createCaptureDocument(context, target));
}

/** Captures target, and leaves no document. */
export async function captureSource(
  context: AppContext,
  target: CaptureTarget,
): Promise<DocumentSource> {
  const { sourceId, source } = await createCaptureDocument(context, target);
  await context.imageService.callService((service) => service.releaseSource(sourceId));
  return source;
}

/** The crop is a new document, so that the whole image stays available. */
export async function cropDocument(context: AppContext, id: number, rect: Rect): Promise<void> {
  const parent = context.documents.findDocument(id);
  if (!parent) return;
  const crop = { ...appendCrop(parent, rect), parent: { id, edits: parent.edits } };
  const preview = await context.imageService.callService((service) =>
    service.createPreview(toImageDocument(crop)),
  );
  showDocument(context, { ...crop, ...preview });
}

async function openFileSource(
  context: AppContext,
  source: FileSource,
  fileName: string,
  paths: Pick<OpenDocument, 'path' | 'baselinePath'> = {},
): Promise<void> {
  const sourceId = context.documents.createSourceId();
  const { summary, preview } = await context.imageService.callService((service) =>
    service.openFile(sourceId, source),
  );
  const { frameCount, format } = summary;
  const name = parse(fileName).name || createTimestampedName('Paste');
  showDocument(context, {
    ...preview,
    name,
    sourceId,
    source,
    edits: { shapes: [] },
    format,
    ...paths,
  });
  if (frameCount > 1 && !preview.sequence) {
    context.notices.showNotice(
      `This is the first of ${frameCount} pages, which differ in size. Save keeps them all.`,
    );
  }
}

export function openBytes(context: AppContext, bytes: Uint8Array, fileName: string): Promise<void> {
  return openFileSource(context, { kind: 'file', bytes }, fileName).catch(
    rethrowWithContext(`can't open ${fileName || 'the pasted image'}`),
  );
}

async function readFileSource(
  { imageService, settings }: AppContext,
  path: string,
): Promise<FileSource> {
  const stats = await stat(path);
  if (!stats.isFile())
    throw new Error('expected an image file, got a directory, a pipe or a device');
  if (await imageService.callService((service) => service.isVideoFile(path))) {
    const { ffmpegPath } = settings.current;
    return { kind: 'video', path, version: getFileVersion(stats), ffmpegPath };
  }
  if (stats.size > MAX_DOCUMENT_BYTES)
    throw new Error(`the app opens files of at most ${MAX_DOCUMENT_BYTES / 1e6} MB`);
  return { kind: 'file', bytes: await readFile(path) };
}

async function openFile(
  context: AppContext,
  path: string,
  baseline?: FileSource,
  baselinePath?: string,
): Promise<void> {
  const source = { ...(await readFileSource(context, path)), baseline };
  await openFileSource(context, source, basename(path), { path, baselinePath });
}

/** Opens job's output as it was written, with job's input to compare it with. */
export async function openBatchOutput(context: AppContext, job: BatchJob): Promise<void> {
  const { inputPath, outputPath, version } = job;
  async function readBaseline(): Promise<FileSource> {
    if (!version.startsWith(`${getFileVersion(await stat(inputPath))} `))
      throw new Error('it has changed since the batch was planned');
    return readFileSource(context, inputPath);
  }
  const baseline = await readBaseline().catch(
    rethrowWithContext(`can't compare the output with ${basename(inputPath)}`),
  );
  await openFile(context, outputPath, baseline, inputPath).catch(
    rethrowWithContext(`can't open ${basename(outputPath)}`),
  );
}

/** Opens every file that it can, and then throws for the others. */
export async function openFiles(context: AppContext, paths: string[]): Promise<void> {
  const errorMessages: string[] = [];
  for (const path of paths) {
    await openFile(context, path).catch((error: unknown) =>
      errorMessages.push(`${basename(path)}: ${getErrorMessage(error)}`),
    );
  }
  if (errorMessages.length > 0) throw new Error(`can't open ${errorMessages.join('; ')}`);
}

export async function chooseFiles(context: AppContext): Promise<void> {
  const filePaths = await choosePaths(context, {
    title: 'Open images',
    properties: ['openFile', 'multiSelections'],
    filters: [
      {
        name: 'Images and videos',
        extensions: [
          ...INPUT_EXTENSIONS.map((extension) => extension.slice(1)),
          ...VIDEO_FORMAT_NAMES,
        ],
      },
      { name: 'All files', extensions: ['*'] },
    ],
  });
  await openFiles(context, filePaths);
}

export function openSample(context: AppContext): Promise<void> {
  return openFiles(context, [getPackagePath('samples', 'dashboard.png')]);
}
