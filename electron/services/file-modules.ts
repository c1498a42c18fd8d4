/** The modules that load sharp, which takes a moment to compile. Import this one dynamically. */
import { disableSharpCache } from '../codecs/sharp.ts';

export { learnDictionary } from '../batch/learn.ts';
export { planBatch } from '../batch/plan.ts';
export { runBatch } from '../batch/run.ts';
export { assertNotImageFile } from '../codecs/detect-format.ts';
export { getImageInfo, openImage } from '../codecs/open-image.ts';
export { checkOutput, DIALOG_OPTION_NAMES, writeOutput } from '../upscaler/output-policy.ts';
export { createFigureOptions } from './figure-output.ts';

disableSharpCache();
