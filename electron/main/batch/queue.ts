/** The batch queue. It is in the main process, so that it survives a renderer's reload and a service's crash. */
import { getErrorMessage } from '../../platform/errors.ts';
import { hasNoInput, type BatchEntry } from '../../shared/batch.ts';
import { findBatchSettingError } from '../../shared/ipc/batch-fields.ts';
import type { BatchAction } from '../../shared/ipc/batch-state.ts';
import type { SettingsStore } from '../app/settings-store.ts';
import type { Publish } from '../app/state.ts';
import type { ImageServiceClient } from '../clients/image-service-client.ts';
import { checkRows } from './check-rows.ts';
import { convertRows } from './convert-rows.ts';
import { BATCH_SETTING_NAMES, toPlanOptions, toRunOptions } from './options.ts';
import { createRow, describeJob, hasOutput, type QueueRow } from './rows.ts';
import { sumCosts, summarizeBatch, type Batch, type BatchChoices } from './summary.ts';

const PUBLISH_INTERVAL_MS = 150;

interface Dependencies {
  imageService: Pick<ImageServiceClient, 'callService' | 'runJob'>;
  settings: SettingsStore;
  publish: Publish<'batch' | 'showsBatch'>;
  /** Asks whether to replace outputs whose inputs have changed. */
  confirmUpdate: (outputCount: number, signal: AbortSignal) => Promise<boolean>;
}

