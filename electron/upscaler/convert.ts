/** Implements the Upscaler's methods whose outputs have no stamp. */
import { getCheckedOutputSizes } from '../codecs/limits.ts';
import { getImageInfo, openImage, type ImageFile } from '../codecs/open-image.ts';
import type { Engine } from '../engine/engine.ts';
import type { Model } from '../engine/models/model.ts';
import { FORMAT_NAMES, isValidQuality, MAX_QUALITY, resolveFormat } from '../shared/formats.ts';
import { getPixelCount } from '../shared/geometry.ts';
import { toTargetSize } from '../shared/target-size.ts';
import type { BytesOptions } from './options.ts';
import { checkOutput, writeOutput, type OutputPolicy } from './output-policy.ts';
import { renderImage, writeUpscaledImage, type RenderOptions } from './render.ts';

/** Provides an engine that starts on first use. */
export interface EngineProvider {
  model: Model;
  getEngine(pixelCount?: number): Promise<Engine>;
}

export function getEngineForImage(provider: EngineProvider, image: ImageFile): Promise<Engine> {
  return provider.getEngine(
    getImageInfo(image).sizes.reduce((sum, size) => sum + getPixelCount(size), 0),
  );
}

export function assertValidEncoding({
  format,
  quality,
}: Pick<BytesOptions, 'format' | 'quality'>): void {
  const choices = ['same', ...FORMAT_NAMES];
  if (format !== undefined && !choices.includes(format))
    throw new TypeError(`expected format to be ${choices.join(', ')}, got ${format}`);
  if (quality !== undefined && !isValidQuality(quality))
    throw new RangeError(
      `expected quality to be an integer from 1 to ${MAX_QUALITY}, got ${quality}`,
    );
}

/** Throws if image can't be converted with options, before the engine starts. */
export function toRenderOptions(
  image: ImageFile,
  options: BytesOptions,
  size = toTargetSize(options),
): RenderOptions {
  const { restore, keepExif, quality, optimize, decorateOutput, signal, onProgress } = options;
  assertValidEncoding(options);
  const info = getImageInfo(image);
  const format = resolveFormat(options.format, info);
  getCheckedOutputSizes(info, size, format);
  signal?.throwIfAborted();
  return { size, format, quality, optimize, restore, keepExif, decorateOutput, signal, onProgress };
}

export async function convertImage(
  provider: EngineProvider,
  image: ImageFile,
  options: BytesOptions,
): Promise<Buffer> {
  const renderOptions = toRenderOptions(image, options);
  return renderImage(await getEngineForImage(provider, image), image, renderOptions);
}

export async function convertBytes(
  provider: EngineProvider,
  bytes: Uint8Array,
  options: BytesOptions,
): Promise<Buffer> {
  if (!(bytes instanceof Uint8Array)) {
    throw new TypeError(`expected bytes to be a Uint8Array, got ${typeof bytes}`);
  }
  return convertImage(provider, await openImage(bytes), options);
}

export async function saveImage(
  provider: EngineProvider,
  image: ImageFile,
  outputPath: string,
  options: BytesOptions & OutputPolicy,
): Promise<void> {
  await checkOutput(outputPath, options);
  const renderOptions = toRenderOptions(image, options);
  const engine = await getEngineForImage(provider, image);
  await writeOutput(
    outputPath,
    (file) => writeUpscaledImage(file, engine, image, renderOptions),
    options,
  );
}
