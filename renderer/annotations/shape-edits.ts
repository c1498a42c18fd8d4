/** Creates, moves and resizes shapes. Each function returns a new shape. */
import { getPointBounds, type Point } from '../../electron/shared/geometry.ts';
import type { Shape } from '../../electron/shared/ipc/edits-schema.ts';
import { getShapeBounds } from './shape-geometry.ts';
import { FONT_SIZE_RATIO } from './text-layout.ts';

const MIN_THICKNESS = 0.25;

export interface Handle extends Point {
  resizeShape: (position: Point) => Shape;
}

const isLinear = ({ kind }: Shape): boolean => kind === 'line' || kind === 'arrow';
/** Such a shape is placed with a click, and has one point. */
export const isAnchored = ({ kind }: Pick<Shape, 'kind'>): boolean =>
  kind === 'text' || kind === 'step';

/** Such a shape would draw nothing, or only a dot. */
export function isEmptyShape(shape: Shape): boolean {
  if (isAnchored(shape)) return shape.kind === 'text' && !shape.text?.trim();
  const { width, height } = getPointBounds(shape.points);
  return isLinear(shape) || shape.kind === 'pen' ? width + height === 0 : width * height === 0;
}

export function moveShape(shape: Shape, offset: Point): Shape {
  return {
    ...shape,
    points: shape.points.map(({ x, y }) => ({ x: x + offset.x, y: y + offset.y })),
  };
}

/** Turns a line to a multiple of 45°, and makes a box square. */
function constrainEnd(shape: Shape, start: Point, end: Point): Point {
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const length = Math.max(Math.abs(dx), Math.abs(dy));
  const constrain = (delta: number): number =>
    isLinear(shape) && Math.abs(delta) < length * Math.tan(Math.PI / 8)
      ? 0
      : Math.sign(delta) * length;
  return { x: start.x + constrain(dx), y: start.y + constrain(dy) };
}

/** Returns shape, which is not a pen, as a drag from start to end draws it. */
export function spanShape(shape: Shape, start: Point, end: Point, isConstrained = false): Shape {
  if (isAnchored(shape)) return { ...shape, points: [end] };
  const points = [start, isConstrained ? constrainEnd(shape, start, end) : end];
  const missingHeight = FONT_SIZE_RATIO * shape.thickness - Math.abs(points[1].y - start.y);
  if (shape.kind !== 'highlighter' || missingHeight <= 0) return { ...shape, points };
  // A stroke along a line of text covers that line.
  const [upper, lower] = points.toSorted((a, b) => a.y - b.y);
  return {
    ...shape,
    points: [
      { x: upper.x, y: upper.y - missingHeight / 2 },
      { x: lower.x, y: lower.y + missingHeight / 2 },
    ],
  };
}

/** Text and steps keep their proportions, so their handle changes their thickness. */
function createScaleHandle(shape: Shape, corner: Point): Handle {
  const [anchor] = shape.points;
  const project = ({ x, y }: Point): number =>
    (x - anchor.x) * (corner.x - anchor.x) + (y - anchor.y) * (corner.y - anchor.y);
  return {
    ...corner,
    resizeShape: (position) => ({
      ...shape,
      thickness: Math.max(MIN_THICKNESS, (shape.thickness * project(position)) / project(corner)),
    }),
  };
}

function createCornerHandle(shape: Shape, corner: Point, opposite: Point): Handle {
  const stretchPoint = (point: Point, position: Point): Point => {
    const stretch = (axis: keyof Point): number =>
      point[axis] +
      (position[axis] - corner[axis]) *
        ((point[axis] - opposite[axis]) / (corner[axis] - opposite[axis]) || 0);
    return { x: stretch('x'), y: stretch('y') };
  };
  return {
    ...corner,
    resizeShape: (position) => ({
      ...shape,
      points: shape.points.map((point) => stretchPoint(point, position)),
    }),
  };
}

/** The last handle is the one that the keyboard moves: a line's end, or the bottom right corner. */
export function listHandles(shape: Shape): Handle[] {
  if (isLinear(shape)) {
    return shape.points.map((point, index) => ({
      ...point,
      resizeShape: (position) => ({ ...shape, points: shape.points.with(index, position) }),
    }));
  }
  const { x, y, width, height } = getShapeBounds(shape);
  const corners = [y, y + height].flatMap((top) =>
    [x, x + width].map((left) => ({ x: left, y: top })),
  );
  if (isAnchored(shape)) return [createScaleHandle(shape, corners[3])];
  return corners.map((corner, index) => createCornerHandle(shape, corner, corners[3 - index]));
}
