/** The fields of settings.json for the batch queue. */
import * as z from 'zod/mini';
import { FORMAT_NAMES, MAX_QUALITY } from '../formats.ts';

const text = z.string().check(z.maxLength(200));

export const BATCH_SETTINGS = {
  batchFormat: z.enum(['usual', 'same', ...FORMAT_NAMES]),
  /** A template, or empty for the default names. */
  batchName: text,
  /** Scales in addition to that of `size`, separated by commas. */
  batchExtraScales: text,
  /** Globs, separated by semicolons. */
  batchExclude: text,
  /** In pixels, or 0 for no limit. */
  batchMaxInputWidth: z.uint32(),
  batchSkipHidpi: z.boolean(),
  batchVideo: z.boolean(),
  /** 0 selects each format's default. */
  batchQuality: z.uint32().check(z.lte(MAX_QUALITY)),
  batchOptimize: z.boolean(),
  batchKeepMtime: z.boolean(),
  /** Only a dialog sets it, since the app runs this file. */
  ffmpegPath: z.optional(z.string()),
};

export const DEFAULT_BATCH_SETTINGS: z.infer<z.ZodMiniObject<typeof BATCH_SETTINGS>> = {
  batchFormat: 'usual',
  batchName: '',
  batchExtraScales: '',
  batchExclude: '',
  batchMaxInputWidth: 0,
  batchSkipHidpi: false,
  batchVideo: false,
  batchQuality: 0,
  batchOptimize: false,
  batchKeepMtime: false,
};
