import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import electron, { clipboard } from 'electron';
import type { ClipboardRequest } from '../../capture/wayland/clipboard-worker.ts';
import { rethrowWithContext } from '../../platform/errors.ts';
import { IS_MAC, IS_WAYLAND } from '../../platform/os.ts';
import { getPackagePath } from '../../platform/package-root.ts';
import { hasFocusedWindowWithInput } from '../windows/create-window.ts';

const PNG_TYPE = 'image/png';
/** The last is for programs under XWayland. */
const TEXT_TYPES = ['text/plain;charset=utf-8', 'text/plain', 'UTF8_STRING'];
const POLL_INTERVAL_MS = 1000;

/** The clipboard of Electron 41, which the tests run on where the official download fails. */
interface LegacyClipboard {
  writeBuffer(format: string, bytes: Buffer): void;
}

/** Electron writes such a type's bytes unchanged. It decodes image/png, which loses the density. */
const toRawType = (format: string): string => `electron application/osclipboard;format="${format}"`;

function listPngTypes(): string[] {
  // Many Windows programs paste only a bitmap. The raw PNG replaces the one that Chromium encodes.
  if (process.platform === 'win32') return [PNG_TYPE, toRawType('PNG')];
  return [toRawType(IS_MAC ? 'public.png' : PNG_TYPE)];
}

export class PngClipboard {
  #hasWritten = false;
  #writingText?: Promise<string | undefined>;
  /** Each serves one copy on Wayland, and exits when that is replaced. */
  readonly #workers = new Set<Worker>();

  async writePng(png: Uint8Array): Promise<void> {
    if (await this.#writeOnWayland([PNG_TYPE], png)) return;
    if (electron.ClipboardItem) {
      const blob = new Blob([png as Uint8Array<ArrayBuffer>]);
      const payloads = Object.fromEntries(listPngTypes().map((type) => [type, blob]));
      await clipboard.write([new electron.ClipboardItem(payloads)]);
    } else {
      (clipboard as unknown as LegacyClipboard).writeBuffer(PNG_TYPE, Buffer.from(png));
    }
    this.#hasWritten = true;
  }

  async writeText(text: string): Promise<void> {
    if (!(await this.#writeOnWayland(TEXT_TYPES, Buffer.from(text))))
      await clipboard.writeText(text);
  }

  /** Makes waitForRelease wait for writing, which resolves with the text that it has copied. */
  trackText(writing: Promise<string | undefined>): void {
    this.#writingText = writing.catch(() => undefined);
  }

  /** On Linux the clipboard's content ends with the program that copied it. */
  async waitForRelease(): Promise<void> {
    const text = await this.#writingText;
    const holdsCopy = async (): Promise<boolean> =>
      this.#workers.size > 0 ||
      (this.#hasWritten && (await clipboard.has(PNG_TYPE))) ||
      (Boolean(text) && (await clipboard.readText()) === text);
    while (process.platform === 'linux' && (await holdsCopy())) await setTimeout(POLL_INTERVAL_MS);
  }

  /** Resolves with false if Electron is to do the copying. On Wayland it may drop a copy without an error. */
  async #writeOnWayland(mimeTypes: string[], bytes: Uint8Array): Promise<boolean> {
    if (!IS_WAYLAND) return false;
    const workerData: ClipboardRequest = {
      mimeTypes,
      bytes,
      mayTakeFocus: !hasFocusedWindowWithInput(),
    };
    const worker = new Worker(getPackagePath('dist', 'clipboard-worker.js'), { workerData });
    // An error after the copy only ends it.
    worker.on('error', () => undefined);
    this.#workers.add(worker.once('exit', () => this.#workers.delete(worker)));
    const [isCopied] = (await once(worker, 'message').catch(
      rethrowWithContext("can't set the clipboard"),
    )) as [boolean];
    return isCopied;
  }
}
