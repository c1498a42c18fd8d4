/**
 * Recognises the text of entries in a second instance of the image service. That has the lowest
 * scheduling priority, so the viewer, batches and magnifiers take the CPU from it.
 */
import { getErrorMessage } from '../../platform/errors.ts';
import type { EntryText } from '../../shared/ipc/history-service.ts';
import type { ImageService, ImageServiceHost } from '../../shared/ipc/image-service.ts';
import { DEFAULT_MODEL } from '../../shared/shipped-models.ts';
import { ServiceProcess } from '../clients/service-process.ts';
import { getHistoryDirectory } from './directory.ts';

/** The process loads at normal priority, so it starts after the viewer has shown a new capture. */
const START_DELAY_MS = 1500;

export interface RecognitionTask {
  id: string;
  language: string;
}

interface Dependencies {
  /** In the order in which to run them. */
  listTasks: () => RecognitionTask[];
  saveText: (id: string, text: EntryText) => Promise<void>;
  onError: () => void;
}

const getTaskKey = ({ id, language }: RecognitionTask): string => `${language} ${id}`;

export class BackgroundRecogniser {
  readonly #dependencies: Dependencies;
  /** By task key. A task that has failed runs again at the next launch. */
  readonly #errorMessages = new Map<string, string>();
  #isPaused = false;
  #timer?: NodeJS.Timeout;
  #process?: ServiceProcess<ImageService>;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** The error of the first task that has failed and still applies. */
  findErrorMessage(): string | undefined {
    return this.#dependencies
      .listTasks()
      .map((task) => this.#errorMessages.get(getTaskKey(task)))
      .find(Boolean);
  }

  listPendingTasks(): RecognitionTask[] {
    return this.#dependencies
      .listTasks()
      .filter((task) => !this.#errorMessages.has(getTaskKey(task)));
  }

  scheduleTasks(): void {
    if (this.#isPaused || this.#timer || this.#process || this.listPendingTasks().length === 0)
      return;
    this.#timer = setTimeout(() => void this.#runTasks(), START_DELAY_MS);
  }

  /** The task in progress starts again after the pause. */
  setPaused(isPaused: boolean): void {
    this.#isPaused = isPaused;
    if (isPaused) this.stopProcess();
    else this.scheduleTasks();
  }

  /** Also frees the process's memory. */
  stopProcess(): void {
    clearTimeout(this.#timer);
    this.#process?.killProcess();
    this.#timer = this.#process = undefined;
  }

  async #runTasks(): Promise<void> {
    const host: Partial<ImageServiceHost> = { getHistoryDirectory, showWarning: () => undefined };
    const child = (this.#process = new ServiceProcess<ImageService>(
      'image-process.js',
      'Crispen text recognition',
      host,
      () => undefined,
    ));
    const { service } = child;
    const starting = service
      .lowerPriority()
      .then(() => service.selectUpscaler({ model: DEFAULT_MODEL, device: 'cpu' }));
    starting.catch(() => undefined);
    for (let task; !service.$closed && (task = this.listPendingTasks().at(0));) {
      try {
        await starting;
        const text = await service.recogniseHistoryEntry(task.id, task.language);
        await this.#dependencies.saveText(task.id, text);
      } catch (error) {
        if (this.#process !== child) return;
        this.#errorMessages.set(getTaskKey(task), getErrorMessage(error));
        this.#dependencies.onError();
      }
      if (this.#process !== child) return;
    }
    this.stopProcess();
    this.scheduleTasks();
  }
}
