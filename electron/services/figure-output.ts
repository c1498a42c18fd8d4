/** Adds a document's padding and annotations to its upscaled pages or frames. */
import { blendOver } from '../codecs/compositing.ts';
import { createColourConverter, type ColourConverter } from '../codecs/match-colours.ts';
import type { ImageFile } from '../codecs/open-image.ts';
import { getFigureSize, getPaddedSize, type Overlay } from '../shared/figure.ts';
import { assertSizeFitsFormat } from '../shared/formats.ts';
import { createRectAtOrigin, getSize, splitIntoTiles, type Size } from '../shared/geometry.ts';
import type { DrawOverlayTile, ExportRequest } from '../shared/ipc/document-service.ts';
import type { Padding } from '../shared/ipc/edits-schema.ts';
import {
  copyRect,
  createBlankRaster,
  fillRect,
  getMaxSampleValue,
  toRasterRegion,
  type RasterRegion,
} from '../shared/raster.ts';
import {
  getTargetScale,
  toSizeOptions,
  type SizeOptions,
  type TargetSize,
} from '../shared/target-size.ts';
import type { OutputDecorator } from '../upscaler/options.ts';

/** The overlay is drawn in tiles, because a canvas can't be as large as an output. */
const TILE_SIDE = 1024;

/** Returns a raster of figureSize, with image on the padding's background. */
async function placeImage(
  image: RasterRegion,
  figureSize: Size,
  padding: Padding | undefined,
  convertColours: ColourConverter,
): Promise<RasterRegion> {
  const background = padding?.background;
  const channels = background === 'transparent' ? 4 : image.channels;
  const figure = toRasterRegion(createBlankRaster(figureSize, channels, image.data));
  const isFilled = background !== undefined && background !== 'transparent';
  if (isFilled) {
    const data = new Uint8Array(Buffer.from(background.slice(1), 'hex'));
    const pixel = await convertColours({ width: 1, height: 1, channels: 3, data });
    const gain = getMaxSampleValue(figure.data) / 0xff;
    fillRect(
      figure,
      figure,
      [...pixel.data, 0xff].map((sample) => sample * gain),
    );
  }
  (isFilled && channels === 4 ? blendOver : copyRect)(image, figure, image);
  return figure;
}

/** Throws if a figure would exceed a limit. */
export function createFigureOptions(
  { pages, animation }: ImageFile,
  { document, size, format }: ExportRequest,
  drawOverlayTile: DrawOverlayTile,
  signal?: AbortSignal,
  hasFrames = animation !== undefined,
): SizeOptions & { decorateOutput?: OutputDecorator } {
  const { crop, shapes, padding } = document.edits;
  if (shapes.length === 0 && !padding) return toSizeOptions(size);
  // A requested width includes the padding, which the upscaler doesn't know of.
  const target: TargetSize = padding
    ? { by: 'scale', value: getTargetScale(size, getPaddedSize(pages[0], padding)) }
    : size;
  const figureSizes = pages.map((page) => getFigureSize(target, page, padding));
  for (const figureSize of figureSizes) assertSizeFitsFormat(figureSize, format);

  async function* drawTiles(
    overlay: Overlay,
    figureSize: Size,
    convertColours: ColourConverter,
  ): AsyncGenerator<RasterRegion> {
    for (const rect of splitIntoTiles(figureSize, TILE_SIDE)) {
      signal?.throwIfAborted();
      const tile = await drawOverlayTile(overlay, rect);
      if (tile) yield { ...tile, data: (await convertColours(tile)).data };
    }
  }

  /** The frames of an animation or a video share these. */
  let shared: { convertColours: ColourConverter; tiles: RasterRegion[] } | undefined;
  const decorateOutput: OutputDecorator = async (output, metadata, pageIndex) => {
    const figureSize = figureSizes[pageIndex];
    const origin = {
      x: (figureSize.width - output.width) >> 1,
      y: (figureSize.height - output.height) >> 1,
    };
    const convertColours = shared?.convertColours ?? (await createColourConverter(metadata));
    const figure = await placeImage({ ...output, ...origin }, figureSize, padding, convertColours);
    const sourceRect = crop ?? createRectAtOrigin(pages[pageIndex]);
    const overlay = { shapes, padding, sourceRect, imageRect: { ...origin, ...getSize(output) } };
    const tiles = drawTiles(overlay, figureSize, convertColours);
    if (hasFrames) shared ??= { convertColours, tiles: await Array.fromAsync(tiles) };
    for await (const tile of shared?.tiles ?? tiles) blendOver(tile, figure, tile);
    return { raster: figure, origin };
  };
  return { ...toSizeOptions(target), decorateOutput };
}
