/** The format of settings.json. A change that invalidates stored files needs a new version and a migration. */
import * as z from 'zod/mini';
import { DEVICES } from '../devices.ts';
import { SHORTCUTS, type Shortcut } from './actions.ts';
import { BATCH_SETTINGS } from './batch-settings.ts';
import { CAPTURE_SETTINGS } from './capture-settings.ts';
import { HISTORY_SETTINGS } from './history-settings.ts';
import { MAGNIFIER_SETTINGS } from './magnifier-settings.ts';
import { rectSchema, side } from './rect-schema.ts';
import { VIEWER_SETTINGS } from './viewer-settings.ts';

export const SETTINGS_VERSION = 1;

/** An empty string means no shortcut. */
const accelerator = z.string().check(z.maxLength(80));

export const settingsSchema = z.object({
  version: z.literal(SETTINGS_VERSION),
  size: z.union([
    z.object({ by: z.enum(['scale', 'width', 'height']), value: z.number().check(z.positive()) }),
    z.object({ by: z.literal('fit'), width: side, height: side }),
  ]),
  /** The scale that was selected before size was stated in pixels. */
  lastScale: z.optional(z.number().check(z.positive())),
  /** Whether the model also runs on an image whose size stays the same. */
  restore: z.boolean(),
  keepExif: z.boolean(),
  ...BATCH_SETTINGS,
  model: z.string(),
  importedModels: z.array(z.string()),
  device: z.enum(['auto', ...DEVICES]),
  ...VIEWER_SETTINGS,
  ...CAPTURE_SETTINGS,
  ...HISTORY_SETTINGS,
  /** In seconds. */
  delay: z.int().check(z.gte(0), z.lte(60)),
  theme: z.enum(['system', 'light', 'dark']),
  stayInTray: z.boolean(),
  shortcuts: z.object(
    Object.fromEntries(SHORTCUTS.map((action) => [action, accelerator])) as Record<
      Shortcut,
      typeof accelerator
    >,
  ),
  ...MAGNIFIER_SETTINGS,
  /** In the desktop's physical pixels. */
  lastRegion: z.optional(rectSchema),
  saveFolder: z.optional(z.string()),
  /** Where the next open dialog starts. */
  openDirectory: z.optional(z.string()),
  /** In logical pixels. */
  windowSize: z.object({ width: side, height: side }),
});

export type Settings = z.infer<typeof settingsSchema>;

/** The settings that only the main process changes. */
export const INTERNAL_SETTINGS = {
  version: true,
  lastRegion: true,
  saveFolder: true,
  openDirectory: true,
  captureDirectory: true,
  lastScale: true,
  ffmpegPath: true,
  windowSize: true,
  importedModels: true,
  keepHistory: true,
  historyMegabytes: true,
} as const;

export const settingsChangeSchema = z
  .partial(z.strictObject(z.omit(settingsSchema, INTERNAL_SETTINGS).shape))
  .check(z.refine((change) => Object.values(change).every((value) => value !== undefined)));
