/** Keeps the history's entries up to date with the open captures. The image service has the files. */
import { setTimeout } from 'node:timers/promises';
import { app } from 'electron';
import pLimit from 'p-limit';
import { getErrorMessage } from '../../platform/errors.ts';
import type { DocumentSource } from '../../shared/ipc/document-service.ts';
import type { HistoryStatus } from '../../shared/ipc/history-service.ts';
import type { Notices } from '../app/notices.ts';
import type { SettingsStore } from '../app/settings-store.ts';
import type { Publish, StateReader } from '../app/state.ts';
import type { ImageServiceClient, RemoteImageService } from '../clients/image-service-client.ts';
import type { DocumentStore } from '../documents/document-store.ts';
import { BackgroundRecogniser, type RecognitionTask } from './background-recogniser.ts';
import { OpenCaptures, type OpenCapture } from './open-captures.ts';
import { openEntry } from './open-entry.ts';

/** How long a logout or a signal waits for pending writes. */
const FLUSH_TIMEOUT_MS = 10_000;

interface Dependencies {
  state: StateReader;
  settings: SettingsStore;
  notices: Notices;
  documents: DocumentStore;
  imageService: ImageServiceClient;
  publish: Publish<'history' | 'showsHistory'>;
}

export class CaptureHistory {
  readonly #dependencies: Dependencies;
  readonly #captures: OpenCaptures;
  readonly #recogniser: BackgroundRecogniser;
  readonly #runExclusively = pLimit(1);
  #status?: HistoryStatus;
  #isQuitting = false;

  constructor(dependencies: Dependencies) {
    const { state, settings, notices, documents } = (this.#dependencies = dependencies);
    this.#captures = new OpenCaptures(documents);
    this.#recogniser = new BackgroundRecogniser({
      listTasks: () => this.#listRecognitionTasks(),
      saveText: (id, text) =>
        this.#runOperation((service) => service.saveHistoryText(id, text, this.#maxByteCount)),
      onError: () => this.#publishSummary(),
    });
    state.subscribeToState((change) => {
      // The dialog would cover the new capture.
      if (change.isCapturing && state.current.showsHistory) this.setVisible(false);
      // Even at the lowest priority, recognition would make a copy take half as long again.
      if ('job' in change) this.#recogniser.setPaused(change.job !== undefined);
      // The microtask runs when a change of several documents is complete.
      if ('editRevision' in change) queueMicrotask(() => this.#scheduleWrites());
    });
    settings.subscribeToSettings(['keepHistory', 'ocrLanguage'], ({ keepHistory }) => {
      if (keepHistory) void notices.runAndReportError(() => this.loadStatus());
    });
    app.on('before-quit', (event) => {
      if (event.defaultPrevented || this.#isQuitting) return;
      this.#isQuitting = true;
      this.#recogniser.stopProcess();
      if (this.#runExclusively.activeCount + this.#runExclusively.pendingCount === 0) return;
      event.preventDefault();
      void Promise.race([this.flushWrites(), setTimeout(FLUSH_TIMEOUT_MS)]).then(() => app.quit());
    });
  }

  get #isOn(): boolean {
    return this.#dependencies.settings.current.keepHistory;
  }

  get #maxByteCount(): number {
    return this.#dependencies.settings.current.historyMegabytes * 1e6;
  }

  setVisible(showsHistory: boolean): void {
    this.#dependencies.publish({ showsHistory });
  }

  /** A write may need a source whose documents have been closed. */
  findSource(sourceId: number): DocumentSource | undefined {
    return this.#captures.listCaptures().find((capture) => capture.sourceId === sourceId)?.source;
  }

  async loadStatus(): Promise<HistoryStatus> {
    await this.#runOperation(() => Promise.resolve());
    return this.#status!;
  }

  /** Also repeats the writes that have failed. Never rejects: a capture that isn't stored stays unsaved. */
  async flushWrites(): Promise<void> {
    for (const capture of this.#captures.listCaptures())
      if (capture.writeState === 'failed') capture.attemptedImages = undefined;
    this.#scheduleWrites();
    do await this.#runExclusively(() => undefined);
    while (this.#captures.listCaptures().some(({ writeState }) => writeState === 'pending'));
  }

  /** Also stores the captures that are open. */
  turnOn(): void {
    this.#dependencies.settings.changeSettings({ keepHistory: true });
    this.#scheduleWrites();
  }

  /** Deletes the entries first, so that a failure leaves none behind unnoticed. */
  turnOff(): Promise<void> {
    return this.#runOperation(async (service) => {
      await service.clearHistory();
      this.#dependencies.settings.changeSettings({ keepHistory: false });
      this.#captures.removeCaptures();
      this.#recogniser.stopProcess();
    });
  }