export class BatchQueue {
  readonly #dependencies: Dependencies;
  #batch?: Batch;
  #phaseController = new AbortController();
  /** Settles when the previous phase has stopped changing the rows. */
  #phaseEnd: Promise<unknown> = Promise.resolve();
  #publishTimer?: NodeJS.Timeout;
  #lastRowId = 0;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
    dependencies.settings.subscribeToSettings(BATCH_SETTING_NAMES, () => this.changeChoices({}));
  }

  get rows(): readonly QueueRow[] {
    return this.#batch?.rows ?? [];
  }

  get #isStarted(): boolean {
    return this.#batch?.phase === 'running' || this.#batch?.phase === 'paused';
  }

  setVisible(showsBatch: boolean): void {
    this.#dependencies.publish({ showsBatch });
  }

  /** The paths join a batch that hasn't started, and replace one that has finished. */
  queuePaths(paths: string[]): void {
    if (paths.length === 0) return;
    this.setVisible(true);
    if (this.#isStarted) throw new Error('a batch is in progress: let it finish, or cancel it');
    if (this.#batch && this.#batch.phase !== 'finished') {
      this.#batch.inputs = [...new Set([...this.#batch.inputs, ...paths])];
    } else {
      const settings = this.#dependencies.settings.current;
      this.#batch = {
        inputs: paths,
        rows: [],
        phase: 'planning',
        planProgress: 0,
        destination: 'sibling',
        overwrite: false,
        settings,
      };
    }
    this.changeChoices({});
  }

  /** Plans again, unless the batch has started. */
  changeChoices(change: Partial<BatchChoices>): void {
    const batch = this.#batch;
    if (!batch || this.#isStarted) return;
    Object.assign(batch, change);
    this.#setPhase('planning', (signal) => this.#planRows(batch, signal));
  }

  applyAction(action: BatchAction): void {
    const batch = this.#batch;
    if (!batch) return;
    if (action === 'clear') {
      this.#batch = undefined;
      this.setVisible(false);
      this.#setPhase('finished', () =>
        this.#dependencies.imageService
          .callService((service) => service.clearPlanCache())
          .catch(() => undefined),
      );
    } else if (action === 'check' && batch.phase === 'ready') {
      this.#setPhase('checking', (signal) => this.#checkRows(batch, signal));
    } else if (action === 'start' && (batch.phase === 'ready' || batch.phase === 'paused')) {
      this.#setPhase('running', (signal) => this.#runRows(batch, signal));
    } else if (action === 'pause' && batch.phase === 'running') {
      this.#setPhase('paused');
    } else if (action === 'retry' && batch.phase === 'finished') {
      this.#setPhase('planning', (signal) => this.#retryRows(batch, signal));
    } else if (action === 'cancel' && this.#isStarted) {
      this.#setPhase('finished', () => {
        for (const row of batch.rows) if (row.status === 'waiting') row.status = 'cancelled';
      });
    }
  }

  readonly #publishSummary = (): void => {
    clearTimeout(this.#publishTimer);
    this.#publishTimer = undefined;
    this.#dependencies.publish({ batch: this.#batch && summarizeBatch(this.#batch) });
  };

  readonly #schedulePublish = (): void => {
    this.#publishTimer ??= setTimeout(this.#publishSummary, PUBLISH_INTERVAL_MS);
  };

  /** Aborts the current phase, and calls callback once that has ended. */
  #setPhase(phase: Batch['phase'], callback?: (signal: AbortSignal) => unknown): void {
    this.#phaseController.abort();
    const { signal } = (this.#phaseController = new AbortController());
    if (this.#batch) this.#batch.phase = phase;
    this.#publishSummary();
    this.#phaseEnd = this.#phaseEnd
      .then(() => (signal.aborted ? undefined : callback?.(signal)))
      .then(this.#publishSummary);
  }

  #createProgressListener(batch: Batch): (progress: number) => void {
    return (progress) => {
      batch.planProgress = progress;
      this.#schedulePublish();
    };
  }

  async #planRows(batch: Batch, signal: AbortSignal): Promise<void> {
    const { imageService, settings } = this.#dependencies;
    batch.settings = settings.current;
    batch.planError = findBatchSettingError(batch.settings)?.sentence;
    let entries: BatchEntry[] = [];
    try {
      if (!batch.planError) {
        const onEvent = this.#createProgressListener(batch);
        entries = await imageService.runJob({ signal, onEvent }, (service, jobId) =>
          service.planBatch(jobId, batch.inputs, toPlanOptions(batch.settings, batch.destination)),
        );
        if (hasNoInput(entries)) batch.planError = 'there are no images here';
      }
    } catch (error) {
      batch.planError = signal.aborted ? undefined : getErrorMessage(error);
    }
    if (signal.aborted) return;
    // In a documentation tree, the skipped files would otherwise outnumber and hide the images.
    entries.sort((a, b) => Number('skipReason' in a) - Number('skipReason' in b));
    const rows = entries.map((entry) => createRow(entry, ++this.#lastRowId));
    Object.assign(batch, { rows, phase: 'ready', planProgress: 0 });
  }

  async #checkRows(batch: Batch, signal: AbortSignal): Promise<void> {
    const { imageService } = this.#dependencies;
    const onProgress = this.#createProgressListener(batch);
    await checkRows(
      imageService,
      batch.rows,
      toRunOptions(batch.settings),
      signal,
      onProgress,
    ).catch((error: unknown) => (batch.planError = getErrorMessage(error)));
    if (!signal.aborted) Object.assign(batch, { phase: 'ready', planProgress: 0 });
  }

  async #runRows(batch: Batch, signal: AbortSignal): Promise<void> {
    const { imageService, confirmUpdate } = this.#dependencies;
    const options = { ...toRunOptions(batch.settings), overwrite: batch.overwrite };
    // The user has confirmed the update of a waiting row that is outdated.
    const convertWaitingRows = async (update: boolean): Promise<void> => {
      const rows = batch.rows.filter(({ isOutdated = false }) => isOutdated === update);
      await convertRows(imageService, rows, { ...options, update }, signal, this.#schedulePublish);
    };
    batch.phase = 'running';
    batch.run = { startTimeMs: Date.now(), initialCost: sumCosts(batch.rows).finishedCost };
    await convertWaitingRows(false);
    const outdatedRows = batch.rows.filter(
      ({ status, isOutdated }) => isOutdated && status === 'failed',
    );
    if (
      !signal.aborted &&
      outdatedRows.length > 0 &&
      (await confirmUpdate(outdatedRows.length, signal))
    ) {
      for (const row of outdatedRows)
        Object.assign(row, { status: 'waiting', detail: describeJob(row.job!) });
    }
    await convertWaitingRows(true);
    if (!signal.aborted) batch.phase = 'finished';
  }

  /** Plans again, since a file may have been repaired, but keeps the rows that have an output. */
  async #retryRows(batch: Batch, signal: AbortSignal): Promise<void> {
    const getKey = ({ inputPath, job }: QueueRow): string => `${job?.scale} ${inputPath}`;
    const finishedRows = new Map(batch.rows.filter(hasOutput).map((row) => [getKey(row), row]));
    await this.#planRows(batch, signal);
    if (signal.aborted) return;
    batch.rows = batch.rows.map((row) => finishedRows.get(getKey(row)) ?? row);
    await this.#runRows(batch, signal);
  }
}
