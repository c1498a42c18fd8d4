import { existsSync, statSync } from 'node:fs';
import type { Command } from 'commander';
import { toTargetSizes } from '../batch/targets.ts';
import { isDirectory } from '../platform/file-id.ts';
import type { Destination, SelectionOptions } from '../shared/batch.ts';
import { describeTemplateError } from '../shared/batch-validation.ts';
import type { DeviceChoice } from '../shared/devices.ts';
import { FORMAT_NAMES, VIDEO_FORMAT_NAMES } from '../shared/formats.ts';
import type { FileOptions, PreviewOptions } from '../upscaler/options.ts';
import { createUpscaler, type Upscaler } from '../upscaler/upscaler.ts';
import { chooseDestination, STREAM_PATH } from './destination.ts';
import { createInterruptSignal } from './interrupt.ts';
import { EXIT_CODES, printError } from './terminal.ts';
import { expandInputPaths } from './wildcards.ts';

interface UpscaleFlags extends Omit<FileOptions, 'scale'>, SelectionOptions, PreviewOptions {
  output?: string;
  scale?: number[];
  model: string;
  device: DeviceChoice;
  name?: string;
  watch: boolean;
  json: boolean;
}

type Task = (upscaler: Upscaler, signal: AbortSignal) => Promise<void>;

/** These describe files, their names or their selection, and a pipe has none. */
const BATCH_ONLY_FLAGS = [
  '--name',
  '--exclude',
  '--max-input-width',
  '--skip-hidpi',
  '--video',
  '--keep-mtime',
  '--dry-run',
  '--check',
  '--watch',
  '--json',
];

/** A larger file usually keeps a second thread busy for longer than it takes to start. */
const MAX_SMALL_FILE_BYTES = 6000;

function isOneSmallFile([path, ...otherPaths]: string[]): boolean {
  const stats = otherPaths.length === 0 && existsSync(path) && statSync(path);
  return stats && stats.isFile() && stats.size <= MAX_SMALL_FILE_BYTES;
}

function throwUsageError(command: Command, message: string): never {
  return command.error(`error: ${message}`);
}

function resolveDestination(
  inputPaths: string[],
  flags: UpscaleFlags,
  command: Command,
): Destination {
  return chooseDestination(inputPaths, flags, (message) => throwUsageError(command, message), [
    ...FORMAT_NAMES,
    ...VIDEO_FORMAT_NAMES,
  ]);
}

function createPipeTask(inputPaths: string[], flags: UpscaleFlags, command: Command): Task {
  const [[inputPath], { output = STREAM_PATH, scale = [] }] = [inputPaths, flags];
  const batchOption = command.options.find(
    (option) =>
      BATCH_ONLY_FLAGS.includes(option.long!) &&
      command.getOptionValueSource(option.attributeName()) === 'cli',
  );
  if (batchOption) throwUsageError(command, `${batchOption.long} cannot be used with a pipe`);
  if (scale.length > 1)
    throwUsageError(command, `expected one scale for a pipe, got ${scale.join()}`);
  if (inputPaths.length > 1 || (inputPath !== STREAM_PATH && isDirectory(inputPath)))
    throwUsageError(command, `expected one image for a pipe, got ${inputPaths.join(' ')}`);
  if (output === STREAM_PATH && process.stdout.isTTY)
    throwUsageError(command, 'stdout is a terminal: redirect it, or give a file with -o');
  if (inputPath === STREAM_PATH && process.stdin.isTTY)
    throwUsageError(command, 'stdin is a terminal: pipe an image to it, or give a file');
  if (output !== STREAM_PATH) {
    const destination = resolveDestination(inputPaths, flags, command);
    if (typeof destination === 'object' && 'directory' in destination)
      throwUsageError(command, `expected a file for -o, since stdin has no name; got ${output}`);
  }
  return async (upscaler, signal) => {
    const { runPipe } = await import('./pipe.ts');
    await runPipe(inputPath, output, upscaler, { ...flags, scale: scale[0], signal });
  };
}

function createBatchTask(inputPaths: string[], flags: UpscaleFlags, command: Command): Task {
  const { name: template, scale = [], watch } = flags;
  const destination = resolveDestination(inputPaths, flags, command);
  if (typeof destination === 'object' && 'file' in destination) {
    if (template) throwUsageError(command, `--name contradicts -o ${destination.file}`);
    if (scale.length > 1)
      throwUsageError(command, `--scale ${scale.join()} contradicts -o ${destination.file}`);
  }
  const templateError = template && describeTemplateError(template, scale.length);
  if (templateError)
    throwUsageError(
      command,
      `--name ${template} contradicts --scale ${scale.join()}. ${templateError}`,
    );
  return async (upscaler, signal) => {
    const { runBatchOnce, runBatchOnChange } = await import('./batch-modes.ts');
    await (watch ? runBatchOnChange : runBatchOnce)(inputPaths, upscaler, {
      ...flags,
      destination,
      template,
      targets: toTargetSizes(flags),
      update: flags.update || watch,
      signal,
    });
  };
}

export async function runUpscaleCommand(
  args: string[],
  flags: UpscaleFlags,
  command: Command,
): Promise<void> {
  const inputPaths = expandInputPaths(args);
  const isPipe = [...inputPaths, flags.output].includes(STREAM_PATH);
  const runTask = (isPipe ? createPipeTask : createBatchTask)(inputPaths, flags, command);
  const { model, device } = flags;
  await using upscaler = await createUpscaler({ model, device, onWarning: printError });
  const signal = createInterruptSignal();
  // The engine's threads start while sharp loads on this one.
  if (!flags.dryRun && !flags.check) upscaler.prepareCpu(isOneSmallFile(inputPaths));
  try {
    await runTask(upscaler, signal);
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  if (signal.aborted) {
    printError('interrupted');
    process.exitCode = signal.reason === 'SIGINT' ? EXIT_CODES.interrupted : EXIT_CODES.terminated;
  }
}
