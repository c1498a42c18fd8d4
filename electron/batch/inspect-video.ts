/** Reads what planning needs from a video. The code for videos loads with the first one. */
import { readFileHead } from '../codecs/detect-format.ts';
import { detectVideoFormat } from '../ffmpeg/detect-format.ts';
import { getErrorMessage } from '../platform/errors.ts';
import { getVideoFormatByName } from '../shared/formats.ts';
import type { Inspection, InspectionCache } from './inspect.ts';
import type { InputLocation } from './names.ts';

/** In a directory only the name counts, since audio files have the same containers. */
export async function isVideoFile({
  path,
  root,
}: Pick<InputLocation, 'path' | 'root'>): Promise<boolean> {
  if (getVideoFormatByName(path)) return true;
  return !root && Boolean(await readFileHead(path).then(detectVideoFormat, () => undefined));
}

/** A failure isn't cached, because installing ffmpeg repairs it without changing version. */
export async function inspectVideoFile(
  path: string,
  version: string,
  cache: InspectionCache,
  options: { ffmpegPath?: string; signal?: AbortSignal },
): Promise<Inspection> {
  // inspectFile caches under path that the file is not an image, and no path contains this character.
  const key = `\0${path}`;
  if (cache.get(key)?.version === version) return cache.get(key)!;
  try {
    const { inspectVideo } = await import('../upscaler/video/inspect.ts');
    const { info, ...summary } = await inspectVideo(path, options);
    const { format, width, height, frameCount } = info;
    const video = { format, width, height, frameCount };
    cache.set(key, { ...summary, version, video, isOwnOutput: summary.stamp !== undefined });
    return cache.get(key)!;
  } catch (error) {
    return { version, errorMessage: getErrorMessage(error), isLikelyImage: true };
  }
}
