/** The part of the image that is in view. All lengths are in the screen's physical pixels. */
import { cubicOut } from 'svelte/easing';
import { prefersReducedMotion, Tween } from 'svelte/motion';
import {
  clampNumber,
  createRectAtOrigin,
  intersectRects,
  padRect,
  type Point,
  type Rect,
  type Size,
} from '../../electron/shared/geometry.ts';
import { MAX_SCALE, scaleSize } from '../../electron/shared/scale-mapping.ts';

const ANIMATION_MS = 140;
/** In logical pixels: the margin around a fitted image, and the height of the controls below it. */
const [FIT_MARGIN, CONTROLS_HEIGHT] = [20, 52];
/** In logical pixels: panning always leaves this much of the image in view. */
const MIN_VISIBLE_LENGTH = 80;
/** An image opens fitted, unless it is so small that it would be enlarged by more than this. */
const MAX_INITIAL_ZOOM = 8;

/** The position of the image's top left corner in the viewport, and screen pixels per image pixel. */
export interface Transform extends Point {
  zoom: number;
}

export class Camera {
  viewport: Size = $state.raw({ width: 0, height: 0 });
  readonly #imageSize: Size;
  readonly #transform = new Tween<Transform>({ x: 0, y: 0, zoom: 1 }, { easing: cubicOut });
  readonly #hasMargins: boolean;
  #isFitted = false;
  /** In the image's pixels. */
  #padding = 0;

  /** Without margins, a fitted image fills the viewport. */
  constructor(imageSize: Size, { hasMargins = true } = {}) {
    this.#imageSize = imageSize;
    this.#hasMargins = hasMargins;
  }

  /** The transform that is on the screen now. */
  get current(): Transform {
    return this.#transform.current;
  }

  /** The transform at the end of the animation. */
  get target(): Transform {
    return this.#transform.target;
  }

  /** Returns the whole image's rectangle in the viewport. */
  getImageRect(): Rect {
    const { x, y, zoom } = this.current;
    return { x: Math.round(x), y: Math.round(y), ...scaleSize(this.#imageSize, zoom) };
  }

  /** Returns the image's pixels that are in view at the end of the animation. */
  getVisibleRect(): Rect | undefined {
    const { x, y, zoom } = this.target;
    const [left, top] = [Math.floor(-x / zoom), Math.floor(-y / zoom)];
    const width = Math.ceil((this.viewport.width - x) / zoom) - left;
    const height = Math.ceil((this.viewport.height - y) / zoom) - top;
    return intersectRects({ x: left, y: top, width, height }, createRectAtOrigin(this.#imageSize));
  }

  /** Returns the corner between the image's pixels that is nearest to a point of the viewport. */
  getNearestCorner(point: Point): Point {
    const { x, y, zoom } = this.current;
    return {
      x: clampNumber(Math.round((point.x - x) / zoom), 0, this.#imageSize.width),
      y: clampNumber(Math.round((point.y - y) / zoom), 0, this.#imageSize.height),
    };
  }

  setViewport(viewport: Size): void {
    const isFirst = this.viewport.width === 0;
    this.viewport = viewport;
    const fitZoom = this.#getFitZoom();
    if (isFirst && this.#hasMargins) this.#centreImage(Math.min(MAX_INITIAL_ZOOM, fitZoom), false);
    else if (isFirst || this.#isFitted) this.#centreImage(fitZoom, false);
    else this.panBy({ x: 0, y: 0 });
  }

  /** A change fits the image with its padding, so that the padding is in view. */
  setPadding(padding: number): void {
    if (padding === this.#padding) return;
    this.#padding = padding;
    if (this.viewport.width > 0)
      this.#centreImage(Math.min(MAX_INITIAL_ZOOM, this.#getFitZoom()), true);
  }

  fitImage(): void {
    this.#centreImage(this.#getFitZoom(), true);
  }

  /** anchor, by default the viewport's centre, stays over the same part of the image. */
  zoomTo(requestedZoom: number, anchor?: Point, isAnimated = true): void {
    const { x, y } = anchor ?? { x: this.viewport.width / 2, y: this.viewport.height / 2 };
    const start = this.target;
    const zoom = clampNumber(requestedZoom, Math.min(1, this.#getFitZoom()), MAX_SCALE);
    const factor = zoom / start.zoom;
    this.#setTransform(
      { zoom, x: x - (x - start.x) * factor, y: y - (y - start.y) * factor },
      isAnimated,
    );
  }

  panBy({ x, y }: Point, isAnimated = false): void {
    this.#setTransform({ ...this.target, x: this.target.x + x, y: this.target.y + y }, isAnimated);
  }

  #getFitRect(): Rect {
    if (!this.#hasMargins) return createRectAtOrigin(this.viewport);
    const [margin, controlsHeight] = [
      FIT_MARGIN * devicePixelRatio,
      CONTROLS_HEIGHT * devicePixelRatio,
    ];
    const { width, height } = this.viewport;
    return {
      x: margin,
      y: margin,
      width: Math.max(1, width - 2 * margin),
      height: Math.max(1, height - 2 * margin - controlsHeight),
    };
  }

  #getFitZoom(): number {
    const { width, height } = this.#getFitRect();
    const padded = padRect(createRectAtOrigin(this.#imageSize), this.#padding);
    return Math.min(MAX_SCALE, width / padded.width, height / padded.height);
  }

  #centreImage(zoom: number, isAnimated: boolean): void {
    const fitRect = this.#getFitRect();
    const x = fitRect.x + (fitRect.width - this.#imageSize.width * zoom) / 2;
    const y = fitRect.y + (fitRect.height - this.#imageSize.height * zoom) / 2;
    this.#setTransform({ x, y, zoom }, isAnimated);
    this.#isFitted = zoom === this.#getFitZoom();
  }

  #setTransform({ x, y, zoom }: Transform, isAnimated: boolean): void {
    const clampOffset = (offset: number, side: keyof Size): number => {
      const length = this.#imageSize[side] * zoom;
      const minLength = Math.min(length, MIN_VISIBLE_LENGTH * devicePixelRatio);
      return clampNumber(offset, minLength - length, this.viewport[side] - minLength);
    };
    this.#isFitted = false;
    const duration = isAnimated && !prefersReducedMotion.current ? ANIMATION_MS : 0;
    void this.#transform.set(
      { x: clampOffset(x, 'width'), y: clampOffset(y, 'height'), zoom },
      { duration },
    );
  }
}
