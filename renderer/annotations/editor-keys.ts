/** Adds, selects, moves and resizes shapes with the keyboard. */
import type { ShapeKind } from '../../electron/shared/annotations.ts';
import type { Point } from '../../electron/shared/geometry.ts';
import { getArrowKeyOffset, getKeyLetter } from '../shared/pointer-input.ts';
import type { AnnotationEditor } from './editor.svelte.ts';
import { isAnchored, listHandles, moveShape, spanShape } from './shape-edits.ts';
import { TOOL_NAMES, TOOLS } from './tools.ts';

/** Half of the size of a shape that Enter adds, in logical pixels. */
const NEW_SHAPE_EXTENT = { x: 60, y: 30 };
/** These elements have their own use for the keys. */
const CONTROL_SELECTOR = 'input, select, textarea, dialog, [popover], [role=slider]';

function addShapeAtCentre(editor: AnnotationEditor, kind: ShapeKind): void {
  const [centre, factor] = [
    editor.host.getCentre(),
    devicePixelRatio / editor.host.getTransform().zoom,
  ];
  const getCorner = (sign: number): Point => ({
    x: Math.round(centre.x) + sign * Math.ceil(NEW_SHAPE_EXTENT.x * factor),
    y: Math.round(centre.y) + sign * Math.ceil(NEW_SHAPE_EXTENT.y * factor),
  });
  const [index, shape] = [editor.shapes.length, editor.createShape(kind, getCorner(0))];
  if (kind === 'text') return editor.editText(index, shape);
  editor.setDraft(index, isAnchored(shape) ? shape : spanShape(shape, getCorner(-1), getCorner(1)));
  editor.selectShape(index);
}

/** Returns whether the editor has used the key. A held arrow key is one change, which handleEditorKeyUp commits. */
export function handleEditorKeyDown(editor: AnnotationEditor, event: KeyboardEvent): boolean {
  const { key, altKey, ctrlKey, metaKey, target } = event;
  const isInside = (selector: string): boolean =>
    target instanceof Element && target.closest(selector) !== null;
  if (isInside(CONTROL_SELECTOR)) return false;
  if (ctrlKey || metaKey) {
    // A copy or a save must have what is on the screen, even in the middle of a drag.
    if (['C', 'S'].includes(getKeyLetter(event))) editor.commitDraft();
    return false;
  }
  const { selection, shapes, tool } = editor;
  const offset = getArrowKeyOffset(event);
  const nextTool = TOOL_NAMES.find((name) => TOOLS[name].key === getKeyLetter(event));
  const isEnter = key === 'Enter' && !isInside('button');

  if (selection && offset) {
    const { index, shape } = selection;
    const { x, y, resizeShape } = listHandles(shape).at(-1)!;
    editor.setDraft(
      index,
      altKey ? resizeShape({ x: x + offset.x, y: y + offset.y }) : moveShape(shape, offset),
    );
  } else if (altKey) return false;
  else if (nextTool) editor.selectTool(nextTool);
  else if (selection && (key === 'Delete' || key === 'Backspace')) editor.deleteSelection();
  else if (shapes.length > 0 && (key === 'PageDown' || key === 'PageUp')) {
    const index = key === 'PageDown' ? (selection?.index ?? -1) + 1 : (selection?.index ?? 0) - 1;
    editor.selectShape((index + shapes.length) % shapes.length);
  } else if (isEnter && selection?.shape.kind === 'text')
    editor.editText(selection.index, selection.shape);
  else if (isEnter && tool !== 'select') addShapeAtCentre(editor, tool);
  else if (key === 'Escape' && (selection || editor.hasDraft)) editor.cancelEditing();
  else if (key === 'Escape' && tool !== 'select') editor.selectTool('select');
  else return false;
  return true;
}

export function handleEditorKeyUp(editor: AnnotationEditor, event: KeyboardEvent): void {
  if (getArrowKeyOffset(event) && !editor.isEditingText) editor.commitDraft();
}
