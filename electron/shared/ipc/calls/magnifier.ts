/** The calls of a magnifier's window. */
import * as z from 'zod/mini';
import { FILTERS } from '../../magnifier.ts';
import { annotationStyleSchema } from '../edits-schema.ts';
import { rectSchema, side } from '../rect-schema.ts';
import { REGION_CALLS } from './capture.ts';
import { bytes, defineCall, id } from './define-call.ts';

export const MAGNIFIER_CALLS = {
  /** The renderer is listening for its state and its tile port. */
  connectMagnifier: defineCall(),
  showWindow: REGION_CALLS.showWindow,
  closeMagnifier: defineCall(),
  copyPng: defineCall(bytes),
  /** Resolves with the file's path. */
  savePng: defineCall(bytes).withResult<string>(),
  /** Takes a width and RGBA pixels. Resolves with a message that reports the result. */
  copyFrozenText: defineCall(side, bytes).withResult<string>(),
  setAnnotationStyle: defineCall(annotationStyleSchema),
  /** While a text annotation is being typed, Esc ends the text and not the frozen screen. */
  setEditingText: defineCall(z.boolean()),
  listWindows: defineCall().withResult<{ id: number; title: string }[]>(),
  /** `region` lets the user select one. A number is a window's id. */
  setMagnifierTarget: defineCall(z.union([z.enum(['pointer', 'region']), id])),
  setMagnifierFilter: defineCall(z.enum(FILTERS)),
  /** The magnifier window computes its own view. This is the view's source, relative to its area. */
  setSourceRect: defineCall(rectSchema),
  /** While this is true, the dock's inner edge follows the pointer. */
  setDockResizing: defineCall(z.boolean()),
};
