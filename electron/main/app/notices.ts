import { toErrorInfo } from '../../platform/errors.ts';
import type { Publish } from './state.ts';

/** The messages that the main window shows. */
export class Notices {
  readonly #publish: Publish<'notice' | 'permissionError'>;

  constructor(publish: Publish<'notice' | 'permissionError'>) {
    this.#publish = publish;
  }

  showNotice(text: string, kind: 'success' | 'error' = 'success'): void {
    this.#publish({ notice: { kind, text } });
  }

  showError(error: unknown): void {
    const { code, message } = toErrorInfo(error);
    if (code === 'CAPTURE_DENIED') this.#publish({ permissionError: message });
    else this.showNotice(message, 'error');
  }

  /** For a command that has no caller to reject, such as a menu item's. */
  async runAndReportError(callback: () => unknown): Promise<void> {
    try {
      await callback();
    } catch (error) {
      this.showError(error);
    }
  }

  dismissNotice(): void {
    this.#publish({ notice: undefined });
  }

  dismissPermissionError(): void {
    this.#publish({ permissionError: undefined });
  }
}
