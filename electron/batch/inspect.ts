/** Reads what planning needs from a file, without decoding its pixels. */
import { readFile, stat } from 'node:fs/promises';
import {
  detectFormat,
  hasImageExtension,
  NOT_AN_IMAGE_MESSAGE,
  readFileHead,
} from '../codecs/detect-format.ts';
import { assertReadableFile } from '../codecs/limits.ts';
import { getImageInfo, openImage, type ImageInfo } from '../codecs/open-image.ts';
import { readStillHeader } from '../codecs/still-header.ts';
import { getFileVersion } from '../platform/file-id.ts';
import type { VideoFormat } from '../shared/formats.ts';
import type { Size } from '../shared/geometry.ts';
import { computeDigest, CREATOR_XMP, findStamp, scanInput, type Stamp } from '../upscaler/stamp.ts';
import { describeAccessError } from './walk.ts';

/** Up to this size, one read of the whole file is faster than a header read and a scan. */
const MAX_BUFFERED_BYTES = 4_000_000;

export interface InspectedFile {
  byteCount: number;
  contentHash: string;
  /** Whether Crispen wrote the file. */
  isOwnOutput: boolean;
  stamp?: Stamp;
}

export interface InspectedImage extends InspectedFile {
  info: ImageInfo;
  /** In pixels per inch. */
  density?: number;
}

export interface InspectedVideo extends InspectedFile {
  video: Size & { format: VideoFormat; frameCount: number };
}

export type Inspection = {
  /** Changes when the file does. */
  version: string;
} & (InspectedImage | InspectedVideo | { errorMessage: string; isLikelyImage: boolean });

/** Inspections by path, which let a later plan read only the files that have changed. */
export type InspectionCache = Map<string, Inspection>;

async function readImageSummary(
  path: string,
  byteCount: number,
): Promise<Omit<InspectedImage, 'byteCount' | 'isOwnOutput'> & { xmp?: string }> {
  const header = byteCount > MAX_BUFFERED_BYTES && (await readStillHeader(path));
  if (header) return { ...header, ...(await scanInput(path, byteCount)) };
  const bytes = await readFile(path);
  const image = await openImage(bytes);
  const [info, { xmp, density }] = [getImageInfo(image), image];
  return { info, xmp, density, contentHash: computeDigest(bytes), stamp: findStamp(bytes) };
}

export async function inspectFile(path: string, cache: InspectionCache): Promise<Inspection> {
  let [version, isLikelyImage] = ['', hasImageExtension(path)];
  try {
    const stats = await stat(path);
    version = `${getFileVersion(stats)} ${stats.ctimeMs}`;
    const cached = cache.get(path);
    if (cached?.version === version) return cached;
    isLikelyImage &&= stats.isFile();
    if (!isLikelyImage && stats.isFile()) {
      // The first bytes are enough to reject a video or an archive.
      isLikelyImage = detectFormat(await readFileHead(path)) !== undefined;
      if (!isLikelyImage) throw new Error(NOT_AN_IMAGE_MESSAGE);
    }
    assertReadableFile(stats);
    const { xmp, ...summary } = await readImageSummary(path, stats.size);
    const isOwnOutput = summary.stamp !== undefined || xmp === CREATOR_XMP;
    cache.set(path, { ...summary, version, byteCount: stats.size, isOwnOutput });
  } catch (error) {
    cache.set(path, { version, errorMessage: describeAccessError(path, error), isLikelyImage });
  }
  return cache.get(path)!;
}
