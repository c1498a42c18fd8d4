import { getErrorMessage } from '../../platform/errors.ts';
import type { Settings } from '../../shared/ipc/settings-schema.ts';
import { DEFAULT_SETTINGS } from './default-settings.ts';
import type { Notices } from './notices.ts';
import { readSettings, writeSettings, type JsonObject } from './settings-file.ts';
import type { Publish } from './state.ts';

/** Owns the settings, and writes each change to their file. */
export class SettingsStore {
  readonly #path: string;
  readonly #publish: Publish<'settings'>;
  readonly #notices: Notices;
  readonly #listeners: (() => void)[] = [];
  #current = DEFAULT_SETTINGS;
  #unknownFields?: JsonObject;

  constructor(path: string, publish: Publish<'settings'>, notices: Notices) {
    this.#path = path;
    this.#publish = publish;
    this.#notices = notices;
  }

  get current(): Readonly<Settings> {
    return this.#current;
  }

  /** Throws, after applying the valid settings, if the file has invalid ones. */
  loadSettings(): void {
    const { settings, backupPath, unknownFields } = readSettings(this.#path);
    this.#unknownFields = unknownFields;
    this.#applySettings(settings);
    if (!backupPath) return;
    this.changeSettings({});
    throw new Error(`some settings couldn't be read and were reset. The old file is ${backupPath}`);
  }

  /** If the file can't be written, a notice says so, and the change lasts until the app quits. */
  changeSettings(change: Partial<Settings>): void {
    this.#applySettings({ ...this.#current, ...change });
    try {
      writeSettings(this.#path, this.#current, this.#unknownFields);
    } catch (error) {
      this.#notices.showNotice(`can't save the settings: ${getErrorMessage(error)}`, 'error');
    }
  }

  /** Calls listener now, and again whenever one of the named settings changes. */
  subscribeToSettings(names: (keyof Settings)[], listener: (settings: Settings) => void): void {
    let previousValues: string | undefined;
    const notifyIfChanged = (): void => {
      const values = JSON.stringify(names.map((name) => this.#current[name]));
      if (values === previousValues) return;
      previousValues = values;
      listener(this.#current);
    };
    this.#listeners.push(notifyIfChanged);
    notifyIfChanged();
  }

  #applySettings(settings: Settings): void {
    this.#current = settings;
    this.#publish({ settings });
    for (const listener of this.#listeners) listener();
  }
}
