import type { Size } from '../../shared/geometry.ts';
import { closeSync } from 'node:fs';
import type { WaylandConnection } from './connection.ts';
import { createMemoryFile } from './libc.ts';

const [CREATE_POOL, CREATE_BUFFER] = [0, 0];

export interface ShmLayout extends Size {
  stride: number;
  /** A wl_shm.format. */
  formatCode: number;
}

/** Creates a zero-filled wl_buffer. Its descriptor is closed with the connection. */
export function createShmBuffer(
  connection: WaylandConnection,
  { width, height, stride, formatCode }: ShmLayout,
): { id: number; fd: number } {
  connection.signal.throwIfAborted();
  const byteCount = stride * height;
  const fd = createMemoryFile(byteCount);
  connection.signal.addEventListener('abort', () => closeSync(fd));
  const shmId = connection.bindGlobal('wl_shm');
  const poolId = connection.sendRequest(shmId, CREATE_POOL, {}, { fd }, byteCount);
  const id = connection.sendRequest(
    poolId,
    CREATE_BUFFER,
    {},
    0,
    width,
    height,
    stride,
    formatCode,
  );
  return { id, fd };
}
