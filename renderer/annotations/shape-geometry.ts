/** The outline and the bounds of each kind of shape, in source pixels. */
import type { ShapeKind } from '../../electron/shared/annotations.ts';
import { getPointBounds, padRect, type Point, type Rect } from '../../electron/shared/geometry.ts';
import type { Shape } from '../../electron/shared/ipc/edits-schema.ts';
import { FONT_SIZE_RATIO, LAYOUT_FONT_SIZE, layOutText, scratchContext } from './text-layout.ts';

/** These are multiples of a shape's thickness. */
const [STEP_RADIUS, ARROWHEAD_LENGTH] = [3.5, 4];
/** In radians, between the shaft and each side of the head. */
const ARROWHEAD_ANGLE = 0.45;
const FILLED_KINDS: ShapeKind[] = ['highlighter', 'text', 'step', 'redaction'];

/** Returns the factor from a text layout's lengths to source pixels. */
export const getTextScale = ({ thickness }: Shape): number =>
  (thickness * FONT_SIZE_RATIO) / LAYOUT_FONT_SIZE;

/** Leaves out the width of the stroke. */
export function getShapeBounds(shape: Shape): Rect {
  const bounds = getPointBounds(shape.points);
  if (shape.kind === 'step') return padRect(bounds, STEP_RADIUS * shape.thickness);
  if (shape.kind !== 'text') return bounds;
  const [{ width, height }, scale] = [layOutText(shape.text ?? ''), getTextScale(shape)];
  return { ...bounds, width: width * scale, height: height * scale };
}

/** Contains every pixel that the shape draws. */
export const getInkBounds = (shape: Shape): Rect =>
  padRect(getShapeBounds(shape), FONT_SIZE_RATIO * shape.thickness + 1);

function traceArrowhead(path: Path2D, start: Point, end: Point, thickness: number): void {
  const length = Math.hypot(start.x - end.x, start.y - end.y);
  const headLength = Math.min(ARROWHEAD_LENGTH * thickness, 0.7 * length);
  const reverseAngle = Math.atan2(start.y - end.y, start.x - end.x);
  path.moveTo(end.x, end.y);
  for (const angle of [reverseAngle - ARROWHEAD_ANGLE, reverseAngle + ARROWHEAD_ANGLE])
    path.lineTo(end.x + headLength * Math.cos(angle), end.y + headLength * Math.sin(angle));
  path.closePath();
}

/** The curve passes through the midpoints between the points, which smooths a pointer's steps. */
function traceCurve(path: Path2D, points: Point[]): void {
  path.moveTo(points[0].x, points[0].y);
  for (const [index, { x, y }] of points.entries()) {
    const next = points[index + 1] ?? points[index];
    path.quadraticCurveTo(x, y, (x + next.x) / 2, (y + next.y) / 2);
  }
}

export function createShapePath(shape: Shape): Path2D {
  const { kind, points, thickness } = shape;
  const [start, end] = [points[0], points.at(-1)!];
  const { x, y, width, height } = getShapeBounds(shape);
  const path = new Path2D();
  if (kind === 'pen') traceCurve(path, points);
  else if (kind === 'line' || kind === 'arrow') {
    path.moveTo(start.x, start.y);
    path.lineTo(end.x, end.y);
    if (kind === 'arrow') traceArrowhead(path, start, end, thickness);
  } else if (kind === 'ellipse' || kind === 'step')
    path.ellipse(x + width / 2, y + height / 2, width / 2, height / 2, 0, 0, 2 * Math.PI);
  else path.rect(x, y, width, height);
  return path;
}

/** Returns whether point is within tolerance of what the shape draws. */
export function hitsShape(shape: Shape, { x, y }: Point, tolerance: number): boolean {
  const path = createShapePath(shape);
  const isFilled = FILLED_KINDS.includes(shape.kind);
  Object.assign(scratchContext, {
    lineCap: 'round',
    lineWidth: (isFilled ? 0 : shape.thickness) + 2 * tolerance,
  });
  return (
    scratchContext.isPointInStroke(path, x, y) ||
    (isFilled && scratchContext.isPointInPath(path, x, y))
  );
}
