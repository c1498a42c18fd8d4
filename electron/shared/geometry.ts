/** Sizes, points and rectangles. */

export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point, Size {}

/** Returns only the width and height of an object. */
export function getSize({ width, height }: Size): Size {
  return { width, height };
}

export function clampNumber(value: number, min: number, max: number): number {
  return Math.min(max, Math.max(min, value));
}

/** Adds margin to every side of a rectangle, and clips it to imageSize. */
export function expandRect({ x, y, width, height }: Rect, margin: number, imageSize: Size): Rect {
  const [left, top] = [Math.max(0, x - margin), Math.max(0, y - margin)];
  return {
    x: left,
    y: top,
    width: Math.min(imageSize.width, x + width + margin) - left,
    height: Math.min(imageSize.height, y + height + margin) - top,
  };
}

/** Returns the intersection of a and b, or undefined if it is empty. */
export function intersectRects(a: Rect, b: Rect): Rect | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** Returns the smallest rectangle that contains a and b. */
export function getBoundingRect(a: Rect, b: Rect): Rect {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  const width = Math.max(a.x + a.width, b.x + b.width) - x;
  const height = Math.max(a.y + a.height, b.y + b.height) - y;
  return { x, y, width, height };
}

/** Returns the smallest rectangle that contains points, of which there is at least one. */
export function getPointBounds(points: Point[]): Rect {
  return points.map(({ x, y }) => ({ x, y, width: 0, height: 0 })).reduce(getBoundingRect);
}

/** Adds margin to every side of a rectangle. */
export function padRect({ x, y, width, height }: Rect, margin: number): Rect {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

/** Splits rect into two halves along its longer side. */
export function splitRect(rect: Rect): [Rect, Rect] {
  const [start, length] =
    rect.width > rect.height ? (['x', 'width'] as const) : (['y', 'height'] as const);
  const half = rect[length] >> 1;
  return [
    { ...rect, [length]: half },
    { ...rect, [start]: rect[start] + half, [length]: rect[length] - half },
  ];
}

/** Covers an image with tiles of at most maxSide pixels a side, in row-major order. */
export function splitIntoTiles({ width, height }: Size, maxSide: number): Rect[] {
  const tiles: Rect[] = [];
  for (let y = 0; y < height; y += maxSide) {
    for (let x = 0; x < width; x += maxSide) {
      tiles.push({
        x,
        y,
        width: Math.min(maxSide, width - x),
        height: Math.min(maxSide, height - y),
      });
    }
  }
  return tiles;
}

export const createRectAtOrigin = (size: Size): Rect => ({ x: 0, y: 0, ...getSize(size) });

export function translateRect(rect: Rect, offset: Point, sign: 1 | -1 = 1): Rect {
  return { x: rect.x + sign * offset.x, y: rect.y + sign * offset.y, ...getSize(rect) };
}

export function containsRect(outer: Rect, inner: Rect): boolean {
  const intersection = intersectRects(outer, inner);
  return intersection?.width === inner.width && intersection.height === inner.height;
}

export const isSameRect = (a: Rect, b: Rect): boolean => containsRect(a, b) && containsRect(b, a);

export const getPixelCount = ({ width, height }: Size): number => width * height;

export function assertRectWithin(size: Size, rect: Rect): void {
  if (containsRect(createRectAtOrigin(size), rect)) return;
  const { x, y, width, height } = rect;
  throw new RangeError(
    `rect ${width}×${height} at ${x},${y} exceeds the ${size.width}×${size.height} image`,
  );
}
