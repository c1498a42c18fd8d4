import type { Image } from 'node-screenshots';
import { IS_MAC } from '../platform/os.ts';
import { createCompactCopy, type Raster } from '../shared/raster.ts';

interface ImageSource {
  captureImage(): Promise<Image>;
}

/** Converts in place. Core Graphics premultiplies a window's rounded corners, but a raster has straight alpha. */
export function unpremultiplyAlpha(rgba: Uint8Array): void {
  for (let offset = 0; offset < rgba.length; offset += 4) {
    const alpha = rgba[offset + 3];
    if (alpha === 0xff || alpha === 0) continue;
    for (let i = offset; i < offset + 3; i++)
      rgba[i] = Math.min(0xff, Math.round((rgba[i] * 0xff) / alpha));
  }
}

/** Captures one RGBA frame of a screen or a window, in physical pixels. */
export async function captureRgba(source: ImageSource): Promise<Raster> {
  const image = await source.captureImage();
  const data = await image.toRaw();
  // Windows' GDI leaves the fourth byte undefined.
  if (process.platform === 'win32') for (let i = 3; i < data.length; i += 4) data[i] = 0xff;
  if (IS_MAC) unpremultiplyAlpha(data);
  return { width: image.width, height: image.height, channels: 4, data };
}

/** Like captureRgba, without alpha if every pixel is opaque. */
export async function captureRaster(source: ImageSource): Promise<Raster> {
  return createCompactCopy(await captureRgba(source));
}
