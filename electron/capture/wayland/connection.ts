/** A client of the Wayland wire protocol. Electron doesn't expose its own connection. */
import { closeSync } from 'node:fs';
import { resolve } from 'node:path';
import { rethrowWithContext } from '../../platform/errors.ts';
import { connectSocket, encodeWords, type UnixSocket } from './unix-socket.ts';

const DISPLAY = { id: 1, sync: 0, getRegistry: 1 };
const REGISTRY = { bind: 0, globalEvent: 0 };
const HEADER_BYTES = 8;
const TIMEOUT_MS = 10_000;

/** Reads the arguments of an event, in order. */
export interface EventReader {
  readInt(): number;
  readUint(): number;
  readString(): string;
  /** The caller closes the descriptor. */
  takeFd(): number;
}

/** An object's event handlers, by opcode. */
export type EventHandlers = Partial<Record<number, (event: EventReader) => void>>;

/** EventHandlers stand for a new object, whose id is sent. */
type Argument = number | string | EventHandlers | { fd: number };

export interface Global {
  name: number;
  interfaceName: string;
  version: number;
}

const padToWord = (byteCount: number): number => (byteCount + 3) & ~3;

function encodeString(text: string): Buffer {
  const bytes = Buffer.from(`${text}\0`);
  return Buffer.concat([encodeWords(bytes.length), bytes], 4 + padToWord(bytes.length));
}

function createEventReader(body: Buffer, fds: number[]): EventReader {
  let offset = 0;
  const readInt = (): number => body.readInt32LE((offset += 4) - 4);
  return {
    readInt,
    readUint: () => readInt() >>> 0,
    readString() {
      const [byteCount, start] = [readInt(), offset];
      offset += padToWord(byteCount);
      return body.toString('utf8', start, start + byteCount - 1);
    },
    takeFd: () => fds.shift()!,
  };
}

export class WaylandConnection implements Disposable {
  readonly globals: Global[] = [];
  readonly #socket: UnixSocket;
  readonly #controller = new AbortController();
  /** Aborts when the connection fails or is disposed of. */
  readonly signal = this.#controller.signal;
  readonly #registryId: number;
  /** By object id. */
  readonly #handlers: (EventHandlers | undefined)[] = [{}];
  readonly #receivedFds: number[] = [];
  #unparsedBytes = Buffer.alloc(0);

  private constructor(path: string) {
    this.#socket = connectSocket(path)
      .on('fds', (fds: number[]) => this.#receivedFds.push(...fds))
      .on('data', (bytes: Buffer) => this.#dispatchEvents(bytes))
      .on('error', ({ message }) => this.#close(`the Wayland connection failed: ${message}`));
    // The events are error and delete_id.
    this.#handlers[DISPLAY.id] = [
      (event) => {
        const [objectId, , message] = [event.readUint(), event.readUint(), event.readString()];
        this.#close(`the compositor rejected a request on object ${objectId}: ${message}`);
      },
      (event) => (this.#handlers[event.readUint()] = undefined),
    ];
    this.#registryId = this.sendRequest(DISPLAY.id, DISPLAY.getRegistry, {
      [REGISTRY.globalEvent]: (event: EventReader) => {
        const [name, interfaceName] = [event.readUint(), event.readString()];
        this.globals.push({ name, interfaceName, version: event.readUint() });
      },
    });
  }

  /** path defaults to the session's display. */
  static async open(path?: string): Promise<WaylandConnection> {
    const { XDG_RUNTIME_DIR = '', WAYLAND_DISPLAY } = process.env;
    const socketPath = path ?? resolve(XDG_RUNTIME_DIR, WAYLAND_DISPLAY || 'wayland-0');
    const connection = await Promise.try(() => new WaylandConnection(socketPath)).catch(
      rethrowWithContext(`can't open the Wayland display ${socketPath}`),
    );
    await connection.waitForRoundTrip();
    return connection;
  }

  /** Returns the first of interfaceNames that the compositor has. */
  findGlobal(...interfaceNames: string[]): Global | undefined {
    return interfaceNames
      .map((name) => this.globals.find(({ interfaceName }) => interfaceName === name))
      .find(Boolean);
  }

  /** Returns the new object's id. */
  bindGlobal(target: Global | string, version = 1, handlers: EventHandlers = {}): number {
    const global = typeof target === 'string' ? this.findGlobal(target) : target;
    if (!global) throw new Error(`the compositor doesn't support ${target as string}`);
    const { name, interfaceName } = global;
    return this.sendRequest(
      this.#registryId,
      REGISTRY.bind,
      name,
      interfaceName,
      version,
      handlers,
    );
  }

  /** Returns the id of the object that the request creates, or 0. */
  sendRequest(objectId: number, opcode: number, ...args: Argument[]): number {
    const fds: number[] = [];
    let newId = 0;
    const parts = args.map((argument) => {
      if (typeof argument === 'number') return encodeWords(argument);
      if (typeof argument === 'string') return encodeString(argument);
      if ('fd' in argument) return (fds.push(argument.fd), Buffer.alloc(0));
      const freeId = this.#handlers.indexOf(undefined);
      newId = freeId < 0 ? this.#handlers.length : freeId;
      this.#handlers[newId] = argument;
      return encodeWords(newId);
    });
    const body = Buffer.concat(parts);
    const header = encodeWords(objectId, ((HEADER_BYTES + body.length) << 16) | opcode);
    this.#socket.writeWithFds(Buffer.concat([header, body]), fds);
    return newId;
  }

  /** Settles like promise, unless the connection closes first. A timeout closes the connection. */
  async waitFor<T>(promise: Promise<T>, description: string, timeoutMs = TIMEOUT_MS): Promise<T> {
    const { promise: result, resolve, reject } = Promise.withResolvers<T>();
    const onAbort = (): void => reject(this.signal.reason as Error);
    const message = `timed out after ${timeoutMs / 1000} s waiting for ${description}`;
    const timer =
      timeoutMs < Infinity ? setTimeout(() => this.#close(message), timeoutMs) : undefined;
    promise.then(resolve, reject);
    if (this.signal.aborted) onAbort();
    this.signal.addEventListener('abort', onAbort);
    return result.finally(() => {
      clearTimeout(timer);
      this.signal.removeEventListener('abort', onAbort);
    });
  }

  /** Resolves once the events that earlier requests cause have been handled. */
  async waitForRoundTrip(): Promise<void> {
    const reply = new Promise((resolve) => this.sendRequest(DISPLAY.id, DISPLAY.sync, [resolve]));
    await this.waitFor(reply, "the compositor's reply");
  }

  [Symbol.dispose](): void {
    this.#close('the Wayland connection is closed');
  }

  #close(message: string): void {
    this.#socket.destroy();
    for (const fd of this.#receivedFds.splice(0)) closeSync(fd);
    this.#controller.abort(new Error(message));
  }

  #dispatchEvents(newBytes: Buffer): void {
    let bytes = Buffer.concat([this.#unparsedBytes, newBytes]);
    while (bytes.length >= HEADER_BYTES && bytes.length >= bytes.readUInt16LE(6)) {
      const [objectId, opcode] = [bytes.readUInt32LE(0), bytes.readUInt16LE(4)];
      const body = bytes.subarray(HEADER_BYTES, bytes.readUInt16LE(6));
      bytes = bytes.subarray(HEADER_BYTES + body.length);
      if (this.signal.aborted) return;
      this.#handlers[objectId]?.[opcode]?.(createEventReader(body, this.#receivedFds));
    }
    this.#unparsedBytes = bytes;
  }
}
