/** Decodes, upscales and encodes an image: the pipeline that every interface shares. */
import type { FrameWriter } from '../codecs/containers/frame.ts';
import { writeGifFrames } from '../codecs/containers/gif.ts';
import { writePngFrames } from '../codecs/containers/png.ts';
import { collectBytes, type Sink } from '../codecs/containers/sink.ts';
import { writeTiffPages } from '../codecs/containers/tiff.ts';
import { writeWebpFrames } from '../codecs/containers/webp.ts';
import type { DecodedImage, EncoderInput, ImageMetadata } from '../codecs/decode.ts';
import { encodeImage } from '../codecs/encode.ts';
import type { Animation, ImageFile, Page } from '../codecs/open-image.ts';
import { writePngBands } from '../codecs/png-stream.ts';
import type { Engine, EngineOptions } from '../engine/engine.ts';
import type { EncodingOptions, Format } from '../shared/formats.ts';
import { getPixelCount } from '../shared/geometry.ts';
import { getOutputSize, MAX_OUTPUT_PIXEL_COUNT } from '../shared/scale-mapping.ts';
import { getTargetScale, type TargetSize } from '../shared/target-size.ts';
import { upscaleFrames } from './animate.ts';
import { computeFrameDelays, roundFrameDelays } from './frame-timing.ts';
import type { OutputDecorator } from './options.ts';
import { CREATOR_XMP } from './stamp.ts';

/** The pixels per inch that viewers assume for a file without a density. */
const DEFAULT_DENSITY = 72;

/** sharp's zlib is faster than Node's, so on 2 cores a smaller output is done sooner in one call. */
const MIN_STREAMED_PIXEL_COUNT = 16_000_000;

const FRAME_WRITERS: Partial<Record<Format, FrameWriter>> = {
  png: writePngFrames,
  webp: writeWebpFrames,
  gif: writeGifFrames,
};

export interface RenderOptions extends EngineOptions, EncodingOptions {
  size: TargetSize;
  format: Format;
  keepExif?: boolean;
  decorateOutput?: OutputDecorator;
  /** Default: CREATOR_XMP. */
  xmp?: string;
  /** The result of upscaleStillToSizes for size. */
  upscaledStill?: DecodedImage;
}

/** Keeps the printed size of an image that is enlarged by scale. */
function scaleDensity(metadata: ImageMetadata, scale: number): ImageMetadata {
  return { ...metadata, density: (metadata.density ?? DEFAULT_DENSITY) * scale };
}

async function writeAnimation(
  sink: Sink,
  engine: Engine,
  { inputFormat, pages, animation }: ImageFile & { animation: Animation },
  options: RenderOptions,
): Promise<void> {
  const { size, format, quality, optimize, keepExif, xmp = CREATOR_XMP } = options;
  const scale = getTargetScale(size, pages[0]);
  const metadata = scaleDensity(await animation.decodeMetadata({ keepExif, format }), scale);
  const delaysMs =
    inputFormat === format
      ? roundFrameDelays(animation.delaysMs)
      : computeFrameDelays(animation.delaysMs, format);
  const sequence = { delaysMs, frames: animation.decodeFrames({ keepExif, format }) };
  await FRAME_WRITERS[format]!(sink, {
    frames: upscaleFrames(engine, sequence, { ...options, scale, metadata }, (raster, isFirst) =>
      encodeImage(
        { ...(isFirst && { ...metadata, xmp }), raster, quality, optimize, isFrame: true },
        format,
      ),
    ),
    frameCount: delaysMs.filter((delayMs) => delayMs !== undefined).length,
    loopCount: animation.loopCount,
  });
}

/** Returns the pixels for each of sizes, with the input's metadata. Encodes the features once. */
async function upscalePage(
  engine: Engine,
  page: Page,
  sizes: TargetSize[],
  { format, keepExif, restore, signal, onProgress }: RenderOptions,
): Promise<DecodedImage[]> {
  const { raster: input, ...metadata } = await page.decodePage({ keepExif, format });
  const scales = sizes.map((size) => getTargetScale(size, page));
  const rasters = await engine.upscaleRasterToScales(input, scales, {
    restore,
    signal,
    onProgress,
  });
  return rasters.map((raster) => ({ ...metadata, raster }));
}

