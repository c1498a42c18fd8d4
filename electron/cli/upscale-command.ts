/** Declares `crispen upscale` and its options. */
import { Option, type Command } from 'commander';
import { FORMAT_NAMES, MAX_QUALITY } from '../shared/formats.ts';
import {
  collectGlob,
  deviceOption,
  modelOption,
  MODELS_HELP,
  parseBox,
  parsePositiveInteger,
  parseQuality,
  parseTemplate,
  restoreOption,
  scaleListOption,
} from './options.ts';
import { runUpscaleCommand } from './upscale.ts';

const createSizeOption = (
  flags: string,
  help: string,
  parseValue: (text: string) => unknown,
  conflictingNames: string[],
): Option => new Option(flags, help).argParser(parseValue).conflicts(conflictingNames);

export function addUpscaleCommand(program: Command): void {
  program
    .command('upscale')
    .description('upscale images and videos, or directories of them')
    .argument('<file|directory...>', 'the inputs, or - for stdin')
    .optionsGroup('Size and model:')
    .addOption(scaleListOption)
    .addOption(
      createSizeOption('--width <px>', 'upscale to this width', parsePositiveInteger, ['scale']),
    )
    .addOption(
      createSizeOption('--height <px>', 'upscale to this height', parsePositiveInteger, [
        'scale',
        'width',
      ]),
    )
    .addOption(
      createSizeOption('--fit <WxH>', 'upscale to fit in this box', parseBox, [
        'scale',
        'width',
        'height',
      ]),
    )
    .addOption(restoreOption)
    .addOption(modelOption)
    .addOption(deviceOption)
    .optionsGroup('Inputs:')
    .option(
      '--exclude <glob>',
      'leave out matching files and directories, relative to each input directory; repeatable',
      collectGlob,
    )
    .option('--max-input-width <px>', 'skip inputs that are wider', parsePositiveInteger)
    .option('--skip-hidpi', 'skip inputs of 144 ppi or more, or with a name like icon@2x.png')
    .option('--video', 'include the videos in input directories')
    .optionsGroup('Outputs:')
    .option(
      '-o, --output <path>',
      'the output file or directory, or - for stdout (default: beside each input)',
    )
    .addOption(
      new Option(
        '--format <name>',
        "the format of images (default: the -o file's extension, or png; an animation keeps its format)",
      ).choices(['same', ...FORMAT_NAMES]),
    )
    .option(
      '--quality <n>',
      `from 1 to ${MAX_QUALITY}, for JPEG and video; makes WebP and AVIF lossy`,
      parseQuality,
    )
    .option('--optimize', 'write the smallest image file that looks the same')
    .option(
      '--name <template>',
      'the output name, from {name}, {scale}, {width}, {height} and {model}',
      parseTemplate,
    )
    .option('--keep-exif', 'keep camera, author and location metadata')
    .option('--keep-mtime', "give each output its input's modification time")
    .optionsGroup('Running:')
    .option('--update', 'replace unedited outputs whose input has changed')
    .option('--overwrite', 'regenerate every output, and replace any existing file but an input')
    .option('--dry-run', 'print the plan, and write nothing')
    .option('--check', 'write nothing, and exit with 1 if an output is missing or stale')
    .addOption(
      new Option(
        '--watch',
        'convert files as they appear or change, until Ctrl+C; implies --update',
      ).conflicts(['dryRun', 'check']),
    )
    .option('--json', 'print a line of JSON for each output')
    .addHelpText('after', MODELS_HELP)
    .action(runUpscaleCommand);
}
