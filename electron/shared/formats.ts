/** The output formats. */
import type { Size } from './geometry.ts';

/** Whether a file has one image, timed frames, or pages. */
export type Layout = 'still' | 'animation' | 'pages';

interface FormatDetails {
  label: string;
  /** Outputs get the first extension. */
  extensions: string[];
  maxSide: number;
  layouts: Layout[];
  hasAlpha: boolean;
  has16Bits: boolean;
  hasProfile: boolean;
}

/** libvips' limit; PNG's and TIFF's own are higher. */
const VIPS_MAX_SIDE = 100_000_000;

export const FORMAT_NAMES = ['png', 'jpeg', 'webp', 'avif', 'tiff', 'gif'] as const;
export type Format = (typeof FORMAT_NAMES)[number];

/** `same` selects the input's format. */
export type FormatChoice = Format | 'same';

export const VIDEO_FORMAT_NAMES = ['mp4', 'mov', 'webm', 'mkv'] as const;
export type VideoFormat = (typeof VIDEO_FORMAT_NAMES)[number];
export type OutputFormat = Format | VideoFormat;

export const MAX_QUALITY = 100;

export interface EncodingOptions {
  /** From 1 to 100. Sets the quality of JPEG and video, and makes WebP and AVIF lossy. */
  quality?: number;
  /** Writes the smallest file that looks the same. */
  optimize?: boolean;
}

export const isValidQuality = (quality: number): boolean =>
  Number.isInteger(quality) && quality >= 1 && quality <= MAX_QUALITY;

export const FORMATS: Record<Format, FormatDetails> = {
  png: {
    label: 'PNG',
    extensions: ['.png', '.apng'],
    maxSide: VIPS_MAX_SIDE,
    layouts: ['still', 'animation'],
    hasAlpha: true,
    has16Bits: true,
    hasProfile: true,
  },
  jpeg: {
    label: 'JPEG',
    extensions: ['.jpg', '.jpeg'],
    maxSide: 65_500,
    layouts: ['still'],
    hasAlpha: false,
    has16Bits: false,
    hasProfile: true,
  },
  webp: {
    label: 'WebP',
    extensions: ['.webp'],
    maxSide: 16_383,
    layouts: ['still', 'animation'],
    hasAlpha: true,
    has16Bits: false,
    hasProfile: true,
  },
  avif: {
    label: 'AVIF',
    extensions: ['.avif'],
    maxSide: 16_384,
    layouts: ['still'],
    hasAlpha: true,
    has16Bits: true,
    hasProfile: true,
  },
  tiff: {
    label: 'TIFF',
    extensions: ['.tif', '.tiff'],
    maxSide: VIPS_MAX_SIDE,
    layouts: ['still', 'pages'],
    hasAlpha: true,
    has16Bits: true,
    hasProfile: true,
  },
  gif: {
    label: 'GIF',
    extensions: ['.gif'],
    maxSide: 65_535,
    layouts: ['still', 'animation'],
    hasAlpha: true,
    has16Bits: false,
    hasProfile: false,
  },
};

/** Returns the extensions without their dots, as file dialogs require. */
export function getBareExtensions(format: Format): string[] {
  return FORMATS[format].extensions.map((extension) => extension.slice(1));
}

/** As in path.extname, the dot that starts a name starts no extension. */
const getLowerCaseExtension = (path: string): string =>
  /(?<=[^\\/])\.\w+$/.exec(path)?.[0].toLowerCase() ?? '';

export function getFormatByName(path: string): Format | undefined {
  const extension = getLowerCaseExtension(path);
  return FORMAT_NAMES.find((format) => FORMATS[format].extensions.includes(extension));
}

export function getVideoFormatByName(path: string): VideoFormat | undefined {
  const extension = getLowerCaseExtension(path);
  return VIDEO_FORMAT_NAMES.find((format) => extension === `.${format}`);
}

export const getOutputFormatByName = (path: string): OutputFormat | undefined =>
  getFormatByName(path) ?? getVideoFormatByName(path);

export const isVideoFormat = (format: string): format is VideoFormat =>
  VIDEO_FORMAT_NAMES.includes(format as VideoFormat);

export const getDefaultExtension = (format: OutputFormat): string =>
  isVideoFormat(format) ? `.${format}` : FORMATS[format].extensions[0];

export const hasQualitySetting = (format: OutputFormat): boolean =>
  isVideoFormat(format) || ['jpeg', 'webp', 'avif'].includes(format);

/** Returns PNG, except that an animation or a multi-page file keeps its format. */
export function getDefaultFormat(inputFormat: string, layout: Layout): Format {
  if (layout === 'pages') return 'tiff';
  return layout === 'animation' && (inputFormat === 'gif' || inputFormat === 'webp')
    ? inputFormat
    : 'png';
}

/** An input whose format can't be written gets the default format, even if choice is `same`. */
export function resolveFormat(
  choice: FormatChoice | undefined,
  { inputFormat, layout }: { inputFormat: string; layout: Layout },
): Format {
  const format = choice === 'same' ? FORMAT_NAMES.find((name) => name === inputFormat) : choice;
  return format ?? getDefaultFormat(inputFormat, layout);
}

export function assertSizeFitsFormat({ width, height }: Size, format: Format): void {
  const { maxSide, label } = FORMATS[format];
  if (Math.max(width, height) > maxSide) {
    throw new RangeError(
      `the output would be ${width}×${height}, and ${label} holds at most ${maxSide} pixels a side`,
    );
  }
}

export function assertFormatSupportsLayout(
  layout: Layout,
  frameCount: number,
  format: Format,
): void {
  if (FORMATS[format].layouts.includes(layout)) return;
  const supportingFormats = FORMAT_NAMES.filter((name) => FORMATS[name].layouts.includes(layout));
  const description =
    layout === 'pages' ? `has ${frameCount} pages` : `is an animation of ${frameCount} frames`;
  const choices = new Intl.ListFormat('en', { type: 'disjunction' }).format(supportingFormats);
  throw new Error(
    `the input ${description}, which ${FORMATS[format].label} can't hold: choose ${choices}`,
  );
}

export const INPUT_EXTENSIONS = [
  ...FORMAT_NAMES.flatMap((format) => FORMATS[format].extensions),
  '.bmp',
  '.ico',
  '.heic',
  '.heif',
  '.jxl',
];
