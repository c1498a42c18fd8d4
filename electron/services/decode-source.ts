/** Opens a document's source, and decodes its first frame for the viewer. */
import { stat } from 'node:fs/promises';
import { createRasterImage } from '../codecs/image-file.ts';
import type { ImageFile } from '../codecs/open-image.ts';
import { getDefaultFormat } from '../shared/formats.ts';
import { getPixelCount, type Size } from '../shared/geometry.ts';
import type { DocumentSource, FileSummary, VideoSource } from '../shared/ipc/document-service.ts';
import { createCompactCopy } from '../shared/raster.ts';
import { createImageSequence, FrameReader, type FrameSequence } from './frame-sequence.ts';

/** The service and the viewer each hold the whole of an open image. */
const MAX_PIXEL_COUNT = 100_000_000;

export interface DecodedSource {
  /** The first frame or page. */
  displayImage: ImageFile;
  sequence: FrameSequence;
  summary: FileSummary;
  /** The size of the file, if it has several frames or pages. */
  sequenceByteCount?: number;
  baselineSequence?: FrameSequence;
}

function assertDisplayableSize(size: Size): void {
  if (getPixelCount(size) <= MAX_PIXEL_COUNT) return;
  throw new RangeError(
    `the image is ${size.width}×${size.height}, and the app opens at most ${MAX_PIXEL_COUNT / 1e6} megapixels`,
  );
}

export async function openImageSource(source: DocumentSource): Promise<ImageFile> {
  if (source.kind === 'capture') return createRasterImage(source.raster);
  if (source.kind === 'video') throw new TypeError('expected an image, got a video');
  const { openImage } = await import('./file-modules.ts');
  return openImage(source.bytes);
}

/** Gives the first frame or page, in 8-bit sRGB, with its density. */
export async function decodeForDisplay({ pages: [page] }: ImageFile): Promise<ImageFile> {
  assertDisplayableSize(page);
  const { raster, density, densityRatio } = await page.decodePage({ toSrgb8: true });
  return createRasterImage(raster.channels === 4 ? createCompactCopy(raster) : raster, {
    density,
    densityRatio,
  });
}

export async function decodeFrame(sequence: FrameSequence, index: number): Promise<ImageFile> {
  await using reader = new FrameReader(sequence);
  return createRasterImage(createCompactCopy(await reader.readFrame(index)));
}

export function wrapCapture(displayImage: ImageFile): DecodedSource {
  const summary = { layout: 'still', frameCount: 1, format: 'png' } as const;
  return { displayImage, sequence: createImageSequence(displayImage), summary };
}

async function decodeVideo(source: VideoSource): Promise<DecodedSource> {
  const { info, sequence } = await (await import('./video-source.ts')).openVideo(source);
  assertDisplayableSize(info);
  return {
    displayImage: await decodeFrame(sequence, 0),
    sequence,
    summary: { layout: 'animation', frameCount: info.frameCount, format: 'png' },
    sequenceByteCount: (await stat(source.path)).size,
  };
}

async function decodeImage(image: ImageFile, byteCount: number): Promise<DecodedSource> {
  const { getImageInfo } = await import('./file-modules.ts');
  const { inputFormat, layout, sizes } = getImageInfo(image);
  return {
    displayImage: await decodeForDisplay(image),
    sequence: createImageSequence(image),
    summary: { layout, frameCount: sizes.length, format: getDefaultFormat(inputFormat, layout) },
    sequenceByteCount: layout === 'still' ? undefined : byteCount,
  };
}

export async function decodeSource(source: DocumentSource): Promise<DecodedSource> {
  if (source.kind === 'capture') return wrapCapture(createRasterImage(source.raster));
  const [decoded, baseline] = await Promise.all([
    source.kind === 'video'
      ? decodeVideo(source)
      : openImageSource(source).then((image) => decodeImage(image, source.bytes.length)),
    source.baseline && decodeSource(source.baseline),
  ]);
  return { ...decoded, baselineSequence: baseline?.sequence };
}
