/** A frame on the screen around what a magnifier shows. */
import { BaseWindow } from 'electron';
import { toLogicalRect } from '../../capture/coordinates.ts';
import { IS_MAC } from '../../platform/os.ts';
import {
  createRectAtOrigin,
  intersectRects,
  padRect,
  translateRect,
  type Rect,
} from '../../shared/geometry.ts';
import { subtractRect } from '../../shared/placement.ts';
import { keepOnTop, PASSIVE_OPTIONS } from '../windows/overlays.ts';
import type { BoundsHistory } from './bounds-history.ts';
import type { PointerPosition } from './display-layout.ts';

/** In physical pixels. It exceeds the models' margins, so that no tile depends on the outline. */
const GAP_PX = 13;
/** In logical pixels. */
const THICKNESS = 3;
/** Has a contrast of 3:1 with both white and black. */
const COLOUR = '#e8590c';
/** A moving outline would leave its trail in the pixels that the view needs next. */
const REST_MS = 200;

/** In desktop coordinates. The outline of rect is clipped to bounds. */
interface OutlinedSource {
  rect: Rect;
  bounds: Rect;
  screen: PointerPosition['screen'];
}

/** Each side is an opaque window without a renderer, so it needs no compositor and little memory. */
export class SourceOutline implements Disposable {
  readonly #boundsHistory: BoundsHistory;
  readonly #windows: BaseWindow[] = [];
  #rectKey?: string;
  #timer?: NodeJS.Timeout;
  #shownCount = 0;

  constructor(boundsHistory: BoundsHistory) {
    this.#boundsHistory = boundsHistory;
  }

  /** Without source, the outline is hidden. */
  setSource(source: OutlinedSource | undefined): void {
    const rectKey = JSON.stringify(source && [source.rect, source.bounds]);
    if (rectKey === this.#rectKey) return;
    this.#rectKey = rectKey;
    this.#hideSides();
    if (source) this.#timer = setTimeout(() => this.#showSides(source), REST_MS);
  }

  [Symbol.dispose](): void {
    this.#hideSides();
    for (const window of this.#windows) if (!window.isDestroyed()) window.destroy();
  }

  #hideSides(): void {
    clearTimeout(this.#timer);
    for (const window of this.#windows.slice(0, this.#shownCount))
      if (!window.isDestroyed()) window.hide();
    this.#shownCount = 0;
    this.#boundsHistory.recordBounds('outline', []);
  }

  #showSides({ rect, bounds, screen }: OutlinedSource): void {
    const { display } = screen;
    // Rounding to logical pixels can move each edge by this much.
    const tolerance = 2 * Math.ceil(display.scaleFactor);
    const inner = padRect(rect, GAP_PX + tolerance);
    const outer = padRect(inner, Math.round(THICKNESS * display.scaleFactor));
    const sides = subtractRect(intersectRects(outer, bounds)!, inner);
    this.#boundsHistory.recordBounds(
      'outline',
      sides.map((side) => padRect(side, tolerance)),
    );
    for (const [index, side] of sides.entries()) {
      const sideBounds = toLogicalRect(translateRect(side, screen.bounds, -1), display);
      const window = (this.#windows[index] ??= this.#createSide());
      window.setBounds(sideBounds);
      // Windows may enforce a minimum size.
      if (!IS_MAC) window.setShape([createRectAtOrigin(sideBounds)]);
      window.showInactive();
    }
    this.#shownCount = sides.length;
  }

  #createSide(): BaseWindow {
    const window = new BaseWindow({ ...PASSIVE_OPTIONS, show: false, backgroundColor: COLOUR });
    keepOnTop(window);
    window.setIgnoreMouseEvents(true);
    return window;
  }
}
