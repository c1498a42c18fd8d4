/** Windows are laid out in logical pixels, and captured in physical pixels. Each has its own type. */
import type { Rect } from '../shared/geometry.ts';

export type PhysicalRect = Rect & { readonly unit: 'physical' };

export function toPhysicalRect({ x, y, width, height }: Rect): PhysicalRect {
  return { x, y, width, height, unit: 'physical' };
}

export function formatRect({ x, y, width, height }: Rect): string {
  return `${x},${y},${width},${height}`;
}

/** A screen as Electron describes it, in logical pixels. */
interface Display {
  bounds: Rect;
  scaleFactor: number;
}

/** Converts from physical pixels relative to the screen's origin. The size is rounded up. */
export function toLogicalRect(
  { x, y, width, height }: Rect,
  { bounds, scaleFactor }: Display,
): Rect {
  return {
    x: bounds.x + Math.round(x / scaleFactor),
    y: bounds.y + Math.round(y / scaleFactor),
    width: Math.ceil(width / scaleFactor),
    height: Math.ceil(height / scaleFactor),
  };
}

/** Converts to physical pixels relative to the screen's origin. */
export function fromLogicalRect(
  { x, y, width, height }: Rect,
  { bounds, scaleFactor }: Display,
): Rect {
  const toPhysicalLength = (length: number): number => Math.round(length * scaleFactor);
  return {
    x: toPhysicalLength(x - bounds.x),
    y: toPhysicalLength(y - bounds.y),
    width: toPhysicalLength(width),
    height: toPhysicalLength(height),
  };
}
