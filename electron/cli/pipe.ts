/** `crispen upscale` with `-` as its input or its output. Importing this module loads sharp. */
import { readFile, stat } from 'node:fs/promises';
import { addAbortSignal } from 'node:stream';
import { assertReadableFile, assertReadableSize } from '../codecs/limits.ts';
import { getErrorMessage } from '../platform/errors.ts';
import { convertFileContent, isVideoContent } from '../upscaler/convert-file.ts';
import type { FileOptions } from '../upscaler/options.ts';
import { FLAG_NAMES } from '../upscaler/output-policy.ts';
import type { Upscaler } from '../upscaler/upscaler.ts';
import { STREAM_PATH } from './destination.ts';
import { printLine, runWithProgressBar } from './terminal.ts';

async function readInput(inputPath: string, signal: AbortSignal): Promise<Buffer> {
  if (inputPath !== STREAM_PATH) {
    assertReadableFile(await stat(inputPath));
    return readFile(inputPath);
  }
  const chunks: Buffer[] = [];
  let byteCount = 0;
  for await (const chunk of addAbortSignal(signal, process.stdin) as AsyncIterable<Buffer>) {
    assertReadableSize((byteCount += chunk.length));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function runPipe(
  inputPath: string,
  outputPath: string,
  upscaler: Upscaler,
  options: FileOptions & { signal: AbortSignal },
): Promise<void> {
  try {
    const bytes = await readInput(inputPath, options.signal);
    if (isVideoContent(bytes))
      throw new Error("a video can't go through a pipe: give paths for the input and for -o");
    if (outputPath === STREAM_PATH) {
      process.stdout.write(
        await runWithProgressBar(1, (onProgress) =>
          upscaler.upscaleBytes(bytes, { ...options, onProgress }),
        ),
      );
      return;
    }
    // If stdin is redirected from a file, this path protects that file from --overwrite.
    const input = { inputPath: '/dev/stdin', bytes };
    await runWithProgressBar(1, (onProgress) =>
      convertFileContent(upscaler, input, outputPath, {
        ...options,
        optionNames: FLAG_NAMES,
        onProgress: (progress) => onProgress(progress),
      }),
    );
    printLine(outputPath);
  } catch (cause) {
    const inputName = inputPath === STREAM_PATH ? 'stdin' : inputPath;
    throw new Error(`${inputName}: ${getErrorMessage(cause)}`, { cause });
  }
}
