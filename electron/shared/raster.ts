import { intersectRects, type Rect, type Size } from './geometry.ts';

export type Samples = Uint8Array | Uint16Array;

/** Interleaved pixels, row by row: RGB, or RGBA with straight alpha. */
export interface Raster extends Size {
  channels: 3 | 4;
  data: Samples;
}

export function assertValidRaster({ width, height, channels, data }: Raster): void {
  if (![width, height].every((side) => Number.isInteger(side) && side > 0)) {
    throw new RangeError(`expected a positive integer width and height, got ${width}×${height}`);
  }
  if (channels !== 3 && channels !== 4) {
    throw new RangeError(`expected 3 or 4 channels, got ${String(channels)}`);
  }
  const typeName = Object.prototype.toString.call(data).slice(8, -1);
  if (!/^Uint(8|8Clamped|16)Array$/.test(typeName)) {
    throw new TypeError(`expected data to be a Uint8Array or a Uint16Array, got ${typeName}`);
  }
  if (data.length !== width * height * channels) {
    throw new RangeError(`expected ${width}×${height}×${channels} samples, got ${data.length}`);
  }
}

/** Whether samples have 16 bits. */
export function is16Bit(data: Samples): boolean {
  return data.BYTES_PER_ELEMENT === 2;
}

/** The value of a full-intensity sample. */
export function getMaxSampleValue(data: Samples): number {
  return is16Bit(data) ? 0xffff : 0xff;
}

/** Returns a black raster with the bit depth of template. */
export function createBlankRaster(
  { width, height }: Size,
  channels: 3 | 4,
  template: Samples,
  BufferType: new (byteCount: number) => ArrayBufferLike = ArrayBuffer,
): Raster {
  const buffer = new BufferType(width * height * channels * template.BYTES_PER_ELEMENT);
  const data = is16Bit(template) ? new Uint16Array(buffer) : new Uint8Array(buffer);
  return { width, height, channels, data };
}

/** Like createBlankRaster, in memory that worker threads can share. */
export function createSharedRaster(size: Size, channels: 3 | 4, template: Samples): Raster {
  return createBlankRaster(size, channels, template, SharedArrayBuffer);
}

/** A raster that holds only a part of an image, and is addressed in that image's coordinates. */
export type RasterRegion = Raster & Rect;

export function toRasterRegion(raster: Raster): RasterRegion {
  return { ...raster, x: 0, y: 0 };
}

/** Returns the index in region.data of the pixel at image coordinates x and y. */
export function getPixelOffset(region: RasterRegion, x: number, y: number): number {
  return ((y - region.y) * region.width + x - region.x) * region.channels;
}

/** Copies a rectangle that both regions contain. Drops or adds opaque alpha to suit target. */
export function copyRect(
  source: RasterRegion,
  target: RasterRegion,
  { x, y, width, height }: Rect,
): void {
  const [{ data: sourceData, channels: sourceChannels }, { data: targetData, channels }] = [
    source,
    target,
  ];
  const opaqueAlpha = getMaxSampleValue(targetData);
  for (let row = y; row < y + height; row++) {
    let [sourceOffset, targetOffset] = [
      getPixelOffset(source, x, row),
      getPixelOffset(target, x, row),
    ];
    const end = sourceOffset + width * sourceChannels;
    if (sourceChannels === channels)
      targetData.set(sourceData.subarray(sourceOffset, end), targetOffset);
    else {
      for (; sourceOffset < end; sourceOffset += sourceChannels, targetOffset += channels) {
        targetData[targetOffset] = sourceData[sourceOffset];
        targetData[targetOffset + 1] = sourceData[sourceOffset + 1];
        targetData[targetOffset + 2] = sourceData[sourceOffset + 2];
        if (channels === 4) targetData[targetOffset + 3] = opaqueAlpha;
      }
    }
  }
}

/** Returns a copy of rect, which defaults to all of source. */
export function cropRaster(
  source: RasterRegion,
  rect: Rect = source,
  channels = source.channels,
): RasterRegion {
  const copy = { ...createBlankRaster(rect, channels, source.data), x: rect.x, y: rect.y };
  copyRect(source, copy, rect);
  return copy;
}

/** Sets the pixels of rect, which target contains, to colour. That has a sample for each channel. */
export function fillRect(
  target: RasterRegion,
  { x, y, width, height }: Rect,
  colour: number[],
): void {
  const { data, channels } = target;
  const start = getPixelOffset(target, x, y);
  for (let i = 0; i < width * channels; i++) data[start + i] = colour[i % channels];
  for (let row = y + 1; row < y + height; row++)
    data.copyWithin(getPixelOffset(target, x, row), start, start + width * channels);
}

/** Returns a copy of source that is opaque black inside rects. */
export function redactRaster(source: RasterRegion, rects: Rect[]): RasterRegion {
  const copy = cropRaster(source);
  for (const rect of rects) {
    const overlap = intersectRects(rect, copy);
    if (overlap) fillRect(copy, overlap, [0, 0, 0, getMaxSampleValue(copy.data)]);
  }
  return copy;
}

export function isOpaque(source: RasterRegion, { x, y, width, height }: Rect): boolean {
  if (source.channels === 3) return true;
  const { data } = source;
  const opaqueAlpha = getMaxSampleValue(data);
  for (let row = y; row < y + height; row++) {
    const end = getPixelOffset(source, x + width, row);
    for (let offset = getPixelOffset(source, x, row) + 3; offset < end; offset += 4) {
      if (data[offset] !== opaqueAlpha) return false;
    }
  }
  return true;
}

/** Returns a copy in a new buffer, without alpha if every pixel is opaque. */
export function createCompactCopy(raster: Raster): Raster {
  const region = toRasterRegion(raster);
  return cropRaster(region, region, isOpaque(region, region) ? 3 : 4);
}
