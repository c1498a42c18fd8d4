import { cropRaster, toRasterRegion, type Raster } from '../../electron/shared/raster.ts';

/** Takes an 8-bit raster. The result shares its memory if it is RGBA. */
export function toImageData(raster: Raster): ImageData {
  const { data } =
    raster.channels === 4 ? raster : cropRaster(toRasterRegion(raster), undefined, 4);
  return new ImageData(
    new Uint8ClampedArray(data.buffer as ArrayBuffer, data.byteOffset, data.length),
    raster.width,
  );
}
