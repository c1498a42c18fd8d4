/** The geometry of a figure: an image with its redactions, annotations and padding. */
import { getPointBounds, type Rect, type Size } from './geometry.ts';
import type { Edits, Padding, Shape } from './ipc/edits-schema.ts';
import { getTargetOutputSize, type TargetSize } from './target-size.ts';

/** Everything that is drawn over an upscaled image. */
export interface Overlay {
  shapes: Shape[];
  padding?: Padding;
  /** The part of the source that the image shows. */
  sourceRect: Rect;
  /** The image's rectangle in the output, or on a canvas. */
  imageRect: Rect;
}

/** The main window's renderer has a global function of this name, which the main process calls. */
export const OVERLAY_FUNCTION_NAME = 'drawOverlayTile';

/** Returns the source pixels that each redaction touches. They may lie outside the source. */
export function listRedactions(shapes: Shape[]): Rect[] {
  return shapes
    .filter(({ kind }) => kind === 'redaction')
    .map(({ points }) => {
      const { x, y, width, height } = getPointBounds(points);
      const [left, top] = [Math.floor(x), Math.floor(y)];
      const [right, bottom] = [Math.ceil(x + width), Math.ceil(y + height)];
      return { x: left, y: top, width: right - left, height: bottom - top };
    });
}

/** Differs between two edits of one source if they give different pixels to upscale. */
export function getPixelKey({ crop, shapes }: Edits): string {
  return JSON.stringify([crop, listRedactions(shapes)]);
}

export function getPaddedSize({ width, height }: Size, padding?: Padding): Size {
  const addedLength = 2 * (padding?.width ?? 0);
  return { width: width + addedLength, height: height + addedLength };
}

/** A requested width, height or box includes the padding. Throws if target exceeds a limit. */
export function getFigureSize(target: TargetSize, imageSize: Size, padding?: Padding): Size {
  return getTargetOutputSize(target, getPaddedSize(imageSize, padding));
}
