/** The image service's calls that read screens and windows. */
import { listWindowAreas } from '../capture/windows.ts';
import type { CaptureService } from '../shared/ipc/capture-service.ts';
import { FrozenFrames } from './capture-frames.ts';
import { captureTarget, listScreenSources, listWindowSources } from './capture-targets.ts';
import type { DocumentReader } from './document-reader.ts';
import type { JobRegistry } from './job-registry.ts';
import type { TilePort } from './main-connection.ts';

export function createCaptureCalls(
  documents: DocumentReader,
  jobs: JobRegistry,
  takePort: () => TilePort,
): CaptureService {
  const frozenFrames = new FrozenFrames();
  return {
    listScreenSources,
    listWindowSources: (jobId, appPid) =>
      jobs.runJob(jobId, (signal, onEvent) => listWindowSources(appPid, signal, onEvent)),
    listWindowAreas,
    freezeScreens: (screenId) => frozenFrames.freezeScreens(screenId),
    async sendFrozenFrame(screenId) {
      using port = takePort();
      await port.sendFrame(frozenFrames.getFrame(screenId));
    },
    releaseFrozenScreens: () => frozenFrames.releaseFrames(),
    async openCapture(sourceId, target) {
      const raster = await (target.kind === 'frozen'
        ? frozenFrames.captureTarget(target)
        : captureTarget(target));
      return {
        source: { kind: 'capture', raster },
        preview: await documents.addCapture(sourceId, raster),
      };
    },
  };
}
