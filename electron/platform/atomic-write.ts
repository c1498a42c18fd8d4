/**
 * Atomic file writes. The write-file-atomic package treats a short write to a full disk as
 * complete, and its temporary files are not hidden if the process is killed.
 */
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import {
  mkdir,
  open,
  readdir,
  realpath,
  rename,
  rm,
  stat,
  type FileHandle,
} from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { rethrowWithContext } from './errors.ts';
import { isDirectory } from './file-id.ts';
import { assertValidOutputName } from './windows-paths.ts';

const TEMPORARY_NAME_PATTERN = /^\.crispen-(\d+)-[\w-]+\.partial$/;

const activeTemporaryPaths = new Set<string>();

/** On Windows, a virus scanner may lock a new file briefly. */
async function renameWithRetry(oldPath: string, newPath: string, retryCount = 20): Promise<void> {
  await rename(oldPath, newPath).catch(async (error: NodeJS.ErrnoException) => {
    const isLocked = process.platform === 'win32' && /^E(PERM|ACCES|BUSY)$/.test(error.code ?? '');
    if (!isLocked) throw error;
    if (retryCount === 0)
      throw new Error('another program has it open, or it is read-only', { cause: error });
    await setTimeout(100);
    await renameWithRetry(oldPath, newPath, retryCount - 1);
  });
}

/** A hidden file that replaces a target on commit. Disposal deletes it, unless it is committed. */
export class TemporaryFile implements AsyncDisposable {
  /** The number of bytes in the file. */
  length = 0;
  readonly #path: string;
  readonly #targetPath: string;
  readonly #mode?: number;
  readonly #rethrowError: (cause: unknown) => never;
  #handle?: Promise<FileHandle>;

  /**
   * Errors name displayPath. targetPath is the same path with its links resolved. Without mode, a
   * file that is replaced keeps its permissions.
   */
  constructor(targetPath: string, displayPath: string, mode?: number) {
    this.#mode = mode;
    this.#path = join(dirname(targetPath), `.crispen-${process.pid}-${randomUUID()}.partial`);
    this.#targetPath = targetPath;
    this.#rethrowError = rethrowWithContext(`can't write ${displayPath}`);
  }

  /** Creates the file and its directory on first use, so that an earlier failure creates neither. */
  getHandle(): Promise<FileHandle> {
    return (this.#handle ??= this.#createFile().catch(this.#rethrowError));
  }

  /** Creates the file, and returns its path for another process to write to. */
  async getPath(): Promise<string> {
    await this.getHandle();
    return this.#path;
  }

  /** Writes bytes at offset, which defaults to the end. */
  async writeBytes(bytes: Uint8Array, offset = this.length): Promise<void> {
    const handle = await this.getHandle();
    for (let start = 0; start < bytes.length;) {
      const writing = handle.write(bytes, start, bytes.length - start, offset + start);
      start += (await writing.catch(this.#rethrowError)).bytesWritten;
    }
    this.length = Math.max(this.length, offset + bytes.length);
  }

  async replaceTarget(beforeRename?: () => Promise<unknown>): Promise<void> {
    const handle = await this.getHandle();
    await handle.sync().catch(this.#rethrowError);
    await handle.close().catch(this.#rethrowError);
    await beforeRename?.();
    await renameWithRetry(this.#path, this.#targetPath).catch(this.#rethrowError);
    activeTemporaryPaths.delete(this.#path);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (!activeTemporaryPaths.has(this.#path)) return;
    await this.#handle?.then((handle) => handle.close()).catch(() => undefined);
    await rm(this.#path).catch(() => undefined);
    activeTemporaryPaths.delete(this.#path);
  }

  async #createFile(): Promise<FileHandle> {
    assertValidOutputName(this.#targetPath);
    const directory = dirname(this.#path);
    // On Windows, mkdir fails for the root of a drive.
    if (!isDirectory(directory)) await mkdir(directory, { recursive: true });
    const mode = this.#mode ?? (await stat(this.#targetPath).catch(() => undefined))?.mode;
    activeTemporaryPaths.add(this.#path);
    const handle = await open(this.#path, 'w+', mode);
    // open applies the umask to mode. Some file systems have no permissions to set.
    if (mode !== undefined) await handle.chmod(mode).catch(() => undefined);
    return handle;
  }
}

/** The bytes of a file, or a function that writes them. */
export type FileContent = Uint8Array | ((file: TemporaryFile) => Promise<void>);

/** If beforeRename throws, path is left unchanged. Outputs use writeOutput in output-policy.ts. */
export async function writeFileAtomically(
  path: string,
  content: FileContent,
  beforeRename?: () => Promise<unknown>,
): Promise<void> {
  // Resolving path keeps a symbolic link to the file intact.
  await using file = new TemporaryFile(await realpath(path).catch(() => path), path);
  await (typeof content === 'function' ? content(file) : file.writeBytes(content));
  await file.replaceTarget(beforeRename);
}

/** For a process that is about to exit without waiting for its writes. */
export function removeActiveTemporaryFiles(): void {
  for (const path of activeTemporaryPaths) rmSync(path, { force: true });
}

function isProcessRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** Deletes the temporary files of terminated processes in the directories of outputPaths. */
export async function removeStaleTemporaryFiles(outputPaths: string[]): Promise<void> {
  for (const directory of new Set(outputPaths.map((path) => dirname(path)))) {
    for (const name of await readdir(directory).catch(() => [])) {
      const pid = TEMPORARY_NAME_PATTERN.exec(name)?.[1];
      if (pid && !isProcessRunning(Number(pid)))
        await rm(join(directory, name)).catch(() => undefined);
    }
  }
}
