import { toErrorInfo } from '../../platform/errors.ts';
import type { BatchEvent } from '../../shared/batch.ts';
import type { BatchRequest } from '../../shared/ipc/batch-service.ts';
import type { ImageServiceClient } from '../clients/image-service-client.ts';
import { applyEntryUpdate, type QueueRow } from './rows.ts';

/** Runs the waiting rows in the image service. If signal is aborted, unfinished rows wait again. */
export async function convertRows(
  imageService: Pick<ImageServiceClient, 'runJob'>,
  rows: QueueRow[],
  options: Omit<BatchRequest, 'jobs'>,
  signal: AbortSignal,
  onChange: () => void,
): Promise<void> {
  const listUnfinishedRows = (): QueueRow[] =>
    rows.filter(({ status }) => status === 'waiting' || status === 'working');
  let runningRows: QueueRow[] = [];
  function onEvent(event: BatchEvent): void {
    applyEntryUpdate(runningRows[event.index], event);
    onChange();
  }
  while (!signal.aborted && listUnfinishedRows().length > 0) {
    try {
      await imageService.runJob({ signal, onEvent }, (service, jobId) => {
        // After a crash this runs again, for the rows that are left.
        runningRows = listUnfinishedRows();
        return service.runBatch(jobId, { ...options, jobs: runningRows.map(({ job }) => job!) });
      });
    } catch (error) {
      if (signal.aborted) break;
      // Only the files in progress can have caused a repeated crash. Any other error affects all.
      const errorInfo = toErrorInfo(error);
      const workingRows =
        errorInfo.code === 'SERVICE_STOPPED'
          ? rows.filter(({ status }) => status === 'working')
          : [];
      for (const row of workingRows.length > 0 ? workingRows : listUnfinishedRows()) {
        applyEntryUpdate(row, { status: 'failed', ...errorInfo });
      }
    }
  }
  for (const row of listUnfinishedRows())
    Object.assign(row, { status: 'waiting', progress: 0, rate: undefined });
}
