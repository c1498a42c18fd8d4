import { clampNumber, createRectAtOrigin, type Rect } from '../../electron/shared/geometry.ts';
import type { Settings } from '../../electron/shared/ipc/settings-schema.ts';
import { scaleSize } from '../../electron/shared/scale-mapping.ts';
import type { TileLayer } from '../tiles/tile-client.svelte.ts';

export interface Scene {
  source: ImageBitmap;
  /** The whole image's rectangle on the canvas. */
  frame: Rect;
  /** Undefined if only the source is shown. */
  layers?: TileLayer<ImageBitmap>[];
  /** For a batch's output, its input. rect is in the source's pixels. */
  baseline?: { image: OffscreenCanvas; rect: Rect };
  /** What replaces the upscaled image to the left of splitX. */
  comparison?: { kind: Settings['comparison']; splitX: number };
}

function drawLayer(
  context: CanvasRenderingContext2D,
  { zoom, tiles }: TileLayer<ImageBitmap>,
  { source, frame }: Scene,
): void {
  const layerSize = scaleSize(source, zoom);
  const toCanvasX = (x: number): number =>
    frame.x + Math.round((x * frame.width) / layerSize.width);
  const toCanvasY = (y: number): number =>
    frame.y + Math.round((y * frame.height) / layerSize.height);
  for (const { x, y, width, height, image } of tiles.values()) {
    const [left, top] = [toCanvasX(x), toCanvasY(y)];
    const target = [left, top, toCanvasX(x + width) - left, toCanvasY(y + height) - top] as const;
    // Otherwise the source would show through a transparent tile.
    context.clearRect(...target);
    context.drawImage(image, ...target);
  }
}

/** From this zoom, a batch's output is shown as square pixels. */
const MIN_PIXELATED_ZOOM = 2;

function drawComparison(
  context: CanvasRenderingContext2D,
  { kind, splitX }: NonNullable<Scene['comparison']>,
  { source, frame, baseline }: Scene,
): void {
  const { image, rect } = baseline ?? { image: source, rect: createRectAtOrigin(source) };
  const [zoomX, zoomY] = [frame.width / source.width, frame.height / source.height];
  const [width, height] = [rect.width * zoomX, rect.height * zoomY];
  context.save();
  context.beginPath();
  context.rect(frame.x, frame.y, clampNumber(splitX - frame.x, 0, frame.width), frame.height);
  context.clip();
  context.clearRect(frame.x, frame.y, frame.width, frame.height);
  context.imageSmoothingEnabled =
    kind === 'bicubic' || (width <= image.width && height <= image.height);
  // This selects Chromium's bicubic filter, which is Mitchell's.
  context.imageSmoothingQuality = 'high';
  context.drawImage(image, frame.x + rect.x * zoomX, frame.y + rect.y * zoomY, width, height);
  context.restore();
}

export function drawScene(context: CanvasRenderingContext2D, scene: Scene): void {
  const { source, frame, layers, baseline, comparison } = scene;
  const isEnlarged = frame.width > source.width || frame.height > source.height;
  context.imageSmoothingEnabled = !baseline || frame.width < MIN_PIXELATED_ZOOM * source.width;
  context.imageSmoothingQuality = isEnlarged ? 'low' : 'medium';
  context.clearRect(0, 0, context.canvas.width, context.canvas.height);
  context.drawImage(source, frame.x, frame.y, frame.width, frame.height);
  for (const layer of layers ?? []) drawLayer(context, layer, scene);
  if (comparison && (layers || baseline)) drawComparison(context, comparison, scene);
}
