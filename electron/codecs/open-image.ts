/** Opens a file by its content and parses only its headers, so that it can be rejected early. */
import pLimit from 'p-limit';
import type { Metadata } from 'sharp';
import { getErrorMessage } from '../platform/errors.ts';
import type { Layout } from '../shared/formats.ts';
import { getSize, type Size } from '../shared/geometry.ts';
import type { Raster } from '../shared/raster.ts';
import { compositeFrames, type SeekOptions } from './compositing.ts';
import { parseApng } from './containers/apng.ts';
import type { StoredAnimation } from './containers/frame.ts';
import { parseGif } from './containers/gif.ts';
import { repairJpeg } from './containers/jpeg.ts';
import { parseChunks } from './containers/png.ts';
import { TAGS, TiffDirectories } from './containers/tiff-directory.ts';
import { parseWebp } from './containers/webp.ts';
import {
  Decoder,
  readHeader,
  type DecodedImage,
  type DecodeOptions,
  type ImageMetadata,
} from './decode.ts';
import { readBmpDensity } from './density.ts';
import {
  detectFormat,
  INPUT_FORMAT_LIST,
  NOT_AN_IMAGE_MESSAGE,
  type InputFormat,
} from './detect-format.ts';
import type { MagickInputFormat } from './magick.ts';
import { orientRaster } from './pixels.ts';

/** The bits of a TIFF directory's subfile type that mark a thumbnail and a transparency mask. */
const AUXILIARY_SUBFILE_MASK = 0b101;

export interface Page extends Size {
  decodePage(options?: DecodeOptions): Promise<DecodedImage>;
}

export interface Animation {
  delaysMs: number[];
  /** 0 loops indefinitely. */
  loopCount: number;
  decodeMetadata(options: DecodeOptions): Promise<ImageMetadata>;
  /** Yields each frame composited onto the canvas. Only an animation from openImage can seek. */
  decodeFrames(options: DecodeOptions, seek?: SeekOptions): AsyncGenerator<Raster>;
}

export interface ImageFile {
  inputFormat: InputFormat;
  /** A still has one page. The one page of an animation is its first frame. */
  pages: Page[];
  animation?: Animation;
  xmp?: string;
  /** In pixels per inch, if the header states it. */
  density?: number;
}

/** The properties of a file that planning needs. */
export interface ImageInfo {
  inputFormat: InputFormat;
  layout: Layout;
  /** The size of each page or frame. */
  sizes: Size[];
}

export function getImageInfo({ inputFormat, pages, animation }: ImageFile): ImageInfo {
  const sizes = pages.map(getSize);
  if (animation)
    return {
      inputFormat,
      layout: 'animation',
      sizes: animation.delaysMs.map(() => sizes[0]),
    };
  return { inputFormat, layout: pages.length > 1 ? 'pages' : 'still', sizes };
}

