/** The fields of settings.json for selecting a region, and for what follows a capture. */
import * as z from 'zod/mini';
import { DEFAULT_CAPTURE_NAME } from '../capture-name.ts';
import { AFTER_CAPTURE_ACTIONS } from './actions.ts';

export const CAPTURE_SETTINGS = {
  /** Whether a drawn region can be changed until Enter is pressed. */
  adjustRegion: z.boolean(),
  afterCapture: z.array(z.enum(AFTER_CAPTURE_ACTIONS)).check(z.minLength(1)),
  /** Without it, captures are saved in the user's pictures directory. */
  captureDirectory: z.optional(z.string()),
  captureName: z.string().check(z.maxLength(200)),
};

export const DEFAULT_CAPTURE_SETTINGS: z.infer<z.ZodMiniObject<typeof CAPTURE_SETTINGS>> = {
  adjustRegion: false,
  afterCapture: ['open'],
  captureName: DEFAULT_CAPTURE_NAME,
};
