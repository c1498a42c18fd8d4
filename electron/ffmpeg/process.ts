/** Runs ffmpeg or ffprobe on local files. */
import { spawn, type ChildProcess } from 'node:child_process';
import { resolve } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { getErrorMessage } from '../platform/errors.ts';
import type { VideoFormat } from '../shared/formats.ts';
import { INSTALL_ADVICE } from './programs.ts';

const MAX_LOG_LENGTH = 16_384;

/** With this prefix, no name is parsed as an option or as another protocol. */
export const toFileUrl = (path: string): string => `file:${resolve(path)}`;

/** The demuxer is explicit, so ffmpeg never treats the content as a playlist that names other files. */
export function getInputArguments({
  path,
  format,
}: {
  path: string;
  format: VideoFormat;
}): string[] {
  const demuxer = format === 'mp4' || format === 'mov' ? 'mov' : 'matroska';
  return ['-protocol_whitelist', 'file', '-f', demuxer, '-i', toFileUrl(path)];
}

/** Disposal kills the process, and waits until it has released its files. */
export class FfmpegProcess implements AsyncDisposable {
  readonly stdin: Writable;
  readonly stdout: Readable;
  /** The process's `pipe:3`. */
  readonly sideOutput: Readable;
  readonly #child: ChildProcess;
  readonly #signal?: AbortSignal;
  readonly #closed: Promise<unknown>;
  #spawnError?: Error;
  #log = '';

  constructor(program: string, args: string[], signal?: AbortSignal) {
    signal?.throwIfAborted();
    const child = spawn(program, ['-hide_banner', '-loglevel', 'error', ...args], {
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
      windowsHide: true,
      signal,
      // After SIGTERM, ffmpeg would first finish its output.
      killSignal: 'SIGKILL',
    });
    this.#child = child;
    this.#signal = signal;
    this.#closed = new Promise((resolveClosed) => child.on('close', resolveClosed));
    child.on('error', (error) => (this.#spawnError = error));
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      if (this.#log.length < MAX_LOG_LENGTH) this.#log += text;
    });
    // waitForSuccess reports why the pipe broke.
    this.stdin = child.stdin.on('error', () => undefined);
    this.stdout = child.stdout;
    this.sideOutput = child.stdio[3] as Readable;
  }

  /**
   * Rejects with `CONTEXT: CAUSE` if the process fails. ffmpeg exits with 0 after some errors, so a
   * line of its log that matches fatalPattern is a failure too.
   */
  async waitForSuccess(context: string, fatalPattern?: RegExp): Promise<void> {
    await this.#closed;
    this.#signal?.throwIfAborted();
    const { exitCode, signalCode, spawnfile } = this.#child;
    if (this.#spawnError)
      throw new Error(`can't run ${spawnfile}: ${getErrorMessage(this.#spawnError)}`);
    if (signalCode) throw new Error(`${spawnfile} was terminated by ${signalCode}`);
    const lines = this.#log.split(/\r?\n/).filter(Boolean);
    const fatalLine = lines.find((line) => fatalPattern?.test(line));
    if (exitCode === 0 && !fatalLine) return;
    const missingFeature = /(?:Unrecognized|Unknown) (option|encoder|decoder) ('.+?')/.exec(
      this.#log,
    );
    if (missingFeature) {
      const [, kind, name] = missingFeature;
      throw new Error(`${spawnfile} has no ${kind} ${name}: ${INSTALL_ADVICE}`);
    }
    const cause = fatalLine ?? lines[0] ?? `${spawnfile} exited with status ${exitCode}`;
    throw new Error(`${context}: ${cause.replace(/^(\[.+? @ \w+\] )+/, '')}`);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#child.kill('SIGKILL');
    for (const stream of this.#child.stdio) stream?.destroy();
    await this.#closed;
  }
}
