/** Draws the tiles of an export's overlay, which the image service composites. */
import { OVERLAY_FUNCTION_NAME, type Overlay } from '../../electron/shared/figure.ts';
import { containsRect, intersectRects, type Rect } from '../../electron/shared/geometry.ts';
import { cropRaster, type RasterRegion } from '../../electron/shared/raster.ts';
import { drawOverlay, toCanvasRect } from './draw-overlay.ts';
import { getInkBounds } from './shape-geometry.ts';

/** Returns the bounds of the pixels of an RGBA region that are not transparent. */
function findVisibleBounds({ x, y, width, height, data }: RasterRegion): Rect | undefined {
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (let row = 0, offset = 3; row < height; row++) {
    for (let column = 0; column < width; column++, offset += 4) {
      if (data[offset] === 0) continue;
      left = Math.min(left, column);
      right = Math.max(right, column + 1);
      top = Math.min(top, row);
      bottom = row + 1;
    }
  }
  return bottom > 0
    ? { x: x + left, y: y + top, width: right - left, height: bottom - top }
    : undefined;
}

function drawOverlayTile(overlay: Overlay, tile: Rect): RasterRegion | undefined {
  const { shapes, padding, imageRect } = overlay;
  const hasShadow = padding?.hasShadow && !containsRect(imageRect, tile);
  const hasShape = shapes.some((shape) =>
    intersectRects(toCanvasRect(getInkBounds(shape), overlay), tile),
  );
  if (!hasShadow && !hasShape) return undefined;
  // A canvas in main memory gives the same pixels with any GPU, and in a hidden window.
  const context = new OffscreenCanvas(tile.width, tile.height).getContext('2d', {
    willReadFrequently: true,
  })!;
  context.translate(-tile.x, -tile.y);
  drawOverlay(context, overlay);
  const { data } = context.getImageData(0, 0, tile.width, tile.height);
  const region: RasterRegion = { ...tile, channels: 4, data: new Uint8Array(data.buffer) };
  const bounds = findVisibleBounds(region);
  return bounds && cropRaster(region, bounds);
}

export function serveOverlayTiles(): void {
  Object.assign(globalThis, { [OVERLAY_FUNCTION_NAME]: drawOverlayTile });
}
