/** Draws, selects, moves and resizes shapes with the pointer. */
import type { Attachment } from 'svelte/attachments';
import { on } from 'svelte/events';
import type { ShapeKind } from '../../electron/shared/annotations.ts';
import type { Point } from '../../electron/shared/geometry.ts';
import type { Shape } from '../../electron/shared/ipc/edits-schema.ts';
import { getPhysicalPoint } from '../shared/pointer-input.ts';
import type { AnnotationEditor } from './editor.svelte.ts';
import { listHandles, moveShape, spanShape, type Handle } from './shape-edits.ts';
import { hitsShape } from './shape-geometry.ts';

/** In logical pixels: how near a shape or a handle must be, and how far a click may move. */
const [SHAPE_TOLERANCE, HANDLE_TOLERANCE, CLICK_TOLERANCE] = [5, 9, 3];

/** All points are in source pixels. */
interface Gesture {
  onDrag?: (point: Point, hasShift: boolean) => void;
  onClick?: () => void;
}

/** Shapes end on pixel boundaries, so that their edges are sharp and a redaction is exact. */
const roundPoint = ({ x, y }: Point): Point => ({ x: Math.round(x), y: Math.round(y) });
const getDistance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

const toSourceLength = ({ host }: AnnotationEditor, logicalLength: number): number =>
  (logicalLength * devicePixelRatio) / host.getTransform().zoom;

/** Returns the selected shape if point is on it, or else the frontmost shape there. */
function findShape(editor: AnnotationEditor, point: Point): AnnotationEditor['selection'] {
  const { shapes, selection } = editor;
  const isHit = (shape: Shape): boolean =>
    hitsShape(shape, point, toSourceLength(editor, SHAPE_TOLERANCE));
  if (selection && isHit(selection.shape)) return selection;
  const index = shapes.findLastIndex(isHit);
  return index < 0 ? undefined : { index, shape: shapes[index] };
}

function findHandle(editor: AnnotationEditor, point: Point): Handle | undefined {
  const { selection } = editor;
  return (selection ? listHandles(selection.shape) : [])
    .filter((handle) => getDistance(handle, point) <= toSourceLength(editor, HANDLE_TOLERANCE))
    .sort((a, b) => getDistance(a, point) - getDistance(b, point))[0];
}

/** With a drawing tool, a drag over a shape draws, unless that shape is selected or the tool edits it. */
function findMovableShape(editor: AnnotationEditor, point: Point): AnnotationEditor['selection'] {
  const [hit, { tool, selection }] = [findShape(editor, point), editor];
  const isText = tool === 'text' && hit?.shape.kind === 'text';
  return tool === 'select' || isText || hit?.index === selection?.index ? hit : undefined;
}

function startDrawing(editor: AnnotationEditor, kind: ShapeKind, start: Point): Gesture {
  const index = editor.shapes.length;
  const shape = editor.createShape(kind, kind === 'pen' ? start : roundPoint(start));
  const points = [start];
  // The text field opens after the press, which would take the focus from it.
  if (kind === 'text') return { onClick: () => editor.editText(index, shape) };
  if (kind === 'step') editor.setDraft(index, shape);
  return {
    onDrag(point, hasShift) {
      points.push(point);
      editor.setDraft(
        index,
        kind === 'pen'
          ? { ...shape, points: [...points] }
          : spanShape(shape, shape.points[0], roundPoint(point), hasShift && editor.tool !== 'pen'),
      );
    },
    onClick: () => kind === 'step' || editor.selectShape(findShape(editor, start)?.index),
  };
}

/** Returns undefined if the press is not for the editor. */
function startGesture(
  editor: AnnotationEditor,
  start: Point,
  hasShift: boolean,
): Gesture | undefined {
  if (editor.isEditingText) {
    editor.selectShape(undefined);
    return {};
  }
  const getOffset = ({ x, y }: Point): Point => roundPoint({ x: x - start.x, y: y - start.y });
  const handle = findHandle(editor, start);
  if (handle) {
    const { index } = editor.selection!;
    return {
      onDrag(point) {
        const { x, y } = getOffset(point);
        editor.setDraft(index, handle.resizeShape({ x: handle.x + x, y: handle.y + y }));
      },
    };
  }
  const [hit, { tool, selection }] = [findMovableShape(editor, start), editor];
  editor.selectShape(hit?.index);
  if (hit) {
    const { index, shape } = hit;
    const editsText = shape.kind === 'text' && (tool === 'text' || selection?.index === index);
    return {
      onDrag: (point) => editor.setDraft(index, moveShape(shape, getOffset(point))),
      onClick: () => editsText && editor.editText(index, shape),
    };
  }
  if (tool === 'select') return undefined;
  return startDrawing(editor, tool === 'pen' && hasShift ? 'arrow' : tool, start);
}

function getCursor(editor: AnnotationEditor, point: Point): string {
  if (findHandle(editor, point)) return 'nwse-resize';
  return findMovableShape(editor, point) ? 'move' : '';
}

/** A press that the editor takes doesn't reach the surface's children, which may pan. */
export function createEditorAttachment(editor: AnnotationEditor): Attachment<HTMLElement> {
  return (surface) => {
    let active: (Gesture & { pointerId: number; start: Point; hasMoved: boolean }) | undefined;
    function getSourcePoint(event: PointerEvent): Point {
      const [point, { x, y, zoom }] = [
        getPhysicalPoint(event, surface),
        editor.host.getTransform(),
      ];
      return { x: (point.x - x) / zoom, y: (point.y - y) / zoom };
    }

    function handlePointerDown(event: PointerEvent): void {
      const { button, isPrimary, pointerId, shiftKey, target } = event;
      if (button !== 0 || !isPrimary || target instanceof HTMLTextAreaElement) return;
      const start = getSourcePoint(event);
      const gesture = startGesture(editor, start, shiftKey);
      if (!gesture) return;
      event.stopPropagation();
      surface.setPointerCapture(pointerId);
      editor.host.focusSurface();
      active = { ...gesture, pointerId, start, hasMoved: false };
    }

    function handlePointerMove(event: PointerEvent): void {
      const point = getSourcePoint(event);
      if (!active) return surface.style.setProperty('--shape-cursor', getCursor(editor, point));
      if (event.pointerId !== active.pointerId || !active.onDrag) return;
      // An undo or Esc has discarded the draft.
      if (active.hasMoved && !editor.hasDraft) return;
      active.hasMoved ||=
        getDistance(point, active.start) > toSourceLength(editor, CLICK_TOLERANCE);
      if (!active.hasMoved) return;
      // Chromium sends one event a frame, and a quick stroke of the pen needs the positions between them.
      for (const move of [...event.getCoalescedEvents().slice(0, -1), event])
        active.onDrag(getSourcePoint(move), event.shiftKey);
    }

    function handleRelease({ pointerId }: PointerEvent): void {
      if (pointerId !== active?.pointerId) return;
      editor.commitDraft();
      if (!active.hasMoved) active.onClick?.();
      active = undefined;
    }

    const unsubscribers = [
      on(surface, 'pointerdown', handlePointerDown, { capture: true }),
      on(surface, 'pointermove', handlePointerMove),
      on(surface, 'lostpointercapture', handleRelease),
    ];
    return () => unsubscribers.forEach((unsubscribe) => unsubscribe());
  };
}

/** Returns the value for --tool-cursor, or undefined if the tool has no cursor of its own. */
export function getToolCursor({ tool }: AnnotationEditor): string | undefined {
  if (tool === 'select') return undefined;
  return tool === 'text' ? 'text' : 'crosshair';
}