  setLimit(historyMegabytes: number): Promise<void> {
    this.#dependencies.settings.changeSettings({ historyMegabytes });
    return this.#runOperation((service) => service.limitHistory(this.#maxByteCount));
  }

  deleteEntry(id: string): Promise<void> {
    const capture = this.#captures.findCapture(id);
    return this.#runOperation(async (service) => {
      await service.deleteHistoryEntry(id);
      if (capture) capture.isDeleted = true;
    });
  }

  clearEntries(): Promise<void> {
    const captures = this.#captures.listCaptures();
    return this.#runOperation(async (service) => {
      await service.clearHistory();
      for (const capture of captures) capture.isDeleted = true;
      this.#recogniser.stopProcess();
    });
  }

  openEntry(id: string): Promise<void> {
    // A redaction could not be applied to the entry's file.
    if (!this.#isOn) throw new Error('the history is off');
    return this.#runExclusively(() => openEntry(this.#dependencies, this.#captures, id));
  }

  /** Each capture has at most one write waiting, which stores its latest edits. */
  #scheduleWrites(): void {
    if (!this.#isOn) return;
    this.#captures.updateCaptures();
    for (const capture of this.#captures.listCaptures()) {
      const { images, attemptedImages, writeState, isDeleted } = capture;
      if (images === attemptedImages || writeState === 'pending' || isDeleted) continue;
      capture.writeState = 'pending';
      void this.#writeCapture(capture);
    }
  }

  async #writeCapture(capture: OpenCapture): Promise<void> {
    try {
      await this.#runOperation(async (service) => {
        const { id, createdAtMs, sourceId, images } = capture;
        capture.attemptedImages = images;
        if (capture.isDeleted || !this.#captures.findCapture(id) || images.length === 0) return;
        const entry = {
          id,
          createdAtMs,
          images: images.map(({ name, edits }) => ({ name, edits })),
        };
        await service.saveHistoryEntry(entry, sourceId, this.#maxByteCount);
        capture.storedImages = images;
      });
      capture.writeState = undefined;
    } catch (error) {
      capture.writeState = 'failed';
      const text = `${getErrorMessage(error)}. The capture is still open, and is not saved.`;
      this.#dependencies.notices.showNotice(text, 'error');
    }
    // The capture may have changed during the write.
    this.#scheduleWrites();
  }

  /** Runs operations in order. Even one that fails may have deleted entries, so each is followed by the status. */
  #runOperation(callback: (service: RemoteImageService) => Promise<void>): Promise<void> {
    const { imageService } = this.#dependencies;
    return this.#runExclusively(async () => {
      try {
        await imageService.callService(callback);
      } finally {
        this.#applyStatus(await imageService.callService((service) => service.getHistoryStatus()));
      }
    });
  }

  #applyStatus(status: HistoryStatus): void {
    this.#status = status;
    const storedIds = new Set(status.entries.map(({ id }) => id));
    for (const capture of this.#captures.listCaptures())
      if (!storedIds.has(capture.id)) capture.storedImages = undefined;
    this.#captures.markStoredDocuments();
    this.#publishSummary();
    this.#recogniser.scheduleTasks();
  }

  #listRecognitionTasks(): RecognitionTask[] {
    if (!this.#isOn || this.#isQuitting) return [];
    const { ocrLanguage: language } = this.#dependencies.settings.current;
    return (this.#status?.entries ?? [])
      .filter(({ textLanguage }) => textLanguage !== language)
      .map(({ id }) => ({ id, language }));
  }

  #publishSummary(): void {
    const { entries, ...usage } = this.#status!;
    this.#dependencies.publish({
      history: {
        ...usage,
        entryCount: entries.length,
        unrecognisedCount: this.#recogniser.listPendingTasks().length,
        recognitionError: this.#recogniser.findErrorMessage(),
      },
    });
  }
}
