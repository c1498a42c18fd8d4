import type { Point } from '../../electron/shared/geometry.ts';
import { AnnotationEditor, type EditorHost } from '../annotations/editor.svelte.ts';
import { app } from '../shared/app.svelte.ts';
import { callMain } from '../shared/bridge.ts';
import type { Camera } from './camera.svelte.ts';
import type { DocumentEdits } from './document-edits.svelte.ts';

export function createViewerEditor(
  edits: DocumentEdits,
  camera: Camera,
  focusSurface: () => void,
): AnnotationEditor {
  const cropOrigin: Point = edits.current.crop ?? { x: 0, y: 0 };
  const host: EditorHost = {
    getShapes: () => edits.current.shapes,
    commitShapes: (shapes) => void edits.changeEdits({ shapes }),
    getStyle: () => app.settings.annotationStyle,
    changeStyle: (annotationStyle) => void callMain('changeSettings', { annotationStyle }),
    getTransform() {
      const [{ x, y }, { zoom }] = [camera.getImageRect(), camera.current];
      return { x: x - cropOrigin.x * zoom, y: y - cropOrigin.y * zoom, zoom };
    },
    // A capture of this screen has that many pixels for each logical one.
    getUnitLength: () => devicePixelRatio,
    getCentre() {
      const { x = 0, y = 0, width = 0, height = 0 } = camera.getVisibleRect() ?? {};
      return { x: cropOrigin.x + x + width / 2, y: cropOrigin.y + y + height / 2 };
    },
    focusSurface,
  };
  return new AnnotationEditor(host, 'select');
}
