/** The state of annotating an image: the tool, the selection and the shape that is being changed. */
import { MAX_SHAPE_COUNT, type ShapeKind } from '../../electron/shared/annotations.ts';
import type { Point } from '../../electron/shared/geometry.ts';
import type { AnnotationStyle, Shape } from '../../electron/shared/ipc/edits-schema.ts';
import { isEmptyShape } from './shape-edits.ts';
import type { Tool } from './tools.ts';

/** The viewer or the frozen screen. It stores the shapes, their history and the style. */
export interface EditorHost {
  getShapes(): Shape[];
  commitShapes(shapes: Shape[]): void;
  getStyle(): AnnotationStyle;
  changeStyle(style: AnnotationStyle): void;
  /** The position of the source's origin on the surface, and the zoom, in physical pixels. */
  getTransform(): Point & { zoom: number };
  /** The source pixels for each unit of the style's thickness. */
  getUnitLength(): number;
  /** The centre of the visible part of the source. */
  getCentre(): Point;
  focusSurface(): void;
}

export class AnnotationEditor {
  readonly host: EditorHost;
  tool: Tool = $state('select');
  isEditingText = $state(false);
  #selectedIndex: number | undefined = $state();
  /** A change that has not been committed, so that a whole drag is one step of undo. */
  #draft: { index: number; shape: Shape } | undefined = $state.raw();

  constructor(host: EditorHost, tool: Tool) {
    this.host = host;
    this.tool = tool;
  }

  /** With the draft. */
  get shapes(): Shape[] {
    const [shapes, draft] = [this.host.getShapes(), this.#draft];
    return draft ? shapes.toSpliced(draft.index, 1, draft.shape) : shapes;
  }

  /** Without the text that a text field is showing. */
  get drawnShapes(): Shape[] {
    return this.isEditingText ? this.shapes.toSpliced(this.#selectedIndex!, 1) : this.shapes;
  }

  get selection(): { index: number; shape: Shape } | undefined {
    const index = this.#selectedIndex;
    const shape = index === undefined ? undefined : this.shapes[index];
    return shape && { index: index!, shape };
  }

  get hasDraft(): boolean {
    return this.#draft !== undefined;
  }

  /** The colour of the selected shape, or else of the next one. */
  get colour(): string {
    return this.selection?.shape.colour ?? this.host.getStyle()[this.#colourName];
  }

  get #colourName(): 'colour' | 'highlighterColour' {
    return (this.selection?.shape.kind ?? this.tool) === 'highlighter'
      ? 'highlighterColour'
      : 'colour';
  }

  selectTool(tool: Tool): void {
    this.selectShape(undefined);
    this.tool = tool;
    this.host.focusSurface();
  }

  selectShape(index: number | undefined): void {
    this.commitDraft();
    this.#selectedIndex = index;
  }

  /** Returns a shape in the current style. Nothing is added. */
  createShape(kind: ShapeKind, point: Point): Shape {
    const { colour, highlighterColour, thickness } = this.host.getStyle();
    return {
      kind,
      points: [point],
      colour: kind === 'highlighter' ? highlighterColour : colour,
      thickness: thickness * this.host.getUnitLength(),
    };
  }

  /** An index past the last shape adds one. */
  setDraft(index: number, shape: Shape): void {
    if (index < MAX_SHAPE_COUNT) this.#draft = { index, shape };
  }

  /** A text that has been emptied is deleted. Any other empty draft is discarded. */
  commitDraft(): void {
    if (!this.#draft) return;
    const [{ index, shape }, shapes] = [this.#draft, this.host.getShapes()];
    this.#draft = undefined;
    this.isEditingText = false;
    if (JSON.stringify(shape) === JSON.stringify(shapes[index])) return;
    if (!isEmptyShape(shape)) this.host.commitShapes(shapes.toSpliced(index, 1, shape));
    else if (index === shapes.length) this.#selectedIndex = undefined;
    else if (shape.kind === 'text') this.deleteSelection();
  }

  /** Discards the draft and the selection, as before an undo. */
  cancelEditing(): void {
    this.#draft = this.#selectedIndex = undefined;
    this.isEditingText = false;
  }

  editText(index: number, shape: Shape): void {
    this.selectShape(index);
    this.setDraft(index, shape);
    this.isEditingText = this.hasDraft;
  }

  finishText(): void {
    if (!this.isEditingText) return;
    this.commitDraft();
    this.host.focusSurface();
  }

  deleteSelection(): void {
    const { selection } = this;
    this.cancelEditing();
    if (selection) this.host.commitShapes(this.host.getShapes().toSpliced(selection.index, 1));
  }

  setColour(colour: string): void {
    this.#changeStyle({ [this.#colourName]: colour }, { colour });
  }

  setThickness(thickness: number): void {
    this.#changeStyle({ thickness }, { thickness: thickness * this.host.getUnitLength() });
  }

  /** Applies to the next shape, and to the selected one. */
  #changeStyle(styleChange: Partial<AnnotationStyle>, shapeChange: Partial<Shape>): void {
    this.host.changeStyle({ ...this.host.getStyle(), ...styleChange });
    const { selection } = this;
    if (!selection || selection.shape.kind === 'redaction') return;
    this.setDraft(selection.index, { ...selection.shape, ...shapeChange });
    this.commitDraft();
  }
}
