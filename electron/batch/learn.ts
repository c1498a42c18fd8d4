/** Builds a dictionary from a directory of high-resolution images. */
import { readFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { openImage } from '../codecs/open-image.ts';
import { createSharpImage, flattenOnWhite, toRaster } from '../codecs/pixels.ts';
import type { EngineOptions } from '../engine/engine.ts';
import { packDictionary } from '../engine/methods/examples/dictionary.ts';
import {
  DictionaryBuilder,
  type LearningOptions,
} from '../engine/methods/examples/dictionary-builder.ts';
import { resampleByArea } from '../engine/pixels/area-resample.ts';
import { getErrorMessage } from '../platform/errors.ts';
import { getPixelCount } from '../shared/geometry.ts';
import { createBlankRaster, cropRaster, toRasterRegion, type Raster } from '../shared/raster.ts';
import { scaleSize } from '../shared/scale-mapping.ts';
import { OWN_OUTPUT_REASON } from './own-outputs.ts';
import { findSources } from './sources.ts';

/** A larger set of images is sampled evenly. */
const MAX_IMAGE_COUNT = 400;
const MAX_PIXEL_COUNT = 100_000_000;
/** The fraction of the progress that collecting pairs accounts for. */
const COLLECTION_FRACTION = 0.5;

export interface LearnOptions extends LearningOptions, EngineOptions {
  /** The scale from the low-resolution to the high-resolution image of each pair. */
  scale: 2 | 4;
}

export interface LearningResult {
  file: Uint8Array;
  imageCount: number;
  pairCount: number;
  entryCount: number;
  /** `PATH: MESSAGE` for each file that failed. */
  failures: string[];
  /** `PATH: REASON` for each file that was skipped. */
  skipped: string[];
}

export async function readFlattenedImage(path: string): Promise<Raster> {
  const [page] = (await openImage(await readFile(path))).pages;
  if (getPixelCount(page) > MAX_PIXEL_COUNT)
    throw new RangeError(
      `the image is ${page.width}×${page.height}, over the limit of ${MAX_PIXEL_COUNT / 1e6} megapixels`,
    );
  const { raster } = await page.decodePage({ toSrgb8: true });
  return raster.channels === 3 ? raster : flattenOnWhite(createSharpImage(raster));
}

/** variant selects the crop offset, and either area or bicubic downsampling. */
async function createImagePair(
  image: Raster,
  scale: number,
  variant: number,
): Promise<[Raster, Raster] | undefined> {
  const [x, y] = [variant % scale, Math.floor(variant / scale) % scale];
  const size = {
    width: Math.floor((image.width - x) / scale),
    height: Math.floor((image.height - y) / scale),
  };
  if (getPixelCount(size) <= 0 || size.width < 0) return undefined;
  const highImage = toRasterRegion(
    cropRaster(toRasterRegion(image), { x, y, ...scaleSize(size, scale) }),
  );
  if (variant % 3 > 0)
    return [
      await toRaster(createSharpImage(highImage).resize({ ...size, kernel: 'cubic' })),
      highImage,
    ];
  const lowImage = toRasterRegion(createBlankRaster(size, 3, image.data));
  resampleByArea(highImage, lowImage, lowImage, { inputSize: highImage, outputSize: lowImage });
  return [lowImage, highImage];
}

/** Clusters the collected pairs incrementally, so that it can report progress and be aborted. */
export async function buildDictionary(
  builder: DictionaryBuilder,
  { signal, onProgress }: EngineOptions,
): Promise<{ file: Buffer; entryCount: number }> {
  for (const steps = builder.buildIncrementally(); ; await setImmediate()) {
    signal?.throwIfAborted();
    const { done, value } = steps.next();
    if (done) return { file: packDictionary(value), entryCount: value.sizes.length };
    onProgress?.(COLLECTION_FRACTION + (1 - COLLECTION_FRACTION) * value);
  }
}

/** An unreadable file is reported in failures, and the other files are still used. */
export async function learnDictionary(
  inputPaths: string[],
  options: LearnOptions,
): Promise<LearningResult> {
  const { maxPairCount, scale, signal, onProgress } = options;
  const sources = await findSources(inputPaths, {}, { signal });
  const failures = sources.flatMap((source) =>
    'errorMessage' in source ? `${source.path}: ${source.errorMessage}` : [],
  );
  const skipped = sources.flatMap((source) => {
    if ('skipReason' in source) return `${source.path}: ${source.skipReason}`;
    return 'info' in source && source.isOwnOutput ? `${source.path}: ${OWN_OUTPUT_REASON}` : [];
  });
  // Crispen's outputs contain the model's predictions, not ground truth.
  const originals = sources.filter((source) => 'info' in source && !source.isOwnOutput);
  const selectedSources = originals.filter(
    (_, i) => (i * MAX_IMAGE_COUNT) % originals.length < MAX_IMAGE_COUNT,
  );
  const builder = new DictionaryBuilder(options);
  let [imageCount, variant] = [0, 0];
  for (const [i, { path }] of selectedSources.entries()) {
    signal?.throwIfAborted();
    onProgress?.((COLLECTION_FRACTION * i) / selectedSources.length);
    const image = await readFlattenedImage(path).catch(
      (error: unknown) => void failures.push(`${path}: ${getErrorMessage(error)}`),
    );
    if (!image) continue;
    imageCount++;
    const targetPairCount =
      builder.pairCount +
      Math.ceil((maxPairCount - builder.pairCount) / (selectedSources.length - i));
    for (
      let attemptCount = 0;
      attemptCount < scale ** 2 && builder.pairCount < targetPairCount;
      attemptCount++
    ) {
      const pair = await createImagePair(image, scale, variant++);
      if (pair) builder.collectPairs(...pair, targetPairCount - builder.pairCount);
    }
  }
  if (builder.pairCount === 0)
    throw new Error(failures[0] ?? 'found no images with any detail to learn from');
  return {
    ...(await buildDictionary(builder, options)),
    imageCount,
    pairCount: builder.pairCount,
    failures,
    skipped,
  };
}
