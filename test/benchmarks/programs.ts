import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Writes input to the program's stdin, and returns its stdout. */
export async function pipeThroughProgram(
  program: string,
  args: string[],
  input: Uint8Array,
  env: NodeJS.ProcessEnv = {},
): Promise<Buffer> {
  const execution = promisify(execFile)(program, args, {
    encoding: 'buffer',
    maxBuffer: Infinity,
    env: { ...process.env, ...env },
  });
  // A failure rejects execution, with a better message than EPIPE.
  execution.child.stdin!.on('error', () => undefined).end(input);
  return (await execution).stdout;
}
