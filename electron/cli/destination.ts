/** Resolves `-o` to a destination. */
import { extname, sep } from 'node:path';
import { isDirectory } from '../platform/file-id.ts';
import { resolveDriveRelativePath } from '../platform/windows-paths.ts';
import type { Destination } from '../shared/batch.ts';
import {
  FORMAT_NAMES,
  FORMATS,
  getOutputFormatByName,
  isVideoFormat,
  type FormatChoice,
  type OutputFormat,
} from '../shared/formats.ts';

/** Stands for stdin as an input, and for stdout as the output. */
export const STREAM_PATH = '-';

/** formats are those that a file named by output may have. */
export function chooseDestination(
  inputPaths: string[],
  { output, format }: { output?: string; format?: FormatChoice },
  throwUsageError: (message: string) => never,
  formats: readonly OutputFormat[] = FORMAT_NAMES,
): Destination {
  if (output === undefined) return 'beside';
  if (output === '') throwUsageError('expected a path for -o, got an empty one');
  if (output === STREAM_PATH)
    throwUsageError('-o - is not supported: give the path of a file or a directory');
  const directory = { directory: resolveDriveRelativePath(output) };
  if (isDirectory(output) || output.endsWith('/') || output.endsWith(sep)) return directory;

  const namedFormat = formats.find((name) => name === getOutputFormatByName(output));
  if (inputPaths.length > 1 || isDirectory(inputPaths[0])) {
    return namedFormat
      ? throwUsageError(`expected a directory for -o with several inputs, got ${output}`)
      : directory;
  }
  if (extname(output) === '') return directory;
  if (!namedFormat) {
    const extensions = formats.flatMap((name) =>
      isVideoFormat(name) ? `.${name}` : FORMATS[name].extensions,
    );
    throwUsageError(
      `expected -o to end in ${extensions.join(', ')} or, for a directory, ${sep}; got ${output}`,
    );
  }
  if (format && format !== 'same' && format !== namedFormat)
    throwUsageError(`--format ${format} contradicts -o ${output}`);
  return { file: output };
}
