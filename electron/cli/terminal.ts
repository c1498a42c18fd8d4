/** Output paths go to stdout; progress and errors go to stderr. */
import { Presets, SingleBar } from 'cli-progress';
import { getErrorMessage } from '../platform/errors.ts';

export const EXIT_CODES = {
  success: 0,
  failure: 1,
  usageError: 2,
  interrupted: 130,
  terminated: 143,
} as const;

/** A file's name may hold line breaks or escape codes, which must not act on the terminal. */
export function escapeControlCharacters(text: string): string {
  return text.replace(
    /\p{Cc}/gu,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

/** The visible progress bar, which is erased before each printed line. */
let activeBar: SingleBar | undefined;

function writeLine(stream: NodeJS.WriteStream, line: string): void {
  if (activeBar && process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  stream.write(`${line}\n`);
}

export function printLine(line: string): void {
  writeLine(process.stdout, escapeControlCharacters(line));
}

/** Keeps the line breaks and tabs of text. */
export function printText(text: string): void {
  writeLine(process.stdout, text.replace(/[^\n\t]+/g, escapeControlCharacters));
}

export function printJson(value: object): void {
  const escapeCharacter = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeLine(process.stdout, JSON.stringify(value).replace(/\p{Cc}/gu, escapeCharacter));
}

export function printError(message: string): void {
  writeLine(process.stderr, `crispen: ${escapeControlCharacters(message)}`);
}

/** Ignores EPIPE, so that a reader that exits early, such as `head`, doesn't stop a batch. */
export function handleStreamErrors(): void {
  let hasFailed = false;
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE' || hasFailed) return;
    hasFailed = true;
    printError(`can't write to stdout: ${getErrorMessage(error)}`);
    process.exitCode ||= EXIT_CODES.failure;
  });
}

/** Shows a bar while callback runs, if stderr is a terminal. Progress is counted in files. */
export async function runWithProgressBar<T>(
  fileCount: number,
  callback: (onProgress: (progress: number, detail?: string) => void) => Promise<T>,
): Promise<T> {
  const bar = new SingleBar(
    {
      format: `{bar} {percentage}%${fileCount > 1 ? `  file {file} of ${fileCount}` : ''}{left}`,
      clearOnComplete: true,
      // Otherwise cli-progress turns off line wrapping, which a killed process would leave off.
      linewrap: true,
      forceRedraw: true,
    },
    Presets.shades_classic,
  );
  (activeBar = bar).start(fileCount, 0, { file: 1, left: '' });
  const startMs = Date.now();
  function showProgress(progress: number, detail?: string): void {
    const remainingMinutes = ((Date.now() - startMs) / 60_000) * (fileCount / progress - 1);
    const remainingText =
      progress >= 1 && remainingMinutes >= 1 ? `, ${Math.round(remainingMinutes)} min left` : '';
    bar.update(progress, {
      file: Math.min(fileCount, Math.floor(progress) + 1),
      left: detail ? `, ${detail}` : remainingText,
    });
  }
  try {
    return await callback(showProgress);
  } finally {
    activeBar = undefined;
    bar.stop();
  }
}
