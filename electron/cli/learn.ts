import { learnDictionary } from '../batch/learn.ts';
import { assertNotImageFile } from '../codecs/detect-format.ts';
import { disableSharpCache } from '../codecs/sharp.ts';
import { DEFAULT_LEARNING_OPTIONS } from '../engine/methods/examples/dictionary-builder.ts';
import { checkOutput, writeOutput } from '../upscaler/output-policy.ts';
import { EXIT_CODES, printError, printLine, runWithProgressBar } from './terminal.ts';

export interface LearnFlags {
  output: string;
  scale: '2' | '4';
  pairs: number;
  threshold: number;
  paper: boolean;
  overwrite: boolean;
}

export async function runLearnCommand(directories: string[], flags: LearnFlags): Promise<void> {
  const { output, pairs, threshold, paper } = flags;
  disableSharpCache();
  await assertNotImageFile(output);
  await checkOutput(output, flags);
  const options = {
    ...DEFAULT_LEARNING_OPTIONS,
    maxPairCount: pairs,
    threshold,
    isPaper: paper,
    scale: Number(flags.scale) as 2 | 4,
  };
  const result = await runWithProgressBar(1, (onProgress) =>
    learnDictionary(directories, { ...options, onProgress }),
  );
  await writeOutput(output, result.file, flags);
  for (const entry of result.skipped) printError(`skipped ${entry}`);
  for (const failure of result.failures) printError(failure);
  if (result.failures.length > 0) process.exitCode = EXIT_CODES.failure;
  printError(
    `images: ${result.imageCount}, pairs: ${result.pairCount}, patches kept: ${result.entryCount}`,
  );
  printLine(output);
}
