/** Reads documents for the viewer and for exports. Every read goes through applyEdits. */
import { createRasterImage, cropImage } from '../codecs/image-file.ts';
import type { ImageFile } from '../codecs/open-image.ts';
import { listRedactions } from '../shared/figure.ts';
import { assertRectWithin, getPixelCount, getSize, translateRect } from '../shared/geometry.ts';
import type {
  DocumentPreview,
  DocumentSource,
  FileSource,
  FileSummary,
  ImageDocument,
} from '../shared/ipc/document-service.ts';
import type { Edits } from '../shared/ipc/edits-schema.ts';
import type { Raster } from '../shared/raster.ts';
import { getFrameCount } from '../shared/timeline.ts';
import { estimateCompressedSize } from './compressed-size.ts';
import {
  decodeForDisplay,
  decodeFrame,
  decodeSource,
  openImageSource,
  wrapCapture,
  type DecodedSource,
} from './decode-source.ts';
import { mergeEqualFrames, redactImage } from './redaction.ts';
import { createThumbnail } from './thumbnail.ts';

const THUMBNAIL_SIDE = 200;

/** Crops and redacts. The other edits are drawn after upscaling. */
function applyEdits(image: ImageFile, { crop, shapes }: Edits): ImageFile {
  if (crop) assertRectWithin(image.pages[0], crop);
  const cropped = crop ? cropImage(image, crop) : image;
  const rects = listRedactions(shapes).map((rect) => (crop ? translateRect(rect, crop, -1) : rect));
  return rects.length > 0 ? redactImage(cropped, rects) : cropped;
}

export async function decodeFirstRaster(image: ImageFile): Promise<Raster> {
  return (await image.pages[0].decodePage()).raster;
}

/** Returns frame itself if edits change no pixel. */
export function editFrame(frame: Raster, edits: Edits): Promise<Raster> {
  return decodeFirstRaster(applyEdits(createRasterImage(frame), edits));
}

export class DocumentReader {
  readonly getSource: (sourceId: number) => Promise<DocumentSource>;
  /** Only the source that was read last stays decoded: the one that the viewer shows. */
  #cached?: DecodedSource & { sourceId: number };

  constructor(getSource: (sourceId: number) => Promise<DocumentSource>) {
    this.getSource = getSource;
  }

  async addCapture(sourceId: number, raster: Raster): Promise<DocumentPreview> {
    this.#cached = { sourceId, ...wrapCapture(createRasterImage(raster)) };
    return this.createPreview({ sourceId, edits: { shapes: [] } });
  }

  /** Rejects if source can't be decoded. */
  async addFile(
    sourceId: number,
    source: FileSource,
  ): Promise<{ summary: FileSummary; preview: DocumentPreview }> {
    const { summary } = (this.#cached = { sourceId, ...(await decodeSource(source)) });
    return { summary, preview: await this.createPreview({ sourceId, edits: { shapes: [] } }) };
  }

  releaseSource(sourceId: number): void {
    if (this.#cached?.sourceId === sourceId) this.#cached = undefined;
  }

  /** Gives the document with all of its frames, its bit depth and its colour profile. */
  async readOriginalImage(
    { sourceId, edits, frameIndex }: ImageDocument,
    signal?: AbortSignal,
    source?: DocumentSource,
  ): Promise<ImageFile> {
    const file = await openImageSource(source ?? (await this.getSource(sourceId)));
    // A crop keeps one page, which is the one that was shown.
    const pages = edits.crop && !file.animation ? file.pages.slice(frameIndex) : file.pages;
    const image = applyEdits({ ...file, pages }, edits);
    if (!image.animation || listRedactions(edits.shapes).length === 0) return image;
    return { ...image, animation: await mergeEqualFrames(image.animation, signal) };
  }

  /** Gives the document's frame as the viewer shows it, or a source that no document has. */
  async readDisplayImage(input: ImageDocument | DocumentSource): Promise<ImageFile> {
    if ('kind' in input) return decodeForDisplay(await openImageSource(input));
    const { sourceId, edits, frameIndex } = input;
    const { displayImage, sequence } = await this.readSource(sourceId);
    return applyEdits(frameIndex ? await decodeFrame(sequence, frameIndex) : displayImage, edits);
  }

  async createPreview({ sourceId, edits, frameIndex }: ImageDocument): Promise<DocumentPreview> {
    const source = await this.readSource(sourceId);
    const { displayImage, sequence, sequenceByteCount } = source;
    const isOnePage =
      sequence.kind === 'pages' && (edits.crop || getFrameCount(sequence.timeline) === 1);
    const raster = await decodeFirstRaster(
      isOnePage && frameIndex
        ? await this.readDisplayImage({ sourceId, edits, frameIndex })
        : applyEdits(displayImage, edits),
    );
    const areaFraction = getPixelCount(raster) / getPixelCount(displayImage.pages[0]);
    return {
      ...getSize(raster),
      thumbnail: createThumbnail(raster, THUMBNAIL_SIDE),
      compressedByteCount: sequenceByteCount
        ? sequenceByteCount * areaFraction
        : estimateCompressedSize(raster),
      sequence: isOnePage ? undefined : sequence.kind,
      isOutput: source.baselineSequence !== undefined,
    };
  }

  /** Gives the unedited source. Pass each of its frames to editFrame. */
  async readSource(sourceId: number): Promise<DecodedSource> {
    if (this.#cached?.sourceId === sourceId) return this.#cached;
    this.#cached = { sourceId, ...(await decodeSource(await this.getSource(sourceId))) };
    return this.#cached;
  }
}
