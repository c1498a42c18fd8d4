/** The fields of settings.json for the history of captures. */
import * as z from 'zod/mini';
import { MAX_HISTORY_MEGABYTES, MIN_HISTORY_MEGABYTES } from '../history.ts';

export const HISTORY_SETTINGS = {
  keepHistory: z.boolean(),
  historyMegabytes: z.int().check(z.gte(MIN_HISTORY_MEGABYTES), z.lte(MAX_HISTORY_MEGABYTES)),
};

export const DEFAULT_HISTORY_SETTINGS: z.infer<z.ZodMiniObject<typeof HISTORY_SETTINGS>> = {
  keepHistory: false,
  historyMegabytes: 1000,
};
