/** A client socket that also carries file descriptors, which Wayland and the portals need. */
import { closeSync } from 'node:fs';
import { Duplex } from 'node:stream';
import { clampNumber } from '../../shared/geometry.ts';
import { checkResult, koffi, libc } from './libc.ts';

const [AF_UNIX, SOCK_STREAM_CLOEXEC] = [1, 0x80001];
const [SOL_SOCKET, SCM_RIGHTS] = [1, 1];
const [MSG_DONTWAIT, MSG_NOSIGNAL, MSG_CMSG_CLOEXEC] = [0x40, 0x4000, 0x40000000];
const CONTROL_HEADER_BYTES = 16;
const MAX_FD_COUNT = 28;
/**
 * Node can't watch a descriptor without reading it, which would discard the passed ones. So the
 * socket is polled, at an interval that is a fraction of the time since it was last used.
 */
const POLL = { idleFraction: 1 / 8, minMs: 1, maxMs: 50 };

export const encodeWords = (...words: number[]): Buffer =>
  Buffer.from(Uint32Array.from(words).buffer);

function createMessage(data: Buffer, control?: Buffer): object {
  const vector = { base: data, length: data.length };
  const controlLength = control?.length ?? 0;
  const unused = { name: null, nameLength: 0, flags: 0 };
  return { ...unused, vector, vectorCount: 1, control: control ?? null, controlLength };
}

/** Emits `fds` before the data that they came with. dbus-native accepts this as a transport. */
export class UnixSocket extends Duplex {
  readonly #fd: number;
  readonly #data = Buffer.alloc(16384);
  readonly #control = Buffer.alloc(CONTROL_HEADER_BYTES + 4 * MAX_FD_COUNT);
  #timer?: NodeJS.Timeout;
  #activityTimeMs = performance.now();

  /** Takes ownership of fd, which is a connected socket. */
  constructor(fd: number) {
    super();
    this.#fd = fd;
    this.#schedulePoll();
  }

  /** Blocks until the data is sent. A failure is emitted as an error. */
  writeWithFds(data: Buffer, fds: number[] = []): boolean {
    if (this.destroyed) return false;
    const byteCount = CONTROL_HEADER_BYTES + 4 * fds.length;
    const control = encodeWords(byteCount, 0, SOL_SOCKET, SCM_RIGHTS, ...fds);
    try {
      const message = createMessage(data, fds.length > 0 ? control : undefined);
      checkResult(libc.sendmsg(this.#fd, message, MSG_NOSIGNAL));
      this.#activityTimeMs = performance.now();
      this.#schedulePoll();
    } catch (error) {
      this.destroy(error as Error);
    }
    return true;
  }

  override _write(data: Buffer, _encoding: string, callback: () => void): void {
    this.writeWithFds(data);
    callback();
  }

  override _read(): void {}

  override _destroy(error: Error | null, callback: (error: Error | null) => void): void {
    clearTimeout(this.#timer);
    closeSync(this.#fd);
    callback(error);
  }

  #schedulePoll(): void {
    clearTimeout(this.#timer);
    const idleMs = performance.now() - this.#activityTimeMs;
    const delayMs = clampNumber(idleMs * POLL.idleFraction, POLL.minMs, POLL.maxMs);
    this.#timer = setTimeout(() => this.#receiveMessages(), delayMs);
  }

  #receiveMessages(): void {
    while (!this.destroyed) {
      const message = createMessage(this.#data, this.#control.fill(0));
      const byteCount = libc.recvmsg(this.#fd, message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
      if (byteCount < 0 && koffi.errno() === koffi.os.errno.EAGAIN) return this.#schedulePoll();
      if (byteCount <= 0) return void this.destroy(new Error('the connection was closed'));
      this.#activityTimeMs = performance.now();
      const fds: number[] = [];
      for (let offset = CONTROL_HEADER_BYTES; offset < this.#control.readUInt32LE(); offset += 4)
        fds.push(this.#control.readInt32LE(offset));
      if (fds.length > 0) this.emit('fds', fds);
      this.push(Buffer.from(this.#data.subarray(0, byteCount)));
    }
  }
}

/** An abstract socket's path starts with a null character. */
export function connectSocket(path: string): UnixSocket {
  const fd = checkResult(libc.socket(AF_UNIX, SOCK_STREAM_CLOEXEC, 0));
  const address = Buffer.concat([Buffer.of(AF_UNIX, 0), Buffer.from(path)]);
  try {
    checkResult(libc.connect(fd, address, address.length));
  } catch (error) {
    closeSync(fd);
    throw error;
  }
  return new UnixSocket(fd);
}
