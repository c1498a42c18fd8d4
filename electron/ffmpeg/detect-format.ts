/** Detects a video's container from its first bytes. A file of any other format never reaches ffmpeg. */
import type { VideoFormat } from '../shared/formats.ts';

export const HEAD_BYTES = 64;

/* eslint-disable no-control-regex */
/** The first match counts. Images and audio use the container of MP4 too, under their own brands. */
const SIGNATURES: [VideoFormat, RegExp][] = [
  ['mov', /^(.{4}ftypqt {2}|[\0-\x08].{3}(moov|mdat|wide))/s],
  ['mp4', /^\0\0.{2}ftyp(?!avi[fs]|hei[cx]|hevc|mif1|msf1|crx |M4[ABP] )/s],
  ['webm', /^\x1a\x45\xdf\xa3.*webm/s],
  ['mkv', /^\x1a\x45\xdf\xa3.*matroska/s],
];
/* eslint-enable no-control-regex */

export function detectVideoFormat(bytes: Buffer): VideoFormat | undefined {
  const head = bytes.toString('latin1', 0, HEAD_BYTES);
  return SIGNATURES.find(([, signature]) => signature.test(head))?.[0];
}
