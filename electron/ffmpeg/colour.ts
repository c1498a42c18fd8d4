/** Interprets a video's colour tags. The names are ffmpeg's. */
import type { Size } from '../shared/geometry.ts';

export interface ColourTags {
  color_space?: string;
  color_range?: string;
  color_primaries?: string;
  color_transfer?: string;
}

export interface VideoColour {
  /** As the `scale` filter names it. */
  matrix: string;
  isFullRange: boolean;
  /** Whether players disagree on the matrix, as they do for an untagged high-definition video. */
  isMatrixAmbiguous: boolean;
  primaries?: string;
  transfer?: string;
}

const MATRICES: Record<string, string | undefined> = {
  bt709: 'bt709',
  bt470bg: 'bt601',
  smpte170m: 'bt601',
  fcc: 'fcc',
  smpte240m: 'smpte240m',
  bt2020nc: 'bt2020',
};
const HDR_TRANSFERS: Record<string, string | undefined> = {
  smpte2084: 'PQ',
  'arib-std-b67': 'HLG',
};
/** Players display the primaries of standard-definition television as those of sRGB. */
const WIDE_PRIMARIES = ['bt2020', 'smpte431', 'smpte432'];

const parseTag = (tag?: string): string | undefined =>
  tag === 'unknown' || tag === 'reserved' ? undefined : tag;

/** Throws for HDR. */
export function parseColour(tags: ColourTags & Size, pixelFormat: string): VideoColour {
  const transfer = parseTag(tags.color_transfer);
  const hdrName = HDR_TRANSFERS[transfer ?? ''];
  if (hdrName) {
    throw new Error(
      `expected an SDR video, got HDR (${hdrName}): record it in SDR, or tone-map it first`,
    );
  }
  const taggedMatrix = MATRICES[tags.color_space ?? ''];
  const isHighDefinition = tags.width >= 1280 || tags.height > 576;
  return {
    // Most untagged recordings are made by ffmpeg, whose default is BT.601.
    matrix: taggedMatrix ?? 'bt601',
    isFullRange: tags.color_range === 'pc',
    isMatrixAmbiguous: !taggedMatrix && isHighDefinition && /yuv|uyv|nv\d/.test(pixelFormat),
    primaries: parseTag(tags.color_primaries),
    transfer,
  };
}

/** Returns the filters that convert RGB frames with colour's primaries to sRGB. */
export function getSrgbFilters({ primaries = '' }: VideoColour): string[] {
  if (!WIDE_PRIMARIES.includes(primaries)) return [];
  return [
    'scale=out_color_matrix=bt709:out_range=tv,format=yuv444p12',
    `colorspace=iall=bt709:irange=tv:iprimaries=${primaries}:itrc=srgb:all=bt709:range=tv:trc=srgb`,
    'scale=in_color_matrix=bt709:in_range=tv:flags=accurate_rnd+full_chroma_int',
  ];
}

/** Returns the matrix for the output of a video with colour. */
export const getOutputMatrix = (colour: VideoColour): 'bt601' | 'bt709' =>
  colour.isMatrixAmbiguous ? 'bt601' : 'bt709';

/** Returns the filter that tags the output of a video with colour. */
export function getTaggingFilter({ isMatrixAmbiguous, primaries, transfer }: VideoColour): string {
  // Left untagged, the output gets the same guess as the input, from every player.
  const defaultTag = isMatrixAmbiguous ? 'unknown' : 'bt709';
  return `setparams=range=tv:colorspace=${defaultTag}:color_primaries=${primaries ?? defaultTag}:color_trc=${transfer ?? defaultTag}`;
}
