/** The state that the main process publishes. A renderer that reloads therefore loses nothing. */
import type { Device } from '../devices.ts';
import type { MagnifierMode } from '../magnifier.ts';
import type { Shortcut } from './actions.ts';
import type { BatchSummary } from './batch-state.ts';
import type { DocumentState } from './document-state.ts';
import type { HistorySummary } from './history-service.ts';
import type { Settings } from './settings-schema.ts';

export interface CaptureSource {
  kind: 'screen' | 'window';
  id: number;
  title: string;
  /** A data URL. */
  thumbnail?: string;
}

export interface AppState extends DocumentState {
  platform: 'macos' | 'windows' | 'x11' | 'wayland';
  /** The devices that this operating system supports. */
  devices: Device[];
  settings: Settings;
  shortcutErrors: Partial<Record<Shortcut, string>>;

  /** Increases whenever the model or the device is selected again. */
  modelRevision: number;
  /** The device that runs the model, once it has started. */
  device?: Device;
  /** Whether the model has a confidence overlay. */
  hasConfidence?: boolean;
  engineError?: string;
  job?: { label: string; progress: number };

  /** True from the start of a capture until its pixels are read or it is cancelled. */
  isCapturing?: boolean;
  /** The text of the window that reports a capture's result when the main window doesn't. */
  toast?: { kind: 'working' | 'success' | 'info'; text: string };
  /** The picker is shown while this is set. */
  captureSources?: CaptureSource[];
  /** The magnifier that is open. */
  magnifierMode?: MagnifierMode;

  batch?: BatchSummary;
  /** Whether the batch queue replaces the viewer. */
  showsBatch: boolean;

  /** Undefined until the history's directory has been read. */
  history?: HistorySummary;
  showsHistory?: boolean;

  notice?: { kind: 'success' | 'error'; text: string };
  /** The reason that the operating system denies reading the screen. */
  permissionError?: string;
}
