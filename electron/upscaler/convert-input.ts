/** Converts one image to stamped output files, unless they are up to date. */
import { readFile, stat, utimes } from 'node:fs/promises';
import manifest from '../../package.json' with { type: 'json' };
import type { Sink } from '../codecs/containers/sink.ts';
import { assertReadableFile } from '../codecs/limits.ts';
import { openImage, type ImageFile } from '../codecs/open-image.ts';
import type { Model } from '../engine/models/model.ts';
import { settleInOrder } from '../platform/concurrency.ts';
import type { ConversionStatus } from '../shared/batch.ts';
import { hasQualitySetting, type Format } from '../shared/formats.ts';
import type { TargetSize } from '../shared/target-size.ts';
import { getEngineForImage, toRenderOptions, type EngineProvider } from './convert.ts';
import type { FileOptions } from './options.ts';
import {
  checkOutput,
  LIBRARY_OPTION_NAMES,
  writeOutput,
  type OutputPolicy,
} from './output-policy.ts';
import { upscaleStillToSizes, writeUpscaledImage } from './render.ts';
import { computeDigest, scanInput, writeStampedImage, type Stamp } from './stamp.ts';

export interface InputFile {
  inputPath: string;
  contentHash: string;
  /** Without it, the file is opened only if an output is out of date. */
  image?: ImageFile;
}

export interface OutputRequest {
  outputPath: string;
  format: Format;
  target: TargetSize;
}

export interface WrittenOutput {
  status: ConversionStatus;
  outputBytes: number;
}

/** Hashes everything but the input that determines the output's bytes, including the release. */
export function hashSettings(
  model: Model,
  { format, target }: OutputRequest,
  { keepExif = false, restore = false, ...options }: FileOptions,
): string {
  const sizeValues = target.by === 'fit' ? [target.width, target.height] : [target.value];
  const quality = hasQualitySetting(format) ? options.quality : undefined;
  // Left out at their defaults, so that the hashes in existing outputs stay valid.
  const encoding = quality || options.optimize ? [quality, Boolean(options.optimize)] : [];
  const settings = [target.by, sizeValues, format, keepExif, restore, ...encoding];
  return computeDigest(JSON.stringify([manifest.version, model.digest, ...settings]));
}

export function createOutputPolicy(
  { inputPath, contentHash }: InputFile,
  settingsHash: string,
  { update, overwrite, optionNames = LIBRARY_OPTION_NAMES }: FileOptions,
): OutputPolicy & { stamp: Stamp } {
  const stamp = { contentHash, settingsHash };
  return { update, overwrite, optionNames, stamp, inputPaths: [inputPath] };
}

/** The outputs' names, sizes and formats were planned for the content that input describes. */
function assertUnchangedInput(contentHash: string, input: InputFile): void {
  if (contentHash !== input.contentHash) {
    throw new Error('the input changed after the run was planned: convert it again');
  }
}

async function openPlannedInput(input: InputFile): Promise<ImageFile> {
  const bytes = await readFile(input.inputPath);
  assertUnchangedInput(computeDigest(bytes), input);
  return openImage(bytes);
}

/** Returns a function that writes one of outputs. A still is upscaled for all of them at once. */
async function createOutputWriter(
  provider: EngineProvider,
  image: ImageFile,
  outputs: OutputRequest[],
  options: FileOptions,
): Promise<(output: OutputRequest, sink: Sink, xmp?: string) => Promise<void>> {
  const renderOptions = outputs.map(({ format, target }) =>
    toRenderOptions(image, { ...options, format }, target),
  );
  const engine = await getEngineForImage(provider, image);
  const targets = outputs.map(({ target }) => target);
  const stills = await upscaleStillToSizes(engine, image, targets, renderOptions[0]);
  return (output, sink, xmp) => {
    const index = outputs.indexOf(output);
    return writeUpscaledImage(sink, engine, image, {
      ...renderOptions[index],
      xmp,
      upscaledStill: stills?.[index],
      onProgress: (progress) => options.onProgress?.((index + progress) / outputs.length),
    });
  };
}

/** Rejects if input can't be read. Otherwise each of outputs, which share a format, settles alone. */
export async function convertInput(
  provider: EngineProvider,
  input: InputFile,
  outputs: OutputRequest[],
  options: FileOptions,
): Promise<PromiseSettledResult<WrittenOutput>[]> {
  const inputStats = input.image && !options.keepMtime ? undefined : await stat(input.inputPath);
  if (inputStats) assertReadableFile(inputStats);
  const policies = outputs.map((output) =>
    createOutputPolicy(input, hashSettings(provider.model, output, options), options),
  );
  const checks = outputs.map(({ outputPath }, index) => checkOutput(outputPath, policies[index]));
  const staleFlags = (await Promise.allSettled(checks)).map(
    (check) => check.status === 'fulfilled' && !check.value,
  );
  const staleOutputs = outputs.filter((_, index) => staleFlags[index]);
  let writeImage: Awaited<ReturnType<typeof createOutputWriter>>;
  if (staleOutputs.length > 0) {
    const image = input.image ?? (await openPlannedInput(input));
    writeImage = await createOutputWriter(provider, image, staleOutputs, options);
  } else if (!input.image) {
    assertUnchangedInput((await scanInput(input.inputPath, inputStats!.size)).contentHash, input);
  }

  async function finishOutput(output: OutputRequest, index: number): Promise<WrittenOutput> {
    const [{ outputPath, format }, policy] = [output, policies[index]];
    const isCurrent = await checks[index];
    if (!isCurrent) {
      await writeOutput(
        outputPath,
        (file) =>
          writeStampedImage(file, policy.stamp, format, (sink, xmp) =>
            writeImage(output, sink, xmp),
          ),
        policy,
      );
    }
    if (options.keepMtime) await utimes(outputPath, new Date(), inputStats!.mtimeMs / 1000);
    const outputBytes = (await stat(outputPath)).size;
    return { status: isCurrent ? 'current' : 'converted', outputBytes };
  }
  return settleInOrder(outputs, finishOutput);
}
