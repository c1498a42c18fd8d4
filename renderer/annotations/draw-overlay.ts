/** Draws annotations and the image's shadow, for the viewer, the frozen screen and every export. */
import { listRedactions, type Overlay } from '../../electron/shared/figure.ts';
import { intersectRects, padRect, type Rect } from '../../electron/shared/geometry.ts';
import type { Shape } from '../../electron/shared/ipc/edits-schema.ts';
import { createShapePath, getTextScale } from './shape-geometry.ts';
import { getTextDirection, LAYOUT_FONT_SIZE, LAYOUT_STYLE, layOutText } from './text-layout.ts';

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

const HIGHLIGHTER_OPACITY = 0.38;
/** As a fraction of the font size. Half of it shows, around the letters. */
export const TEXT_OUTLINE_WIDTH = 0.18;
/** The blur and the offset are fractions of the padding. */
const SHADOW = { colour: '#00000059', blur: 0.5, offset: 0.16 };
/** Keeps an edge that is on a pixel boundary from being rounded past it. */
const EPSILON = 1e-6;

/** Returns black or white, whichever is legible beside colour. */
export function getContrastingColour(colour: string): string {
  const [red, green, blue] = [1, 3, 5].map((index) => parseInt(colour.slice(index, index + 2), 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue > 150 ? '#000000' : '#ffffff';
}

/** Maps a rectangle of the source to the canvas. */
export function toCanvasRect(
  { x, y, width, height }: Rect,
  { sourceRect, imageRect }: Overlay,
): Rect {
  const [scaleX, scaleY] = [
    imageRect.width / sourceRect.width,
    imageRect.height / sourceRect.height,
  ];
  return {
    x: imageRect.x + (x - sourceRect.x) * scaleX,
    y: imageRect.y + (y - sourceRect.y) * scaleY,
    width: width * scaleX,
    height: height * scaleY,
  };
}

/** Returns the rectangle of the image with its padding, on the canvas. */
export const getFigureRect = (overlay: Overlay): Rect =>
  toCanvasRect(padRect(overlay.sourceRect, overlay.padding?.width ?? 0), overlay);

const toTuple = ({ x, y, width, height }: Rect) => [x, y, width, height] as const;

/** Draws only outside the image, since the overlay lies on top of it. */
function drawShadow(context: Context, overlay: Overlay): void {
  const [{ imageRect }, figureRect] = [overlay, getFigureRect(overlay)];
  const padding = imageRect.x - figureRect.x;
  context.beginPath();
  for (const rect of [figureRect, imageRect]) context.rect(...toTuple(rect));
  context.clip('evenodd');
  Object.assign(context, {
    shadowColor: SHADOW.colour,
    shadowBlur: SHADOW.blur * padding,
    shadowOffsetY: SHADOW.offset * padding,
  });
  context.fillRect(...toTuple(imageRect));
}

/** Covers whole pixels, since a blended edge would show a trace of what is beneath. */
function drawRedaction(context: Context, shape: Shape, overlay: Overlay): void {
  const rect = intersectRects(listRedactions([shape])[0], overlay.sourceRect);
  if (!rect) return;
  const { x, y, width, height } = toCanvasRect(rect, overlay);
  const [left, top] = [Math.floor(x + EPSILON), Math.floor(y + EPSILON)];
  context.fillStyle = '#000000';
  context.fillRect(
    left,
    top,
    Math.ceil(x + width - EPSILON) - left,
    Math.ceil(y + height - EPSILON) - top,
  );
}

/** Afterwards, the origin is the shape's point, and the lengths are those of a text layout. */
function enterTextSpace(context: Context, shape: Shape, factor = 1): void {
  const [[{ x, y }], scale] = [shape.points, getTextScale(shape) * factor];
  context.transform(scale, 0, 0, scale, x, y);
  Object.assign(context, LAYOUT_STYLE);
}

function drawText(context: Context, shape: Shape): void {
  const { text = '', colour } = shape;
  const [{ lines, width }, direction] = [layOutText(text), getTextDirection(text)];
  enterTextSpace(context, shape);
  const lineWidth = TEXT_OUTLINE_WIDTH * LAYOUT_FONT_SIZE;
  Object.assign(context, { direction, lineWidth, strokeStyle: getContrastingColour(colour) });
  for (const method of ['strokeText', 'fillText'] as const) {
    for (const line of lines)
      context[method](line.text, direction === 'rtl' ? width : 0, line.baseline);
  }
}

function drawStep(context: Context, shape: Shape, stepNumber: number): void {
  const [path, label] = [createShapePath(shape), String(stepNumber)];
  const labelColour = getContrastingColour(shape.colour);
  Object.assign(context, { strokeStyle: labelColour, lineWidth: 0.8 * shape.thickness });
  context.stroke(path);
  context.fill(path);
  enterTextSpace(context, shape, Math.min(0.9, 1.5 / label.length));
  Object.assign(context, { fillStyle: labelColour, textAlign: 'center' });
  context.fillText(label, 0, context.measureText('1').actualBoundingBoxAscent / 2);
}

function drawShape(context: Context, shape: Shape, overlay: Overlay, stepNumber: number): void {
  const { kind, colour, thickness } = shape;
  if (kind === 'redaction') return drawRedaction(context, shape, overlay);
  const unitSquare = toCanvasRect({ x: 0, y: 0, width: 1, height: 1 }, overlay);
  context.transform(unitSquare.width, 0, 0, unitSquare.height, unitSquare.x, unitSquare.y);
  Object.assign(context, {
    ...{ fillStyle: colour, strokeStyle: colour, lineWidth: thickness },
    ...{ lineCap: 'round', lineJoin: 'round' },
  });
  if (kind === 'text') return drawText(context, shape);
  if (kind === 'step') return drawStep(context, shape, stepNumber);
  const path = createShapePath(shape);
  if (kind === 'highlighter') context.globalAlpha = HIGHLIGHTER_OPACITY;
  else context.stroke(path);
  if (kind === 'highlighter' || kind === 'arrow') context.fill(path);
}

/** context must be neither scaled nor translated by a fraction of a pixel. */
export function drawOverlay(context: Context, overlay: Overlay): void {
  function drawWithOwnState(draw: () => void): void {
    context.save();
    draw();
    context.restore();
  }
  if (overlay.padding?.hasShadow) drawWithOwnState(() => drawShadow(context, overlay));
  let stepCount = 0;
  for (const shape of overlay.shapes) {
    if (shape.kind === 'step') stepCount++;
    drawWithOwnState(() => drawShape(context, shape, overlay, stepCount));
  }
}
