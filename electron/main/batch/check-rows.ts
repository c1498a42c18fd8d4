import type { BatchEvent } from '../../shared/batch.ts';
import type { BatchRequest } from '../../shared/ipc/batch-service.ts';
import type { ImageServiceClient } from '../clients/image-service-client.ts';
import type { QueueRow } from './rows.ts';

/** Sets the outputState of each waiting row, and writes nothing. The rows keep waiting. */
export async function checkRows(
  imageService: Pick<ImageServiceClient, 'runJob'>,
  rows: QueueRow[],
  options: Omit<BatchRequest, 'jobs'>,
  signal: AbortSignal,
  onProgress: (progress: number) => void,
): Promise<void> {
  const waitingRows = rows.filter(({ status }) => status === 'waiting');
  let checkedCount = 0;
  function onEvent({ index, status }: BatchEvent): void {
    // A row fails its check if another file, such as an edited output, is at its output's path.
    waitingRows[index].outputState =
      status === 'missing' || status === 'stale' || status === 'current' ? status : 'foreign';
    onProgress(++checkedCount / waitingRows.length);
  }
  const jobs = waitingRows.map(({ job }) => job!);
  await imageService.runJob({ signal, onEvent }, (service, jobId) =>
    service.runBatch(jobId, { ...options, check: true, jobs }),
  );
}