/** Returns undefined if the outputs must be made one by one, to keep memory use bounded, or if there is one. */
export async function upscaleStillToSizes(
  engine: Engine,
  { pages, animation }: ImageFile,
  sizes: TargetSize[],
  options: RenderOptions,
): Promise<DecodedImage[] | undefined> {
  const [page] = pages;
  const areaRatio = sizes.reduce((sum, size) => sum + getTargetScale(size, page) ** 2, 0);
  const isTooLarge = areaRatio * getPixelCount(page) > MAX_OUTPUT_PIXEL_COUNT;
  if (sizes.length === 1 || animation || pages.length > 1 || isTooLarge) return undefined;
  return upscalePage(engine, page, sizes, options);
}

/** Returns one page, upscaled and decorated, with the metadata of its file. */
async function renderPage(
  engine: Engine,
  pages: Page[],
  index: number,
  options: RenderOptions,
): Promise<EncoderInput> {
  const { size, quality, optimize, xmp = CREATOR_XMP, signal } = options;
  signal?.throwIfAborted();
  const onProgress = (progress: number): void =>
    options.onProgress?.((index + progress) / pages.length);
  const { raster: output, ...metadata } =
    options.upscaledStill ??
    (await upscalePage(engine, pages[index], [size], { ...options, onProgress }))[0];
  const raster = (await options.decorateOutput?.(output, metadata, index))?.raster ?? output;
  const outputMetadata = scaleDensity(metadata, getTargetScale(size, pages[index]));
  return { ...outputMetadata, raster, xmp: index === 0 ? xmp : undefined, quality, optimize };
}

/** Yields each page as a still image file. */
async function* upscalePages(
  engine: Engine,
  pages: Page[],
  options: RenderOptions,
): AsyncGenerator<Buffer> {
  for (const index of pages.keys())
    yield encodeImage(await renderPage(engine, pages, index, options), options.format);
}

function isLargePng(page: Page, { size, format, optimize }: RenderOptions): boolean {
  const pixelCount = getPixelCount(page) * getTargetScale(size, page) ** 2;
  return format === 'png' && !optimize && pixelCount >= MIN_STREAMED_PIXEL_COUNT;
}

/** Compresses each band of the output while the next is upscaled, and never holds all of them. */
async function writeStreamedPng(
  sink: Sink,
  engine: Engine,
  page: Page,
  options: RenderOptions,
): Promise<void> {
  const { size, format, keepExif, xmp = CREATOR_XMP, signal } = options;
  if (options.upscaledStill ?? options.decorateOutput) {
    const image = await renderPage(engine, [page], 0, options);
    return writePngBands(sink, image, image.raster, [image.raster], signal);
  }
  const image = await page.decodePage({ keepExif, format });
  const scale = getTargetScale(size, page);
  const bands = engine.upscaleInBands(image.raster, scale, options);
  const template = { ...scaleDensity(image, scale), raster: image.raster, xmp };
  await writePngBands(sink, template, getOutputSize(page, scale), bands, signal);
}

/** Writes the upscaled image to sink, one frame or page at a time. */
export async function writeUpscaledImage(
  sink: Sink,
  engine: Engine,
  image: ImageFile,
  options: RenderOptions,
): Promise<void> {
  const { pages, animation } = image;
  if (animation) await writeAnimation(sink, engine, { ...image, animation }, options);
  else if (pages.length > 1) await writeTiffPages(sink, upscalePages(engine, pages, options));
  else if (isLargePng(pages[0], options)) await writeStreamedPng(sink, engine, pages[0], options);
  else for await (const file of upscalePages(engine, pages, options)) await sink.writeBytes(file);
  options.signal?.throwIfAborted();
}

/** Returns the upscaled image as the content of a file. */
export function renderImage(
  engine: Engine,
  image: ImageFile,
  options: RenderOptions,
): Promise<Buffer> {
  return collectBytes((sink) => writeUpscaledImage(sink, engine, image, options));
}
