/** Converts between rasters and sharp pipelines. */
import type { Sharp } from 'sharp';
import { is16Bit, type Raster } from '../shared/raster.ts';
import { sharp } from './sharp.ts';

export function getColourSpaceName(has16Bits: boolean): 'rgb16' | 'srgb' {
  return has16Bits ? 'rgb16' : 'srgb';
}

export function createSharpImage({ data, width, height, channels }: Raster): Sharp {
  return sharp(data, { raw: { width, height, channels }, limitInputPixels: false });
}

/**
 * Replaces `toBuffer`, whose WebAssembly memory is freed with the Buffer, even while a slice or
 * another view of it is in use.
 */
export async function toBytes(image: Sharp): Promise<Buffer> {
  const { data } = await image.toUint8Array();
  return Buffer.from(data.buffer, data.byteOffset, data.length);
}

/** Returns RGB or RGBA pixels, with 16 bits a sample if has16Bits is true. */
export async function toRaster(image: Sharp, has16Bits = false): Promise<Raster> {
  const { data, info } = await image
    .toColourspace(getColourSpaceName(has16Bits))
    .raw({ depth: has16Bits ? 'ushort' : 'uchar' })
    .toUint8Array();
  return {
    width: info.width,
    height: info.height,
    channels: info.channels === 4 ? 4 : 3,
    data: has16Bits ? new Uint16Array(data.buffer, data.byteOffset, data.length / 2) : data,
  };
}

/** Composites image over white, which removes its alpha channel. */
export function flattenOnWhite(image: Sharp): Promise<Raster> {
  return toRaster(image.flatten({ background: 'white' }));
}

/** For each EXIF orientation from 2: whether to mirror, and then by how many degrees to rotate. */
const ORIENTATIONS = [
  [true, 0],
  [false, 180],
  [true, 180],
  [true, 270],
  [false, 90],
  [true, 90],
  [false, 270],
] as const;

export async function orientRaster(raster: Raster, orientation = 1): Promise<Raster> {
  if (orientation < 2 || orientation > 8) return raster;
  const [isMirrored, degrees] = ORIENTATIONS[orientation - 2];
  return toRaster(createSharpImage(raster).flop(isMirrored).rotate(degrees), is16Bit(raster.data));
}
