/** Maps the app's settings to the options of a batch. */
import type { Destination, PlanOptions } from '../../shared/batch.ts';
import { listGlobs, listTargets } from '../../shared/ipc/batch-fields.ts';
import type { BatchRequest } from '../../shared/ipc/batch-service.ts';
import { BATCH_SETTINGS } from '../../shared/ipc/batch-settings.ts';
import type { Settings } from '../../shared/ipc/settings-schema.ts';

/** A change to one of these plans the batch again. */
export const BATCH_SETTING_NAMES = [
  'size',
  'restore',
  'model',
  'device',
  'keepExif',
  ...Object.keys(BATCH_SETTINGS),
] as (keyof Settings)[];

export function toPlanOptions(settings: Settings, destination: Destination): PlanOptions {
  const { model, batchFormat, ffmpegPath } = settings;
  return {
    destination,
    model,
    targets: listTargets(settings),
    format: batchFormat === 'usual' ? undefined : batchFormat,
    template: settings.batchName || undefined,
    exclude: listGlobs(settings),
    maxInputWidth: settings.batchMaxInputWidth || undefined,
    skipHidpi: settings.batchSkipHidpi,
    video: settings.batchVideo,
    ffmpegPath,
  };
}

export function toRunOptions(settings: Settings): Omit<BatchRequest, 'jobs'> {
  const { model, device, restore, keepExif, ffmpegPath } = settings;
  return {
    ...{ model, device, restore, keepExif, ffmpegPath },
    quality: settings.batchQuality || undefined,
    optimize: settings.batchOptimize,
    keepMtime: settings.batchKeepMtime,
  };
}
