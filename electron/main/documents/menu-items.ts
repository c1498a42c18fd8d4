/** The Edit and View menus, which act on the selected document. */
import type { MenuItemConstructorOptions as MenuItem } from 'electron';
import type { AppContext } from '../app/context.ts';
import { createItem, createRendererItem, SEPARATOR } from '../app/menu-item.ts';
import { copyDocumentText } from './copy-text.ts';

export function createEditItems(context: AppContext): MenuItem[] {
  // The renderer applies these to the image, unless a field has the focus or text is selected.
  return [
    createRendererItem(context, 'Undo', 'Z', 'undo'),
    createRendererItem(context, 'Redo', 'Shift+Z', 'redo'),
    SEPARATOR,
    { role: 'cut' },
    { role: 'copy' },
    createItem(context, 'Copy text', 'Shift+C', copyDocumentText),
    { role: 'paste' },
    createRendererItem(context, 'Delete', '', 'delete'),
    { role: 'selectAll' },
  ];
}

export function createViewItems(context: AppContext): MenuItem[] {
  return [
    createRendererItem(context, 'Zoom in', '=', 'zoomIn'),
    createRendererItem(context, 'Zoom out', '-', 'zoomOut'),
    createRendererItem(context, 'Fit', '0', 'fit'),
    createRendererItem(context, '100%', '1', 'actualSize'),
    SEPARATOR,
    createRendererItem(context, 'Compare', 'B', 'compare'),
    createRendererItem(context, 'Crop', 'K', 'crop'),
  ];
}
