/** Removes pixels from an image, with everything else in its file that could reveal them. */
import type { DecodeOptions, ImageMetadata } from '../codecs/decode.ts';
import type { Animation, ImageFile, Page } from '../codecs/open-image.ts';
import { getSize, type Rect } from '../shared/geometry.ts';
import {
  createCompactCopy,
  isOpaque,
  redactRaster,
  toRasterRegion,
  type Raster,
} from '../shared/raster.ts';
import { computeFrameDelays } from '../upscaler/frame-timing.ts';

/** Every format can store a delay of this length. */
const MAX_MERGED_DELAY_MS = 60_000;

/** EXIF can hold a thumbnail of the whole image. */
const withoutExif = (options?: DecodeOptions): DecodeOptions => ({ ...options, keepExif: false });

/** The cLLI chunk is computed from all of the pixels. */
const removeLightLevel = (metadata: ImageMetadata): ImageMetadata => ({
  ...metadata,
  colourChunks: metadata.colourChunks?.filter(({ type }) => type !== 'cLLI'),
});

function redactPage(page: Page, rects: Rect[]): Page {
  return {
    ...getSize(page),
    async decodePage(options) {
      const { raster: original, ...metadata } = await page.decodePage(withoutExif(options));
      const raster = redactRaster(toRasterRegion(original), rects);
      // Only a hidden pixel may have needed the alpha channel.
      const hasUnusedAlpha = raster.channels === 4 && isOpaque(raster, raster);
      return {
        ...removeLightLevel(metadata),
        raster: hasUnusedAlpha ? createCompactCopy(raster) : raster,
      };
    },
  };
}

/** Redacts every page and frame. */
export function redactImage(
  { inputFormat, pages, animation }: ImageFile,
  rects: Rect[],
): ImageFile {
  return {
    inputFormat,
    pages: pages.map((page) => redactPage(page, rects)),
    animation: animation && {
      ...animation,
      decodeMetadata: (options) =>
        animation.decodeMetadata(withoutExif(options)).then(removeLightLevel),
      async *decodeFrames(options) {
        for await (const frame of animation.decodeFrames(withoutExif(options)))
          yield redactRaster(toRasterRegion(frame), rects);
      },
    },
  };
}

const viewBytes = ({ data }: Raster): Buffer =>
  Buffer.from(data.buffer, data.byteOffset, data.byteLength);

/**
 * Joins consecutive frames that are equal. In a redacted recording, their number and timing would
 * reveal the keystrokes of a password.
 */
export async function mergeEqualFrames(
  animation: Animation,
  signal?: AbortSignal,
): Promise<Animation> {
  const playedDelaysMs = computeFrameDelays(animation.delaysMs, 'png');
  /** By the index of each run's first frame. */
  const runDurationsMs = new Map<number, number>();
  let [index, runIndex] = [0, 0];
  let previous: Buffer | undefined;
  for await (const frame of animation.decodeFrames({})) {
    signal?.throwIfAborted();
    if (!previous?.equals(viewBytes(frame))) runIndex = index;
    const delayMs = playedDelaysMs[index++] ?? 0;
    runDurationsMs.set(runIndex, (runDurationsMs.get(runIndex) ?? 0) + delayMs);
    previous = viewBytes(frame);
  }
  const splitDuration = (durationMs = 0): number[] => {
    const partCount = Math.ceil(durationMs / MAX_MERGED_DELAY_MS);
    return Array.from({ length: partCount }, () => durationMs / partCount);
  };
  return {
    ...animation,
    delaysMs: [...runDurationsMs.values()].flatMap(splitDuration),
    async *decodeFrames(options) {
      let frameIndex = 0;
      for await (const frame of animation.decodeFrames(options))
        yield* splitDuration(runDurationsMs.get(frameIndex++)).map(() => frame);
    },
  };
}
