/** The calls that open, edit and export documents. */
import * as z from 'zod/mini';
import { editsSchema } from '../edits-schema.ts';
import { rectSchema } from '../rect-schema.ts';
import { bytes, defineCall, id, path } from './define-call.ts';

export const DOCUMENT_CALLS = {
  chooseFiles: defineCall(),
  openSample: defineCall(),
  /** Makes the renderer receive a paste event. */
  triggerPaste: defineCall(),
  openPath: defineCall(path),
  /** Takes the content and the name of a file that has no path. An empty name gets a timestamp. */
  openBytes: defineCall(bytes, z.string().check(z.maxLength(1024))),
  selectDocument: defineCall(id),
  removeDocument: defineCall(id),
  /** Replaces the shapes and the padding. Gives the first editRevision that has them. */
  editDocument: defineCall(id, editsSchema).withResult<number>(),
  undoChange: defineCall(),
  redoChange: defineCall(),
  cropDocument: defineCall(id, rectSchema),
  setCropBox: defineCall(id, z.optional(rectSchema)),
  /** Takes a document id, and the index of the frame or page that a copy takes. */
  setShownFrame: defineCall(id, z.uint32()),
  /**
   * Takes a connection id, a document id, and whether to draw the confidence overlay. Sends a tile
   * port under the connection id, and settles when that port is closed.
   */
  connectViewer: defineCall(id, id, z.boolean()),

  copyDocument: defineCall(),
  copyText: defineCall(),
  saveDocument: defineCall(),
  /** Gives false if the user cancels. */
  prepareDrag: defineCall().withResult<boolean>(),
  startDrag: defineCall(),
  cancelJob: defineCall(),
};
