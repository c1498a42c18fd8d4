import type { Point } from '../../electron/shared/geometry.ts';

/** In logical pixels. */
const SPOTLIGHT_RADIUS = 170;

/** Dims the canvas, except for a disc around a point. */
export function drawSpotlight(context: CanvasRenderingContext2D, { x, y }: Point): void {
  context.fillStyle = '#000000a0';
  context.beginPath();
  context.rect(0, 0, context.canvas.width, context.canvas.height);
  context.moveTo(x, y);
  context.arc(x, y, SPOTLIGHT_RADIUS * devicePixelRatio, 0, 2 * Math.PI);
  context.fill('evenodd');
}
