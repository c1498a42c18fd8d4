/** Decodes the pixels and metadata of a file that sharp can read. */
import type { Metadata, SharpOptions } from 'sharp';
import { getErrorMessage } from '../platform/errors.ts';
import { FORMATS, type EncodingOptions, type Format } from '../shared/formats.ts';
import type { Raster } from '../shared/raster.ts';
import { convertToSrgb, VIDEO_TRANSFERS } from './colour-conversion.ts';
import { readColourTags, type Cicp, type ColourTags } from './colour-tags.ts';
import type { Chunk } from './containers/png.ts';
import { readDensity } from './density.ts';
import { toBytes, toRaster } from './pixels.ts';
import { sharp } from './sharp.ts';

/** The metadata that is copied from an input to its output. */
export interface ImageMetadata {
  /** Horizontal pixels per inch. */
  density?: number;
  /** The vertical density over the horizontal. */
  densityRatio?: number;
  /** A one-pixel PNG that holds the colour profile and any EXIF to keep. */
  metadataPng?: Buffer;
  /** The colour tags other than a profile: chunks for a PNG, and cicp for an AVIF. */
  colourChunks?: Chunk[];
  cicp?: Cicp;
}

export interface DecodedImage extends ImageMetadata {
  raster: Raster;
}

export interface EncoderInput extends DecodedImage, EncodingOptions {
  xmp?: string;
  /** Whether the image becomes a frame of an animation. */
  isFrame?: boolean;
}

export interface DecodeOptions {
  /** Decodes to 8-bit sRGB without a profile. */
  toSrgb8?: boolean;
  /** The format to be written, by default PNG. Colours that it can't tag become sRGB. */
  format?: Format;
  keepExif?: boolean;
}

/** Extra bytes after a JPEG's last pixel. libjpeg reports only a file's first irregularity. */
const IGNORED_WARNING_PATTERN = /extraneous bytes before marker 0xd9/;

export function readHeader(bytesOrPath: Buffer | string): Promise<Metadata> {
  return sharp(bytesOrPath, { limitInputPixels: false }).metadata();
}

/** Decodes one image of a file, or the frames of an animation. */
export class Decoder {
  readonly #tags: ColourTags;
  readonly #bytes: Buffer;
  readonly header: Metadata;

  constructor(bytes: Buffer, header: Metadata) {
    this.#bytes = bytes;
    this.header = header;
    this.#tags = readColourTags(bytes, header);
  }

  /** frame is a still that was extracted from the file. Without it, the file is decoded and oriented. */
  async decodePixels(options: DecodeOptions, frame?: Buffer): Promise<Raster> {
    const { isSrgb8, keepsProfile, keepsTags } = this.#chooseColourHandling(options);
    const { space, cicp } = this.#tags;
    const ignoreIcc = keepsProfile || cicp !== undefined;
    const is16Bit = this.header.depth === 'ushort';
    const needsConversion = space && !keepsTags;
    const raster = await this.#runSharp(frame, { ignoreIcc }, (image) =>
      toRaster(image, is16Bit && Boolean(!isSrgb8 || needsConversion)),
    );
    return needsConversion ? convertToSrgb(raster, space, is16Bit && !isSrgb8) : raster;
  }

  async decodeMetadata(options: DecodeOptions): Promise<ImageMetadata> {
    const { keepsProfile, keepsTags } = this.#chooseColourHandling(options);
    const keepsExif = options.keepExif && this.header.exif;
    const metadata: ImageMetadata = readDensity(this.#bytes, this.header);
    if (keepsProfile || keepsExif) {
      // Auto-orienting the image also removes the orientation from its EXIF.
      metadata.metadataPng = await this.#runSharp(undefined, {}, (image) => {
        if (keepsProfile) image.keepIccProfile();
        if (keepsExif) image.keepExif();
        return toBytes(image.extract({ left: 0, top: 0, width: 1, height: 1 }).png());
      });
    }
    return keepsTags
      ? { ...metadata, colourChunks: this.#tags.chunks, cicp: this.#tags.cicp }
      : metadata;
  }

  /** RGB values stay as they are if the output can tag them. Grey and CMYK profiles become sRGB. */
  #chooseColourHandling({ toSrgb8, format = 'png' }: DecodeOptions): {
    isSrgb8: boolean;
    keepsProfile: boolean;
    keepsTags: boolean;
  } {
    const { icc } = this.header;
    const { cicp } = this.#tags;
    const isSrgb8 = toSrgb8 === true || !FORMATS[format].hasProfile;
    const isRgbProfile = icc?.toString('latin1', 16, 20) === 'RGB ';
    // cICP overrides a profile, and only a PNG can hold both.
    const keepsProfile = !isSrgb8 && isRgbProfile && (!cicp || format === 'png');
    const supportsTags =
      format === 'png' ||
      (format === 'avif' && cicp !== undefined && !VIDEO_TRANSFERS.includes(cicp.transfer));
    return {
      isSrgb8,
      keepsProfile,
      keepsTags: !isSrgb8 && supportsTags && Boolean(keepsProfile || cicp || !icc),
    };
  }

  #runSharp<T>(
    frame: Buffer | undefined,
    options: SharpOptions,
    callback: (image: ReturnType<typeof sharp>) => Promise<T>,
  ): Promise<T> {
    const runPipeline = (failOn: SharpOptions['failOn']): Promise<T> =>
      callback(
        sharp(frame ?? this.#bytes, {
          ...options,
          failOn,
          autoOrient: !frame,
          limitInputPixels: false,
        }),
      );
    return runPipeline('warning').catch((error: unknown) => {
      if (IGNORED_WARNING_PATTERN.test(getErrorMessage(error))) return runPipeline('error');
      throw error;
    });
  }
}
