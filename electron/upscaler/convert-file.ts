/** Converts an image or a video to one output file, whose name decides its format. */
import { readFile, stat } from 'node:fs/promises';
import { detectFormat, readFileHead } from '../codecs/detect-format.ts';
import { assertReadableFile, getCheckedOutputSizes } from '../codecs/limits.ts';
import { getImageInfo, openImage, type ImageInfo } from '../codecs/open-image.ts';
import { detectVideoFormat } from '../ffmpeg/detect-format.ts';
import {
  getFormatByName,
  getVideoFormatByName,
  resolveFormat,
  VIDEO_FORMAT_NAMES,
  type Format,
  type FormatChoice,
  type VideoFormat,
} from '../shared/formats.ts';
import { toTargetSize } from '../shared/target-size.ts';
import { assertValidEncoding, type EngineProvider } from './convert.ts';
import { convertInput } from './convert-input.ts';
import type { FileOptions, FileResult } from './options.ts';
import { LIBRARY_OPTION_NAMES } from './output-policy.ts';
import { computeDigest } from './stamp.ts';

/** AVIF and HEIC have the container of MP4. */
export const isVideoContent = (bytes: Buffer): boolean =>
  !detectFormat(bytes) && detectVideoFormat(bytes) !== undefined;

export function getOutputFormat(
  outputPath: string,
  choice: FormatChoice | undefined,
  info: ImageInfo,
): Format {
  const namedFormat = getFormatByName(outputPath);
  const format = choice ? resolveFormat(choice, info) : namedFormat;
  if (getVideoFormatByName(outputPath)) {
    throw new TypeError(
      `expected the output of an image to have an image extension, got ${outputPath}`,
    );
  }
  if (!format) {
    throw new TypeError(`expected outputPath to end in an image extension, got ${outputPath}`);
  }
  if (namedFormat && namedFormat !== format) {
    throw new TypeError(`format ${format} contradicts outputPath ${outputPath}`);
  }
  return format;
}

export function getVideoOutputFormat(outputPath: string): VideoFormat {
  const format = getVideoFormatByName(outputPath);
  if (format) return format;
  throw new TypeError(
    `expected the output of a video to end in .${VIDEO_FORMAT_NAMES.join(', .')}, got ${outputPath}`,
  );
}

export async function convertVideo(
  provider: EngineProvider,
  inputPath: string,
  outputPath: string,
  options: FileOptions,
): Promise<FileResult> {
  const { convertVideoFile } = await import('./video/convert.ts');
  const videoOptions = { optionNames: LIBRARY_OPTION_NAMES, ...options };
  const result = await convertVideoFile(provider, inputPath, outputPath, videoOptions);
  const [inputStats, outputStats] = await Promise.all([stat(inputPath), stat(outputPath)]);
  return { ...result, inputBytes: inputStats.size, outputBytes: outputStats.size };
}

/** bytes is the content of the file at inputPath. */
export async function convertFileContent(
  provider: EngineProvider,
  { inputPath, bytes }: { inputPath: string; bytes: Buffer },
  outputPath: string,
  options: FileOptions,
): Promise<FileResult> {
  const image = await openImage(bytes);
  const [info, target] = [getImageInfo(image), toTargetSize(options)];
  const format = getOutputFormat(outputPath, options.format, info);
  const sizes = getCheckedOutputSizes(info, target, format);
  const input = { inputPath, image, contentHash: computeDigest(bytes) };
  const [result] = await convertInput(provider, input, [{ outputPath, format, target }], options);
  if (result.status === 'rejected') throw result.reason;
  return {
    ...result.value,
    format,
    ...sizes[0],
    frameCount: sizes.length,
    inputBytes: bytes.length,
  };
}

export async function convertFile(
  provider: EngineProvider,
  inputPath: string,
  outputPath: string,
  options: FileOptions,
): Promise<FileResult> {
  assertValidEncoding(options);
  const stats = await stat(inputPath);
  if (stats.isFile() && isVideoContent(await readFileHead(inputPath)))
    return convertVideo(provider, inputPath, outputPath, options);
  assertReadableFile(stats);
  const bytes = await readFile(inputPath);
  return convertFileContent(provider, { inputPath, bytes }, outputPath, options);
}
