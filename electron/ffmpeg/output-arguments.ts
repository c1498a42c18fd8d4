/** Selects an output's codecs, tracks and metadata. Input 0 is the new frames, and input 1 the source. */
import type { VideoFormat } from '../shared/formats.ts';
import type { Track, VideoInfo } from './probe.ts';

export const DEFAULT_VIDEO_QUALITY = 80;

export interface OutputOptions {
  format: VideoFormat;
  /** From 1 to 100. */
  quality?: number;
  /** Keeps the source's location, date, device and other descriptive tags. */
  keepsMetadata?: boolean;
  /** Is stored as plain text that no checksum covers, so it can be patched in place. */
  label: string;
}

interface Container {
  muxer: string;
  /** The audio codecs that are copied. Any other is encoded with audioEncoder. */
  audioPattern: RegExp;
  audioEncoder: string;
  subtitleEncoder: string;
}

const CONTAINERS: Record<VideoFormat, Container> = {
  mp4: {
    muxer: 'mp4',
    audioPattern: /^(aac|mp3|e?ac3|alac|opus)$/,
    audioEncoder: 'aac',
    subtitleEncoder: 'mov_text',
  },
  mov: {
    muxer: 'mov',
    audioPattern: /^(aac|mp3|e?ac3|alac|pcm_.+)$/,
    audioEncoder: 'aac',
    subtitleEncoder: 'mov_text',
  },
  webm: {
    muxer: 'webm',
    audioPattern: /^(opus|vorbis)$/,
    audioEncoder: 'libopus',
    subtitleEncoder: 'webvtt',
  },
  mkv: { muxer: 'matroska', audioPattern: /./, audioEncoder: 'aac', subtitleEncoder: 'srt' },
};
const TEXT_SUBTITLE_CODECS = ['mov_text', 'subrip', 'ass', 'ssa', 'webvtt', 'text'];

function getVideoCodecArguments({
  format,
  quality = DEFAULT_VIDEO_QUALITY,
}: OutputOptions): string[] {
  if (format === 'webm') {
    return [
      ...['-c:v', 'libvpx-vp9', '-crf', `${Math.round(63 - 0.5 * quality)}`, '-b:v', '0'],
      ...['-deadline', 'realtime', '-cpu-used', '7', '-row-mt', '1', '-tune-content', 'screen'],
    ];
  }
  return [
    ...['-c:v', 'libx264', '-crf', (45 - 0.35 * quality).toFixed(2), '-preset', 'superfast'],
    // The macroblock tree spends bits on what stays on screen. The preset turns it off.
    ...['-x264-params', 'mbtree=1:rc-lookahead=10:weightp=0'],
    // With B-frames, MP4 gets a wrong duration when the frame rate is variable.
    ...['-bf', '0'],
  ];
}

/** Returns undefined for bitmap subtitles in another container, which can't be converted. */
function selectTrackEncoder(
  { type, codec }: Track,
  sourceFormat: VideoFormat,
  format: VideoFormat,
): string | undefined {
  const { audioPattern, audioEncoder, subtitleEncoder } = CONTAINERS[format];
  if (type === 'audio') return audioPattern.test(codec) ? 'copy' : audioEncoder;
  if (format === 'mkv' && sourceFormat === 'mkv') return 'copy';
  return TEXT_SUBTITLE_CODECS.includes(codec) ? subtitleEncoder : undefined;
}

function getTrackArguments(source: VideoInfo, format: VideoFormat): string[] {
  let outputIndex = 0;
  return source.tracks.flatMap((track) => {
    const encoder = selectTrackEncoder(track, source.format, format);
    if (!encoder) return [];
    outputIndex++;
    const tags = (['language', 'title'] as const).flatMap((key) =>
      track[key] ? [`-metadata:s:${outputIndex}`, `${key}=${track[key]}`] : [],
    );
    return ['-map', `1:${track.index}`, `-c:${outputIndex}`, encoder, ...tags];
  });
}

function getMuxerArguments(
  { metadataKeys }: VideoInfo,
  { format, keepsMetadata }: OutputOptions,
): string[] {
  if (format === 'webm' || format === 'mkv') return ['-write_crc32', '0'];
  // Keys such as com.apple.quicktime.location.ISO6709 need another kind of atom.
  const hasCustomKeys = keepsMetadata && metadataKeys.some((key) => key.includes('.'));
  return ['-movflags', hasCustomKeys ? '+faststart+use_metadata_tags' : '+faststart'];
}

export function getOutputArguments(source: VideoInfo, options: OutputOptions): string[] {
  const { format, keepsMetadata, label } = options;
  return [
    ...['-map', '0:v', ...getVideoCodecArguments(options)],
    ...getTrackArguments(source, format),
    ...[
      '-map_metadata:g',
      keepsMetadata ? '1:g' : '-1',
      '-map_metadata:s',
      '-1',
      '-map_chapters',
      '1',
    ],
    // Every container stores this tag, and it displaces none of the user's.
    ...['-metadata:s:0', `handler_name=${label}`],
    ...getMuxerArguments(source, options),
    ...['-f', CONTAINERS[format].muxer],
  ];
}
