import type { Point } from '../../electron/shared/geometry.ts';
import type { AnnotationStyle, Shape } from '../../electron/shared/ipc/edits-schema.ts';
import { UndoHistory } from '../../electron/shared/undo-history.ts';
import type { View } from '../../electron/shared/view.ts';
import { AnnotationEditor } from '../annotations/editor.svelte.ts';
import { callMain } from '../shared/bridge.ts';

/** The annotations of a frozen screen, with their history. They end with its window. */
export class FrozenAnnotations {
  readonly editor: AnnotationEditor;
  /** Without the editor's draft. */
  shapes: Shape[] = $state.raw([]);
  readonly #history = new UndoHistory<{ before: Shape[]; after: Shape[] }>();
  #style: AnnotationStyle | undefined = $state.raw();

  constructor(
    getView: () => View,
    getInitialStyle: () => AnnotationStyle,
    focusSurface: () => void,
  ) {
    this.editor = new AnnotationEditor(
      {
        getShapes: () => this.shapes,
        commitShapes: (shapes) => {
          this.#history.recordEntry({ before: this.shapes, after: shapes });
          this.shapes = shapes;
        },
        getStyle: () => this.#style ?? getInitialStyle(),
        changeStyle: (style) => void callMain('setAnnotationStyle', (this.#style = style)),
        getTransform: () => ({ x: -getView().x, y: -getView().y, zoom: getView().zoom }),
        // A new shape has the same size on the screen at any zoom.
        getUnitLength: () => devicePixelRatio / getView().zoom,
        getCentre(): Point {
          const { x, y, width, height, zoom } = getView();
          return { x: (x + width / 2) / zoom, y: (y + height / 2) / zoom };
        },
        focusSurface,
      },
      'pen',
    );
  }

  get canUndo(): boolean {
    return (void this.shapes, this.#history.canUndo());
  }

  get canRedo(): boolean {
    return (void this.shapes, this.#history.canRedo());
  }

  /** During a drag, it undoes only that drag. */
  readonly undoChange = (): void => {
    if (!this.editor.hasDraft) this.shapes = this.#history.takeUndoEntry()?.before ?? this.shapes;
    this.editor.cancelEditing();
  };

  readonly redoChange = (): void => {
    this.editor.cancelEditing();
    this.shapes = this.#history.takeRedoEntry()?.after ?? this.shapes;
  };
}
