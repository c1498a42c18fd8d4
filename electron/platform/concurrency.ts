/** Runs several files at once, so that one is upscaled while others are decoded and encoded. */
import { availableParallelism } from 'node:os';

const MAX_CONCURRENCY = 16;
export const CONCURRENCY_LIMIT = Math.min(availableParallelism() + 1, MAX_CONCURRENCY);
/** The estimated memory of the running tasks together, unless one task alone needs more. */
export const MEMORY_BUDGET_BYTES = 256_000_000;

/** Starts the tasks in order, and no more once signal is aborted. callback must not reject. */
export async function runWithinMemoryBudget<Task extends { byteCount: number }>(
  tasks: Iterable<Task>,
  signal: AbortSignal | undefined,
  callback: (task: Task) => Promise<void>,
): Promise<void> {
  const runningTasks = new Set<Promise<void>>();
  let reservedBytes = 0;
  for (const task of tasks) {
    while (
      runningTasks.size >= CONCURRENCY_LIMIT ||
      (runningTasks.size > 0 && reservedBytes + task.byteCount > MEMORY_BUDGET_BYTES)
    ) {
      await Promise.race(runningTasks);
    }
    if (signal?.aborted) break;
    reservedBytes += task.byteCount;
    const promise = callback(task).finally(() => {
      reservedBytes -= task.byteCount;
      runningTasks.delete(promise);
    });
    runningTasks.add(promise);
  }
  await Promise.all(runningTasks);
}

/** Like Promise.allSettled, but calls callback for one item at a time. */
export function settleInOrder<Item, T>(
  items: Item[],
  callback: (item: Item, index: number) => Promise<T>,
): Promise<PromiseSettledResult<T>[]> {
  return Array.fromAsync(
    items,
    async (item, index) => (await Promise.allSettled([callback(item, index)]))[0],
  );
}
