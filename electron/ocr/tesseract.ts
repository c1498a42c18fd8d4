/** One Tesseract thread. */
import type { Worker as Thread } from 'node:worker_threads';
import type { Line, Worker } from 'tesseract.js';
import { CodedError } from '../shared/errors.ts';
import { DEFAULT_OCR_LANGUAGE } from '../shared/recognised-text.ts';
import { getBundledLanguageDirectory, getUserLanguageDirectory } from './languages.ts';

export class TesseractThread {
  /** Rejects when the thread fails or is closed, after which tesseract.js settles no call. */
  readonly #failure = Promise.withResolvers<never>();
  readonly #starting: Promise<Worker>;
  #thread?: Thread;
  #isClosed = false;

  constructor(language: string) {
    this.#starting = Promise.race([this.#failure.promise, this.#startWorker(language)]);
    this.#starting.catch(() => undefined);
  }

  /** Reads image, the content of a PGM file, as one block of text. */
  async recogniseLines(image: Uint8Array): Promise<Line[]> {
    const worker = await this.#starting;
    const { data } = await Promise.race([
      this.#failure.promise,
      worker.recognize(image, {}, { text: false, blocks: true }),
    ]);
    return (data.blocks ?? []).flatMap(({ paragraphs }) =>
      paragraphs.flatMap(({ lines }) => lines),
    );
  }

  close(error: Error = new CodedError('CLOSED', 'the text recogniser is closed')): void {
    this.#isClosed = true;
    this.#failure.reject(error);
    // After a failed initialisation the thread answers twice, and tesseract.js throws on the second.
    void this.#thread?.removeAllListeners('message').terminate();
  }

  async #startWorker(language: string): Promise<Worker> {
    const { createWorker, OEM, PSM } = await import('tesseract.js');
    const onError = (cause: unknown): void =>
      this.close(new Error(`Tesseract failed with the language ${language}: ${String(cause)}`));
    // The thread can be closed only once it has started, so it starts with the included language.
    const worker = await createWorker(DEFAULT_OCR_LANGUAGE, OEM.LSTM_ONLY, {
      langPath: getBundledLanguageDirectory(),
      // A language is looked for in cachePath first.
      cachePath: getUserLanguageDirectory(),
      cacheMethod: 'readOnly',
      errorHandler: onError,
    });
    this.#thread = (worker as Worker & { worker: Thread }).worker.on('error', onError);
    if (this.#isClosed) this.close();
    if (language !== DEFAULT_OCR_LANGUAGE) await worker.reinitialize(language);
    await worker.setParameters({
      tessedit_pageseg_mode: PSM.SINGLE_BLOCK,
      tessedit_do_invert: '0',
      user_defined_dpi: '300',
      // In the thread's in-memory file system. Otherwise the warnings go to stderr.
      debug_file: '/dev/null',
    });
    return worker;
  }
}