/** Removes the references to sharp's buffers and ImageMagick's source lines from the message. */
function throwDamagedImageError(cause: unknown): never {
  const detail = getErrorMessage(cause)
    .replace(/^Input buffer has corrupt header/, 'invalid header')
    .replace(/ `[^']*'| @ (error|warning)\/.*/g, '');
  throw new Error(`the image is damaged: ${detail}`, { cause });
}

function decodePage(
  bytes: Buffer,
  header: Metadata,
  options: DecodeOptions = {},
): Promise<DecodedImage> {
  const decodeImage = async (decoder: Decoder): Promise<DecodedImage> => ({
    raster: await decoder.decodePixels(options),
    ...(await decoder.decodeMetadata(options)),
  });
  function explainError(error: unknown): never {
    // libpng reports every error as "read error". parseChunks throws a specific one.
    if (header.format === 'png') parseChunks(bytes, true);
    throw error;
  }
  return decodeImage(new Decoder(bytes, header)).catch(explainError).catch(throwDamagedImageError);
}

function parseAnimation(bytes: Buffer, header: Metadata): StoredAnimation | undefined {
  const { format, pages: frameCount = 1, loop: loopCount = 0 } = header;
  if (format === 'png') return parseApng(bytes, header);
  if (frameCount < 2) return undefined;
  if (format === 'gif') return parseGif(bytes, header, loopCount);
  return format === 'webp' ? parseWebp(bytes, loopCount) : undefined;
}

function openAnimation(decoder: Decoder, { frames, loopCount }: StoredAnimation): Animation {
  const { header } = decoder;
  return {
    delaysMs: frames.map(({ delayMs }) => delayMs),
    loopCount,
    decodeMetadata: (options) => decoder.decodeMetadata(options).catch(throwDamagedImageError),
    async *decodeFrames(options, seek) {
      const decodeStill = (still: Buffer): Promise<Raster> =>
        decoder.decodePixels(options, still).catch(throwDamagedImageError);
      for await (const frame of compositeFrames(frames, header, decodeStill, seek)) {
        yield await orientRaster(frame, header.orientation);
      }
    },
  };
}

/** libtiff walks every directory to reach one, so each page is decoded as the file's only one. */
function openTiffPages(bytes: Buffer): Page[] {
  const directories = new TiffDirectories(bytes);
  const directoryOffsets = directories.listDirectories();
  const pageOffsets = directoryOffsets.filter(
    (directory) =>
      !((directories.readTag(directory, TAGS.subfileType) ?? 0) & AUXILIARY_SUBFILE_MASK),
  );
  const runExclusively = pLimit(1);
  let scratchCopy: Buffer | undefined;
  return (pageOffsets.length > 0 ? pageOffsets : directoryOffsets.slice(0, 1)).map((directory) => {
    const [width, height, orientation = 1] = [TAGS.width, TAGS.height, TAGS.orientation].map(
      (tag) => directories.readTag(directory, tag),
    );
    if (!width || !height)
      throw new Error(`the TIFF directory at byte ${directory} has no width or height`);
    async function decodeIsolatedPage(options?: DecodeOptions): Promise<DecodedImage> {
      scratchCopy ??= Buffer.from(bytes);
      new TiffDirectories(scratchCopy).isolateDirectory(directory);
      return decodePage(
        scratchCopy,
        await readHeader(scratchCopy).catch(throwDamagedImageError),
        options,
      );
    }
    const size =
      orientation >= 5 && orientation <= 8 ? { width: height, height: width } : { width, height };
    return { ...size, decodePage: (options) => runExclusively(decodeIsolatedPage, options) };
  });
}

async function openWithSharp(bytes: Buffer, inputFormat: InputFormat): Promise<ImageFile> {
  const header = await readHeader(bytes);
  const file = { inputFormat, xmp: header.xmpAsString, density: header.density };
  const storedAnimation = parseAnimation(bytes, header);
  if (storedAnimation) {
    const animation = openAnimation(new Decoder(bytes, header), storedAnimation);
    const decodeFirstPage = async (options: DecodeOptions = {}): Promise<DecodedImage> => ({
      raster: (await animation.decodeFrames(options).next()).value as Raster,
      ...(await animation.decodeMetadata(options)),
    });
    return { ...file, animation, pages: [{ ...header.autoOrient, decodePage: decodeFirstPage }] };
  }
  if (inputFormat === 'tiff' && header.pages! > 1) return { ...file, pages: openTiffPages(bytes) };
  const decodeFirstPage: Page['decodePage'] = (options) => decodePage(bytes, header, options);
  return { ...file, pages: [{ ...header.autoOrient, decodePage: decodeFirstPage }] };
}

async function openWithMagick(bytes: Buffer, inputFormat: MagickInputFormat): Promise<ImageFile> {
  const { convertToPng, readSize } = await import('./magick.ts');
  const openAsPng = async (): Promise<ImageFile> =>
    openWithSharp(convertToPng(bytes, inputFormat), inputFormat);
  if (inputFormat === 'ico') return openAsPng();
  const decodeAsPng: Page['decodePage'] = async (options) =>
    (await openAsPng().catch(throwDamagedImageError)).pages[0].decodePage(options);
  const density = inputFormat === 'bmp' ? readBmpDensity(bytes) : undefined;
  const pages = [{ ...readSize(bytes, inputFormat), decodePage: decodeAsPng }];
  return { inputFormat, density, pages };
}

async function openByFormat(bytes: Buffer, inputFormat: InputFormat): Promise<ImageFile> {
  if (
    inputFormat === 'bmp' ||
    inputFormat === 'ico' ||
    inputFormat === 'HEIC' ||
    inputFormat === 'JPEG XL'
  ) {
    return openWithMagick(bytes, inputFormat);
  }
  return openWithSharp(inputFormat === 'jpeg' ? repairJpeg(bytes) : bytes, inputFormat);
}

export async function openImage(content: Uint8Array): Promise<ImageFile> {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  if (bytes.length === 0) throw new Error('the file is empty');
  const inputFormat = detectFormat(bytes);
  if (!inputFormat) throw new Error(NOT_AN_IMAGE_MESSAGE);
  if (inputFormat === 'animated AVIF')
    throw new Error(`expected a ${INPUT_FORMAT_LIST} file, got ${inputFormat}`);
  return openByFormat(bytes, inputFormat).catch(throwDamagedImageError);
}
