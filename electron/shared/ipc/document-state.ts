/** What the main window shows of the open documents. */
import type { Rect } from '../geometry.ts';
import type { DocumentPreview } from './document-service.ts';
import type { Edits } from './edits-schema.ts';

export interface DocumentInfo extends DocumentPreview {
  id: number;
  name: string;
}

/** A batch's output is exported with these in place of the settings, so that it isn't upscaled twice. */
export const OUTPUT_CONVERSION = { size: { by: 'scale', value: 1 }, restore: false } as const;

export interface DocumentState {
  /** Newest first. */
  documents: DocumentInfo[];
  selectedId?: number;
  selectedEdits?: Edits;
  /** Increases whenever selectedEdits is published. */
  editRevision?: number;
  canUndo?: boolean;
  canRedo?: boolean;
  /** A crop that is drawn but not confirmed. Exports of that document are cropped to it. */
  cropBox?: { documentId: number; rect: Rect };
}

/** Menu items and keys that a renderer carries out. */
export type MenuCommand =
  | 'zoomIn'
  | 'zoomOut'
  | 'fit'
  | 'actualSize'
  | 'compare'
  | 'crop'
  | 'settings'
  | 'undo'
  | 'redo'
  | 'delete'
  | 'finishText';
