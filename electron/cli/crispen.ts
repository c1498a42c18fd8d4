#!/usr/bin/env node
import { Command, CommanderError, Option } from 'commander';
import { description, version } from '../../package.json';
import { DEFAULT_LEARNING_OPTIONS } from '../engine/methods/examples/dictionary-builder.ts';
import { getErrorMessage } from '../platform/errors.ts';
import { MAGNIFIER_MODES, MAX_ZOOM, MIN_ZOOM } from '../shared/magnifier.ts';
import { DEFAULT_OCR_LANGUAGE } from '../shared/recognised-text.ts';
import type { CaptureFlags } from './capture.ts';
import type { LearnFlags } from './learn.ts';
import type { runMagnifyCommand } from './magnify.ts';
import type { OcrFlags } from './ocr.ts';
import {
  deviceOption,
  modelOption,
  MODELS_HELP,
  parseDelay,
  parseLanguage,
  parsePairCount,
  parsePositiveInteger,
  parseRegion,
  parseThreshold,
  parseZoom,
  restoreOption,
  scaleOption,
} from './options.ts';
import { escapeControlCharacters, EXIT_CODES, handleStreamErrors, printError } from './terminal.ts';
import { addUpscaleCommand } from './upscale-command.ts';

/** Commander puts its suggestion on a second line. Any other line break is from an argument. */
function formatUsageError(text: string): string {
  const lines = text.trimEnd().split(/\n(?=\(Did you mean [^\n]*$)/);
  return `${lines
    .map(escapeControlCharacters)
    .join('\n')
    .replace(/^error:/, 'crispen:')}\n`;
}

const program = new Command('crispen')
  .description(description)
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: (text, writeText) => writeText(formatUsageError(text)) });

addUpscaleCommand(program);

program
  .command('capture')
  .description('capture a screen, a window or a region, and upscale it')
  .addOption(
    new Option('--screen [n]', 'a whole screen; the primary is 1')
      .preset('1')
      .argParser(parsePositiveInteger),
  )
  .addOption(
    new Option(
      '--window <title>',
      'the window with this title, or whose title contains it',
    ).conflicts('screen'),
  )
  .addOption(
    new Option('--region <x,y,w,h>', 'a region, in physical pixels')
      .argParser(parseRegion)
      .conflicts(['screen', 'window']),
  )
  .option(
    '-o, --output <path>',
    'the output file or directory (default: a timestamped name in the current directory)',
  )
  .option('--delay <seconds>', 'wait before capturing', parseDelay, 0)
  .addOption(scaleOption)
  .addOption(restoreOption)
  .addOption(modelOption)
  .addOption(deviceOption)
  .option('--overwrite', 'replace the file if it exists already', false)
  .addHelpText('after', MODELS_HELP)
  // Imported lazily: its native addon needs desktop libraries, which a server may lack.
  .action(async (flags: CaptureFlags, command: Command) =>
    (await import('./capture.ts')).runCaptureCommand(flags, command),
  );

program
  .command('ocr')
  .description('print the text of image files')
  .argument('<file...>')
  .option(
    '--language <code>',
    "Tesseract's code of the language, or several joined by +",
    parseLanguage,
    DEFAULT_OCR_LANGUAGE,
  )
  .option(
    '--json',
    'print a line of JSON for each page, with its words, boxes and confidence',
    false,
  )
  .addOption(modelOption)
  .addOption(deviceOption)
  .action(async (paths: string[], flags: OcrFlags) =>
    (await import('./ocr.ts')).runOcrCommand(paths, flags),
  );

program
  .command('magnify')
  .description('open a magnifier, or close it if it is open')
  .addOption(
    new Option('--mode <name>', 'the magnifier mode').choices(MAGNIFIER_MODES).default('lens'),
  )
  .option(
    '--zoom <n>',
    `from ${MIN_ZOOM} to ${MAX_ZOOM} (default: as in the app's settings)`,
    parseZoom,
  )
  .action(async (flags: Parameters<typeof runMagnifyCommand>[0]) =>
    (await import('./magnify.ts')).runMagnifyCommand(flags),
  );

program
  .command('learn')
  .description('build a dictionary, for --model, from high-resolution screenshots')
  .argument('<directory...>')
  .requiredOption('-o, --output <file>', 'the dictionary file to write')
  .addOption(
    new Option('--scale <n>', 'the scale that the dictionary is for')
      .choices(['2', '4'])
      .default('4'),
  )
  .option(
    '--pairs <n>',
    'the number of patch pairs to collect',
    parsePairCount,
    DEFAULT_LEARNING_OPTIONS.maxPairCount,
  )
  .option(
    '--threshold <n>',
    'the maximum distance between patches that are merged',
    parseThreshold,
    DEFAULT_LEARNING_OPTIONS.threshold,
  )
  .option('--paper', "use the paper's settings: 3×3 patches, selected and not blended", false)
  .option('--overwrite', 'replace the file if it exists already', false)
  .action(async (directories: string[], flags: LearnFlags) =>
    (await import('./learn.ts')).runLearnCommand(directories, flags),
  );

program
  .command('doctor')
  .description('probe every device, and print the status of each')
  .addOption(modelOption)
  .action(async (flags: { model: string }) =>
    (await import('./doctor.ts')).runDoctorCommand(flags),
  );

handleStreamErrors();

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT_CODES.success : EXIT_CODES.usageError;
  } else {
    printError(getErrorMessage(error));
    process.exitCode = EXIT_CODES.failure;
  }
}
