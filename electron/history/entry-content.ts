/** Derives what is stored for a capture. Everything comes from the redacted pixels. */
import { isDeepStrictEqual } from 'node:util';
import { listRedactions } from '../shared/figure.ts';
import type { Rect } from '../shared/geometry.ts';
import type { HistoryEntry, HistoryImage } from '../shared/ipc/history-service.ts';
import { cropRaster, redactRaster, toRasterRegion, type Raster } from '../shared/raster.ts';
import { compressPixels, type EntryContent } from './entry-file.ts';

/** Returns a PNG file. */
export type CreateThumbnail = (raster: Raster) => Buffer;

/** A capture and its crops share their stored pixels, so a redaction in one applies to all. */
const listAllRedactions = (images: HistoryImage[]): Rect[] =>
  images.flatMap(({ edits }) => listRedactions(edits.shapes));

const listRedactionKeys = (images: HistoryImage[]): Set<string> =>
  new Set(listAllRedactions(images).map((rect) => JSON.stringify(rect)));

/** Whether images have a redaction that previousImages lack. */
export function addsRedaction(images: HistoryImage[], previousImages: HistoryImage[]): boolean {
  return !listRedactionKeys(images).isSubsetOf(listRedactionKeys(previousImages));
}

/** Reuses what is still valid of previous, and calls readSource only for the rest. */
export async function createEntryContent(
  { createdAtMs, images }: HistoryEntry,
  previous: EntryContent | undefined,
  readSource: () => Promise<Raster>,
  createThumbnail: CreateThumbnail,
): Promise<EntryContent> {
  const fields = { createdAtMs, modifiedAtMs: Date.now(), images };
  const previousImages = previous?.metadata.images ?? [];
  const hasSameRedactions =
    !addsRedaction(images, previousImages) && !addsRedaction(previousImages, images);
  const reusable = hasSameRedactions ? previous : undefined;
  const { crop } = images.at(-1)!.edits;
  if (reusable && isDeepStrictEqual(crop, previousImages.at(-1)?.edits.crop))
    return { ...reusable, metadata: { ...reusable.metadata, ...fields } };

  const [source, rects] = [toRasterRegion(await readSource()), listAllRedactions(images)];
  const raster = rects.length > 0 ? redactRaster(source, rects) : source;
  const { width, height, channels } = raster;
  return {
    metadata: { ...fields, width, height, channels, recognised: reusable?.metadata.recognised },
    thumbnail: createThumbnail(crop ? cropRaster(raster, crop) : raster),
    pixels: reusable?.pixels ?? (await compressPixels(raster)),
  };
}
