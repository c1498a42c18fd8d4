/** Reads the batch's text settings, and says how to correct an invalid one. */
import {
  describeGlobError,
  describeScalesError,
  describeTemplateError,
  parseScales,
} from '../batch-validation.ts';
import { describeSizeError, type TargetSize } from '../target-size.ts';
import type { Settings } from './settings-schema.ts';

export interface SettingError {
  name: keyof Settings;
  sentence: string;
}

/** Empty unless the size is a scale. */
function listScales({ size, batchExtraScales }: Settings): number[] {
  if (size.by !== 'scale') return [];
  return [...new Set([size.value, ...(batchExtraScales ? parseScales(batchExtraScales) : [])])];
}

export function listTargets(settings: Settings): TargetSize[] {
  const scales = listScales(settings);
  return scales.length > 0 ? scales.map((value) => ({ by: 'scale', value })) : [settings.size];
}

export function listGlobs({ batchExclude }: Settings): string[] {
  return batchExclude.split(';').flatMap((glob) => glob.trim() || []);
}

export function findBatchSettingError(settings: Settings): SettingError | undefined {
  const { size, batchName } = settings;
  const scales = listScales(settings);
  const sentences: [keyof Settings, string | false | undefined][] = [
    ['size', size.by === 'scale' && describeSizeError(size, { width: 1, height: 1 })],
    ['batchExtraScales', size.by === 'scale' && describeScalesError(scales)],
    ['batchName', batchName && describeTemplateError(batchName, scales.length)],
    ['batchExclude', listGlobs(settings).map(describeGlobError).find(Boolean)],
  ];
  return sentences.flatMap(([name, sentence]) => (sentence ? { name, sentence } : [])).at(0);
}
