/** The fields of settings.json for the viewer. */
import * as z from 'zod/mini';
import { DEFAULT_OCR_LANGUAGE, OCR_LANGUAGE_PATTERN } from '../recognised-text.ts';
import { annotationStyleSchema, paddingSchema } from './edits-schema.ts';

export const VIEWER_SETTINGS = {
  comparison: z.enum(['pixels', 'bicubic']),
  annotationStyle: annotationStyleSchema,
  /** What a document gets when its padding is turned on. */
  padding: paddingSchema,
  ocrLanguage: z.string().check(z.regex(OCR_LANGUAGE_PATTERN)),
};

export const DEFAULT_VIEWER_SETTINGS: z.infer<z.ZodMiniObject<typeof VIEWER_SETTINGS>> = {
  comparison: 'pixels',
  annotationStyle: { colour: '#e5202e', highlighterColour: '#ffd60a', thickness: 4 },
  padding: { width: 48, background: '#dbe4f5', hasShadow: true },
  ocrLanguage: DEFAULT_OCR_LANGUAGE,
};
