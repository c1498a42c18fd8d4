import type { TextRecogniser } from '../ocr/recogniser.ts';

const IDLE_TIMEOUT_MS = 60_000;

/** Loads the text recogniser on first use, and frees its threads when it is idle. */
export class RecogniserHolder {
  #idle?: { language: string; recogniser: TextRecogniser; timer: NodeJS.Timeout };

  /** callback has its recogniser to itself. One that has failed or was cancelled is not used again. */
  async runWithRecogniser<T>(
    language: string,
    callback: (recogniser: TextRecogniser) => Promise<T>,
  ): Promise<T> {
    const { TextRecogniser } = await import('../ocr/recogniser.ts');
    if (this.#idle?.language !== language) this.#takeIdle()?.close();
    const recogniser = this.#takeIdle() ?? new TextRecogniser(language);
    try {
      const result = await callback(recogniser);
      this.#takeIdle()?.close();
      const timer = setTimeout(() => this.#takeIdle()?.close(), IDLE_TIMEOUT_MS);
      this.#idle = { language, recogniser, timer };
      return result;
    } catch (error) {
      recogniser.close();
      throw error;
    }
  }

  #takeIdle(): TextRecogniser | undefined {
    const idle = this.#idle;
    this.#idle = undefined;
    clearTimeout(idle?.timer);
    return idle?.recogniser;
  }
}
