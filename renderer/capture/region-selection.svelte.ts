/** What is selected on one frozen screen. Points are corners between the frame's physical pixels. */
import {
  clampNumber,
  containsRect,
  type Point,
  type Rect,
  type Size,
} from '../../electron/shared/geometry.ts';
import type { WindowTarget } from '../../electron/shared/ipc/capture-service.ts';
import { createRectFromCorners } from '../shared/pointer-input.ts';
import { dragHandle, moveRegion, type Handle } from './region-geometry.ts';

/** In logical pixels. A press that moves less is a click. */
const MIN_DRAG_DISTANCE = 3;

export class RegionSelection {
  readonly frame: Size;
  /** Front to back. The last is the whole screen. */
  targets: WindowTarget[] = $state.raw([]);
  crosshair: Point | undefined = $state.raw();
  /** The first corner of the region that is being drawn. */
  anchor: Point | undefined = $state.raw();
  /** A drawn region that can be adjusted. */
  box: Rect | undefined = $state.raw();
  /** The target that Tab has selected. */
  #targetIndex: number | undefined = $state();
  /** The last position of the pointer, which the arrow keys may have moved the crosshair away from. */
  #pointer?: Point;
  /** Set while the button is down. Without getBox, the press draws a region or clicks a target. */
  #press: { start: Point; getBox?: (pointer: Point) => Rect } | undefined = $state.raw();
  readonly #isAdjustable: boolean;
  readonly #onChoose: (rect: Rect, windowId?: number) => void;

  constructor(
    frame: Size,
    isAdjustable: boolean,
    onChoose: (rect: Rect, windowId?: number) => void,
  ) {
    this.frame = frame;
    this.#isAdjustable = isAdjustable;
    this.#onChoose = onChoose;
  }

  get drawnRect(): Rect | undefined {
    return this.anchor && this.crosshair && createRectFromCorners(this.anchor, this.crosshair);
  }

  get isPressed(): boolean {
    return this.#press !== undefined;
  }

  get highlightedTarget(): WindowTarget | undefined {
    if (this.anchor ?? this.box) return undefined;
    if (this.#targetIndex !== undefined) return this.targets[this.#targetIndex];
    if (!this.crosshair) return undefined;
    const x = Math.min(this.crosshair.x, this.frame.width - 1);
    const y = Math.min(this.crosshair.y, this.frame.height - 1);
    return this.targets.find(({ hitRect }) => containsRect(hitRect, { x, y, width: 1, height: 1 }));
  }

  movePointer(point: Point): void {
    if (point.x === this.#pointer?.x && point.y === this.#pointer.y) return;
    this.crosshair = this.#pointer = point;
    this.#targetIndex = undefined;
    if (!this.#press) return;
    const { start, getBox } = this.#press;
    if (getBox) this.box = getBox(point);
    else if (
      !this.anchor &&
      Math.hypot(point.x - start.x, point.y - start.y) >= MIN_DRAG_DISTANCE * devicePixelRatio
    )
      this.#startDrawing(start);
  }

  removePointer(): void {
    if (!this.anchor && !this.#press) this.crosshair = this.#pointer = undefined;
  }

  /** grip is the part of the box that is under the pointer. */
  pressPointer(pointer: Point, grip?: Handle | 'box'): void {
    this.movePointer(pointer);
    const { box } = this;
    // The arrow keys may have moved the crosshair to the exact corner that is to be drawn.
    const start = box ? pointer : (this.crosshair ?? pointer);
    const getBox = (point: Point): Rect =>
      grip === 'box'
        ? moveRegion(box!, { x: point.x - start.x, y: point.y - start.y }, this.frame)
        : dragHandle(box!, grip!, point);
    this.#press = { start, getBox: grip && getBox };
  }

  releasePointer(): void {
    if (!this.#press) return;
    this.#press = undefined;
    if (this.anchor) this.#finishDrawing();
    else this.#chooseTarget();
  }

  /** Moves the box if there is one, and otherwise the crosshair. */
  moveByKey(offset: Point, isResize: boolean): void {
    const { box, frame } = this;
    if (box) {
      const width = clampNumber(box.width + offset.x, 1, frame.width - box.x);
      const height = clampNumber(box.height + offset.y, 1, frame.height - box.y);
      this.box = isResize ? { ...box, width, height } : moveRegion(box, offset, frame);
      // The loupe shows the corner that has moved.
      this.crosshair = isResize
        ? { x: box.x + width, y: box.y + height }
        : { x: this.box.x, y: this.box.y };
      return;
    }
    if (this.#press && !this.anchor) this.#startDrawing(this.#press.start);
    const { x, y } = this.#getKeyboardPoint();
    this.#targetIndex = undefined;
    this.crosshair = {
      x: clampNumber(x + offset.x, 0, frame.width),
      y: clampNumber(y + offset.y, 0, frame.height),
    };
  }

  selectNextTarget(direction: 1 | -1): void {
    const { length } = this.targets;
    if (this.anchor || length === 0) return;
    const index = this.#targetIndex ?? (direction > 0 ? -1 : 0);
    this.#targetIndex = (index + direction + length) % length;
    this.crosshair = undefined;
  }

  /** Captures the box or the target that Tab has selected, or else marks a corner. */
  confirmByKey(): void {
    if (this.box) this.#onChoose(this.box);
    else if (this.#targetIndex !== undefined) this.#chooseTarget();
    else if (this.anchor) this.#finishDrawing();
    else this.anchor = this.crosshair = this.#getKeyboardPoint();
  }

  #getKeyboardPoint(): Point {
    return this.crosshair ?? { x: this.frame.width >> 1, y: this.frame.height >> 1 };
  }

  #startDrawing(anchor: Point): void {
    this.anchor = anchor;
    this.box = undefined;
  }

  #finishDrawing(): void {
    const rect = this.drawnRect;
    const isEmpty = !rect?.width || !rect.height;
    this.#press = undefined;
    if (!isEmpty && !this.#isAdjustable) return this.#onChoose(rect);
    this.anchor = undefined;
    if (!isEmpty) this.box = rect;
  }

  #chooseTarget(): void {
    const target = this.highlightedTarget;
    if (target) this.#onChoose(target.rect, target.windowId);
  }
}
