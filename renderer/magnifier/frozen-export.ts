/** Copies or saves a frozen view. Each function resolves with a message that reports the result. */
import type { ErrorInfo } from '../../electron/shared/errors.ts';
import { cropRaster, redactRaster, type RasterRegion } from '../../electron/shared/raster.ts';
import { getSourceRect, type View } from '../../electron/shared/view.ts';
import { callMain } from '../shared/bridge.ts';
import type { Tile } from '../tiles/tile-client.svelte.ts';

export type ImageAction = 'copy' | 'save';

export async function exportCanvas(
  canvas: HTMLCanvasElement,
  action: ImageAction,
): Promise<string> {
  const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  const png = new Uint8Array(await blob!.arrayBuffer());
  const exporting =
    action === 'copy'
      ? callMain('copyPng', png).then(() => 'Copied')
      : callMain('savePng', png).then((path) => `Saved ${path}`);
  return exporting.catch(({ message }: ErrorInfo) => `Couldn't ${action}: ${message}`);
}

/** Reads the source pixels of view, without its marks and with its redactions. */
export function copyViewText(
  { image, x, y, width, height }: Tile<ImageData>,
  view: View,
): Promise<string> {
  const samples = new Uint8Array(image.data.buffer, image.data.byteOffset, image.data.length);
  const source: RasterRegion = { x, y, width, height, channels: 4, data: samples };
  const pixels = redactRaster(cropRaster(source, getSourceRect(view)), view.redactions ?? []);
  return callMain('copyFrozenText', pixels.width, pixels.data as Uint8Array).catch(
    ({ message }: ErrorInfo) => `Couldn't read the text: ${message}`,
  );
}
