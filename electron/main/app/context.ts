import type { BatchQueue } from '../batch/queue.ts';
import type { RegionOverlays } from '../capture/region-overlays.ts';
import type { ImageServiceClient } from '../clients/image-service-client.ts';
import type { JobRunner } from '../clients/job-runner.ts';
import type { DocumentStore } from '../documents/document-store.ts';
import type { CaptureHistory } from '../history/capture-history.ts';
import type { Gateway } from '../ipc/gateway.ts';
import type { MainWindow } from '../windows/main-window.ts';
import type { PngClipboard } from './clipboard.ts';
import type { Notices } from './notices.ts';
import type { SettingsStore } from './settings-store.ts';
import type { StateReader } from './state.ts';

/** The stores and clients that main.ts constructs, for the commands that use several of them. */
export interface AppContext {
  state: StateReader;
  notices: Notices;
  settings: SettingsStore;
  gateway: Gateway;
  mainWindow: MainWindow;
  clipboard: PngClipboard;
  imageService: ImageServiceClient;
  jobs: JobRunner;
  documents: DocumentStore;
  history: CaptureHistory;
  batch: BatchQueue;
  regionOverlays: RegionOverlays;
}
