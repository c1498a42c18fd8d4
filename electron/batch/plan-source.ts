/** Plans the outputs of one input, regardless of the other inputs. */
import { extname } from 'node:path';
import { getCheckedOutputSizes } from '../codecs/limits.ts';
import { MEMORY_BUDGET_BYTES } from '../platform/concurrency.ts';
import { getErrorMessage } from '../platform/errors.ts';
import { assertValidOutputName } from '../platform/windows-paths.ts';
import type { BatchEntry, BatchInput, BatchJob, PlanOptions } from '../shared/batch.ts';
import { getFormatByName, getVideoFormatByName, resolveFormat } from '../shared/formats.ts';
import { getPixelCount, getSize } from '../shared/geometry.ts';
import { getDisplayedScale, type TargetSize } from '../shared/target-size.ts';
import { getOutputFormat, getVideoOutputFormat } from '../upscaler/convert-file.ts';
import type { InspectedImage, InspectedVideo } from './inspect.ts';
import { getOutputPath, SCALED_NAME_TEMPLATE, type InputLocation } from './names.ts';
import { getFilterReason } from './selection.ts';
import type { Source } from './sources.ts';

const BYTES_PER_PIXEL = 4;

type OutputPlan = Pick<BatchJob, 'width' | 'height' | 'format' | 'frameCount' | 'byteCount'> & {
  /** Default: the format's. */
  extension?: string;
};

export const toBatchInput = ({ path, name, version }: Source): BatchInput => ({
  inputPath: path,
  name,
  version,
});

const getOutputFile = ({ destination }: PlanOptions): string | undefined =>
  typeof destination === 'object' && 'file' in destination ? destination.file : undefined;

function planImage(
  { path, info, byteCount }: InputLocation & InspectedImage,
  target: TargetSize,
  options: PlanOptions,
): OutputPlan {
  const outputFile = getOutputFile(options);
  const format = outputFile
    ? getOutputFormat(outputFile, options.format, info)
    : resolveFormat(options.format, info);
  const sizes = getCheckedOutputSizes(info, target, format);
  const maxPixelCount = sizes.reduce((count, size) => Math.max(count, getPixelCount(size)), 0);
  // Even the extension of another image format stays, since pages link to the file by that name.
  const keepsExtension =
    options.format === 'same' && format === info.inputFormat && getFormatByName(path);
  return {
    ...sizes[0],
    format,
    extension: keepsExtension ? extname(path) : undefined,
    frameCount: sizes.length,
    byteCount: byteCount + BYTES_PER_PIXEL * maxPixelCount,
  };
}

async function planVideo(
  { path, video }: InputLocation & InspectedVideo,
  target: TargetSize,
  options: PlanOptions,
): Promise<OutputPlan> {
  const { getVideoOutputSize } = await import('../upscaler/video/inspect.ts');
  const [outputFile, namedFormat] = [getOutputFile(options), getVideoFormatByName(path)];
  return {
    ...getVideoOutputSize(video, target),
    format: outputFile ? getVideoOutputFormat(outputFile) : (namedFormat ?? video.format),
    extension: namedFormat && extname(path),
    frameCount: video.frameCount,
    // A video uses every core, so it runs alone.
    byteCount: MEMORY_BUDGET_BYTES,
  };
}

/** Returns one entry for each target, or a single one if the input itself fails or is skipped. */
export async function planSource(source: Source, options: PlanOptions): Promise<BatchEntry[]> {
  const input = toBatchInput(source);
  if ('skipReason' in source)
    return [{ ...input, skipReason: source.skipReason, skipKind: source.skipKind }];
  if ('errorMessage' in source) return [{ ...input, errorMessage: source.errorMessage }];
  const inputSizes = 'info' in source ? source.info.sizes : [getSize(source.video)];
  const skipReason = getFilterReason(source, inputSizes, options);
  if (skipReason) return [{ ...input, skipReason, skipKind: 'filtered' }];

  const { targets, template = targets.length > 1 ? SCALED_NAME_TEMPLATE : undefined } = options;
  const naming = { ...options, template };
  return Array.fromAsync(targets, async (target) => {
    try {
      const { extension, ...output } =
        'info' in source
          ? planImage(source, target, options)
          : await planVideo(source, target, options);
      const scale = getDisplayedScale(target, inputSizes[0]);
      const outputInfo = { ...output, scale, extension };
      const outputPath = getOutputPath(source, naming, outputInfo);
      assertValidOutputName(outputPath);
      return {
        ...input,
        ...output,
        outputPath,
        alternativeOutputPath: getOutputPath(source, naming, outputInfo, true),
        target,
        scale,
        inputSize: inputSizes[0],
        inputBytes: source.byteCount,
        contentHash: source.contentHash,
      };
    } catch (error) {
      return { ...input, errorMessage: getErrorMessage(error) };
    }
  });
}
