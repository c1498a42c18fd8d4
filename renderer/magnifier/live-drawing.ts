/** Draws a magnifier's view from its tiles, and from the source pixels where tiles are missing. */
import { containsRect, intersectRects, isSameRect } from '../../electron/shared/geometry.ts';
import { getSourceRect, type View } from '../../electron/shared/view.ts';
import type { Tile, TileClient } from '../tiles/tile-client.svelte.ts';

/** Tiles are drawn with putImageData, which is fastest on a canvas in main memory. */
export const SOFTWARE_CANVAS: CanvasRenderingContext2DSettings = {
  alpha: false,
  willReadFrequently: true,
};

const FADE_MS = 100;

/** Blends two channels with each multiplication. weight is that of next, from 0 to 256. */
function blendImages(
  previous: ImageData,
  next: ImageData,
  weight: number,
  target: ImageData,
): void {
  const [previousPixels, nextPixels, targetPixels] = [previous, next, target].map(
    ({ data }) => new Int32Array(data.buffer, data.byteOffset, data.length / 4),
  );
  for (let i = 0; i < targetPixels.length; i++) {
    const a = previousPixels[i];
    const b = nextPixels[i];
    const redAndBlue = (a & 0xff00ff) * (256 - weight) + (b & 0xff00ff) * weight;
    const green = (a & 0xff00) * (256 - weight) + (b & 0xff00) * weight;
    targetPixels[i] = 0xff000000 | ((redAndBlue >>> 8) & 0xff00ff) | ((green >>> 8) & 0xff00);
  }
}

export class LiveDrawing {
  /** Whether the last frame had a tile that is still fading in. */
  isFading = false;
  /** Whether every tile of the last frame was refined. */
  isRefined = false;
  #blendedImage?: ImageData;
  readonly #client: TileClient<ImageData>;
  /** Filled only for a frame that lacks tiles. */
  readonly #sourceCanvas = new OffscreenCanvas(1, 1);
  #canvasSource?: Tile<ImageData>;

  constructor(client: TileClient<ImageData>) {
    this.#client = client;
  }

  /** If not, the last frame must stay: older pixels might show a window that has since closed. */
  canDrawView(view: View): boolean {
    const { source } = this.#client;
    return Boolean(
      source && isSameRect(source.area, view.area) && containsRect(source, getSourceRect(view)),
    );
  }

  /** Returns whether the frame is final, with no tile missing. */
  drawView(context: CanvasRenderingContext2D, view: View, isRaw: boolean): boolean {
    const { x, y, zoom, area } = view;
    const enlargedArea = {
      x: 0,
      y: 0,
      width: Math.floor(area.width * zoom),
      height: Math.floor(area.height * zoom),
    };
    const isCovered = !isRaw && this.#client.coversRect(intersectRects(enlargedArea, view)!, zoom);
    if (!containsRect(enlargedArea, view)) context.clearRect(0, 0, view.width, view.height);
    if (!isCovered) this.#drawSource(context, view, isRaw);
    [this.isFading, this.isRefined] = [false, isCovered];
    for (const tile of isRaw ? [] : this.#client.listTiles(zoom)) {
      if (!intersectRects(tile, view)) continue;
      context.putImageData(this.#getCurrentImage(tile), tile.x - x, tile.y - y);
      this.isRefined &&= Boolean(tile.isRefined);
    }
    return isCovered || isRaw || zoom <= 1;
  }

  #getCurrentImage(tile: Tile<ImageData>): ImageData {
    const { image, fade, width, height } = tile;
    if (!fade) return image;
    const progress = (performance.now() - fade.startTimeMs) / FADE_MS;
    if (progress >= 1) {
      tile.fade = undefined;
      return image;
    }
    this.isFading = true;
    if (this.#blendedImage?.width !== width || this.#blendedImage.height !== height)
      this.#blendedImage = new ImageData(width, height);
    blendImages(fade.previous, image, Math.round(256 * progress), this.#blendedImage);
    return this.#blendedImage;
  }

  #drawSource(context: CanvasRenderingContext2D, { x, y, zoom }: View, isRaw: boolean): void {
    const source = this.#client.source!;
    if (this.#canvasSource !== source) {
      Object.assign(this.#sourceCanvas, { width: source.width, height: source.height });
      this.#sourceCanvas.getContext('2d', SOFTWARE_CANVAS)!.putImageData(source.image, 0, 0);
      this.#canvasSource = source;
    }
    context.imageSmoothingEnabled = !isRaw || zoom < 1;
    context.drawImage(
      this.#sourceCanvas,
      source.x * zoom - x,
      source.y * zoom - y,
      source.width * zoom,
      source.height * zoom,
    );
  }
}
