/** The calls that start a capture, and those of the region overlay and of a pin. */
import * as z from 'zod/mini';
import { CAPTURE_ACTIONS } from '../actions.ts';
import type { WindowTarget } from '../capture-service.ts';
import type { Edits } from '../edits-schema.ts';
import { rectSchema } from '../rect-schema.ts';
import { defineCall, id } from './define-call.ts';

export const CAPTURE_CALLS = {
  startCapture: defineCall(z.enum(CAPTURE_ACTIONS)),
  captureSource: defineCall(z.enum(['screen', 'window']), id),
  closePicker: defineCall(),
  openPermissionSettings: defineCall(),
  /** Asks for the directory that captures are saved in. */
  chooseCaptureDirectory: defineCall(),
};

export const REGION_CALLS = {
  /** Settles when the screen is frozen. The frame arrives on a port. */
  connectOverlay: defineCall().withResult<{
    isAdjustable: boolean;
    screenCount: number;
    listsWindows: boolean;
  }>(),
  /** Gives the windows on the overlay's screen, front to back. */
  listWindowTargets: defineCall().withResult<WindowTarget[]>(),
  /** The first frame is drawn, or the pointer has entered the window. */
  showWindow: defineCall(),
  /** Takes a rectangle in the frame's pixels, and a WindowTarget's windowId. */
  chooseRegion: defineCall(rectSchema, z.optional(id)),
  focusNextScreen: defineCall(),
  cancelCapture: defineCall(),
};

export const PIN_CALLS = {
  getPinEdits: defineCall().withResult<Edits | undefined>(),
  applyPinAction: defineCall(z.enum(['copy', 'open', 'close'])),
};
