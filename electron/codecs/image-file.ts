/** ImageFiles that need no decoder. Importing this module doesn't load sharp. */
import { getSize, type Rect } from '../shared/geometry.ts';
import { cropRaster, toRasterRegion, type Raster } from '../shared/raster.ts';
import type { ImageMetadata } from './decode.ts';
import type { ImageFile, Page } from './open-image.ts';

/** Wraps a raster that has no file, such as a capture. */
export function createRasterImage(raster: Raster, metadata: ImageMetadata = {}): ImageFile {
  return {
    inputFormat: 'png',
    pages: [{ ...getSize(raster), decodePage: () => Promise.resolve({ ...metadata, raster }) }],
  };
}

/** Crops every frame of an animation, or the first page of any other image. */
export function cropImage(
  { inputFormat, pages: [page], animation }: ImageFile,
  rect: Rect,
): ImageFile {
  const cropToRect = (raster: Raster): Raster => cropRaster(toRasterRegion(raster), rect);
  const decodePage: Page['decodePage'] = (options) =>
    page
      .decodePage(options)
      .then((decoded) => ({ ...decoded, raster: cropToRect(decoded.raster) }));
  return {
    inputFormat,
    pages: [{ ...getSize(rect), decodePage }],
    animation: animation && {
      ...animation,
      async *decodeFrames(options) {
        for await (const frame of animation.decodeFrames(options)) yield cropToRect(frame);
      },
    },
  };
}
