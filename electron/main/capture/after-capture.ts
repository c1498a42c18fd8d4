/** Copies, saves or pins a new capture, and reports the result where the user can see it. */
import { getErrorMessage } from '../../platform/errors.ts';
import type { AppState } from '../../shared/ipc/app-state.ts';
import type { DocumentSource } from '../../shared/ipc/document-service.ts';
import type { AppContext } from '../app/context.ts';
import type { Publish } from '../app/state.ts';
import { copySourceText } from '../documents/copy-text.ts';
import { copyDocument } from '../documents/export.ts';
import { saveCapture } from './auto-save.ts';
import { Pins } from './pins.ts';
import { Toast } from './toast.ts';

type ExportAction = 'copy' | 'save';

const EXPORT_LABELS = {
  copy: { working: 'Copying…', failure: "The capture wasn't copied." },
  save: { working: 'Saving…', failure: "The capture wasn't saved." },
};

const toSentence = (text: string): string =>
  text.replace(/^./, (letter) => letter.toUpperCase()).replace(/\.?$/, '.');

export class AfterCapture {
  readonly toast: Toast;
  readonly #context: AppContext;
  readonly #pins: Pins;

  constructor(context: AppContext, publish: Publish<'toast'>) {
    this.#context = context;
    this.toast = new Toast(context, publish);
    this.#pins = new Pins(context, (documentId) =>
      this.#exportDocument(documentId, ['copy'], true),
    );
  }

  pinDocument(documentId: number): void {
    this.#pins.openPin(documentId);
  }

  /** Rejects if an action fails. The document then stays in the list, and counts as unsaved. */
  async runActions(documentId: number): Promise<void> {
    const { afterCapture } = this.#context.settings.current;
    if (afterCapture.includes('pin')) this.pinDocument(documentId);
    const actions = (['copy', 'save'] as const).filter((action) => afterCapture.includes(action));
    if (actions.length > 0)
      await this.#exportDocument(documentId, actions, !afterCapture.includes('open'));
  }

  async copyText(source: DocumentSource): Promise<void> {
    let result: AppState['toast'];
    this.toast.setToast({ kind: 'working', text: 'Reading the text…' });
    try {
      const text = await copySourceText(this.#context, source);
      if (text !== undefined)
        result = { kind: text ? 'success' : 'info', text: this.#getNoticeText() };
    } finally {
      this.toast.setToast(result);
    }
  }

  /** A job that has just finished has put its result in a notice, which a hidden main window doesn't show. */
  #getNoticeText(): string {
    return this.#context.state.current.notice?.text ?? '';
  }

  /** One action's failure doesn't prevent the next. */
  async #exportDocument(
    documentId: number,
    actions: ExportAction[],
    showsToast: boolean,
  ): Promise<void> {
    const { notices, documents } = this.#context;
    const date = new Date();
    const [results, errors]: string[][] = [[], []];
    for (const action of actions) {
      const { working, failure } = EXPORT_LABELS[action];
      if (showsToast)
        this.toast.setToast({ kind: 'working', text: [...results, working].join(' · ') });
      try {
        const exporting =
          action === 'copy'
            ? copyDocument(this.#context, documentId)
            : saveCapture(this.#context, documentId, date);
        if (await exporting) results.push(this.#getNoticeText());
      } catch (error) {
        errors.push(`${failure} ${toSentence(getErrorMessage(error))}`);
      }
    }
    const text = errors.length === 0 && results.join(' · ');
    if (showsToast) this.toast.setToast(text ? { kind: 'success', text } : undefined);
    if (text) notices.showNotice(text);
    if (errors.length === 0) return;
    // The error brings up the main window, where the user can export the capture another way.
    documents.selectDocument(documentId);
    throw new Error(errors.join(' '));
  }
}
