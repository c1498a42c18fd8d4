/** Receives video with libpipewire. Chromium's own capturer would convert it to YUV. */
import type { FrameBuffer, GetFrame } from './frame-buffer.ts';
import { koffi } from './libc.ts';
import {
  encodeAcceptedBuffers,
  encodeAcceptedFormats,
  MEMFD_DATA_TYPE,
  PARAMS,
  parseVideoFormat,
  POD_HEADER_BYTES,
} from './spa-pod.ts';

const POLL_INTERVAL_MS = 16;
/** Limits the time that one poll can take from the tiles. */
const MAX_ITERATION_COUNT = 32;
const FIRST_FRAME_TIMEOUT_MS = 10_000;
const [INPUT_DIRECTION, AUTOCONNECT_FLAG, DONT_RECONNECT_FLAG] = [0, 1, 1 << 7];
const [UNCONNECTED_STATE, CORRUPTED_FLAG] = [0, 1];
const STREAM_PROPERTIES = 'media.type=Video media.category=Capture media.role=Screen';
/** Byte offsets in pw_loop, spa_interface, spa_loop_control_methods and spa_buffer. */
const OFFSETS = {
  control: 16,
  methods: 16,
  object: 24,
  enter: 24,
  leave: 32,
  iterate: 40,
  datas: 16,
};
/** The indices of pw_stream_events' members, after its version. */
const EVENTS = { stateChanged: 2, paramChanged: 5, removeBuffer: 7, process: 8, count: 12 };
const HOOK_BYTES = 48;

type Pointer = bigint;

const library = koffi.load('libpipewire-0.3.so.0');
const declareFunction = <Result = void>(prototype: string): ((...args: unknown[]) => Result) =>
  library.func(prototype);
const pw = {
  init: declareFunction('void pw_init(void *, void *)'),
  createLoop: declareFunction<Pointer>('void *pw_loop_new(void *)'),
  destroyLoop: declareFunction('void pw_loop_destroy(void *)'),
  createContext: declareFunction<Pointer | null>('void *pw_context_new(void *, void *, size_t)'),
  destroyContext: declareFunction('void pw_context_destroy(void *)'),
  connect: declareFunction<Pointer | null>(
    'void *pw_context_connect_fd(void *, int, void *, size_t)',
  ),
  createProperties: declareFunction<Pointer>('void *pw_properties_new_string(const char *)'),
  createStream: declareFunction<Pointer>('void *pw_stream_new(void *, const char *, void *)'),
  destroyStream: declareFunction('void pw_stream_destroy(void *)'),
  addListener: declareFunction('void pw_stream_add_listener(void *, void *, void *, void *)'),
  connectStream: declareFunction(
    'int pw_stream_connect(void *, int, uint32_t, int, void **, uint32_t)',
  ),
  updateParams: declareFunction('int pw_stream_update_params(void *, void **, uint32_t)'),
  dequeueBuffer: declareFunction<Pointer | null>('void *pw_stream_dequeue_buffer(void *)'),
  queueBuffer: declareFunction('int pw_stream_queue_buffer(void *, void *)'),
};
const SPA_DATA = koffi.struct({
  type: 'uint32_t',
  flags: 'uint32_t',
  fd: 'int64_t',
  mapOffset: 'uint32_t',
  maxSize: 'uint32_t',
  data: 'void *',
  chunk: 'void *',
});
const LOOP_METHOD = koffi.proto('int', ['void *', 'int']);
pw.init(null, null);

const readPointer = (address: Pointer, offset = 0): Pointer =>
  koffi.decode(address, offset, 'void *') as Pointer;

/** Returns undefined for a buffer without a frame, which a compositor sends when only the pointer moves. */
function locateFrame(
  buffer: Pointer,
): Pick<FrameBuffer, 'fd' | 'byteOffset' | 'stride'> | undefined {
  const { type, fd, mapOffset, chunk } = koffi.decode(
    readPointer(readPointer(buffer), OFFSETS.datas),
    SPA_DATA,
  ) as { type: number; fd: number; mapOffset: number; chunk: Pointer };
  const [offset, size, stride, flags] = koffi.decode(chunk, 'int32_t', 4) as Int32Array;
  if (type !== MEMFD_DATA_TYPE || size === 0 || flags & CORRUPTED_FLAG) return undefined;
  return { fd, byteOffset: mapOffset + offset, stride };
}

/** Its loop runs on this thread, so no callback comes from another. */
export class PipeWireRemote implements Disposable {
  readonly #resources = new DisposableStack();
  readonly #core: Pointer;
  /** Called after each run of the loop. */
  readonly #pollers: (() => void)[] = [];

  /** Takes ownership of fd. */
  constructor(fd: number) {
    using resources = new DisposableStack();
    const loop = resources.adopt(pw.createLoop(null), pw.destroyLoop);
    // The loop's methods are macros that call through a table.
    const control = readPointer(loop, OFFSETS.control);
    const callLoop = (method: 'enter' | 'leave' | 'iterate'): number =>
      koffi.call(
        readPointer(readPointer(control, OFFSETS.methods), OFFSETS[method]),
        LOOP_METHOD,
        readPointer(control, OFFSETS.object),
        0,
      ) as number;
    callLoop('enter');
    resources.defer(() => callLoop('leave'));
    const context = pw.createContext(loop, null, 0);
    if (context) resources.adopt(context, pw.destroyContext);
    const core = context && pw.connect(context, fd, null, 0);
    if (!core) throw new Error("can't connect to PipeWire");
    this.#core = core;
    const timer = setInterval(() => {
      for (let count = 0; count < MAX_ITERATION_COUNT && callLoop('iterate') > 0; count++);
      for (const poll of this.#pollers) poll();
    }, POLL_INTERVAL_MS);
    resources.adopt(timer, clearInterval);
    this.#resources.use(resources.move());
  }

  /** Resolves once there is a frame. Calls onChange after each new frame and after a failure. */
  async openStream(nodeId: number, onChange: () => void): Promise<GetFrame> {
    const { promise: starting, resolve, reject } = Promise.withResolvers<void>();
    let videoFormat: ReturnType<typeof parseVideoFormat> | undefined;
    /** The newest buffer is held, so that only the pixels that are needed are converted. */
    let heldBuffer: Pointer | undefined;
    let frame: FrameBuffer | undefined;
    let failure: Error | undefined;
    function setFailure(message: string): void {
      reject((failure ??= new Error(`the screen's stream has ended: ${message}`)));
      onChange();
    }
    const [events, hook] = [8 * EVENTS.count, HOOK_BYTES].map((byteCount) =>
      this.#resources.adopt(koffi.alloc('uint8_t', byteCount) as Pointer, koffi.free),
    );
    const setHandler = (
      index: number,
      types: string[],
      handler: (...args: never[]) => void,
    ): void => {
      const callback = koffi.register(
        handler,
        koffi.pointer(koffi.proto('void', ['void *', ...types])),
      );
      koffi.encode(events, 8 * index, 'void *', this.#resources.adopt(callback, koffi.unregister));
    };
    setHandler(
      EVENTS.stateChanged,
      ['int', 'int', 'const char *'],
      (_, __, state: number, error?: string) => {
        if (state <= UNCONNECTED_STATE) setFailure(error ?? 'sharing was stopped');
      },
    );
    setHandler(
      EVENTS.paramChanged,
      ['uint32_t', 'void *'],
      (_, id: number, pod: Pointer | null) => {
        if (id !== PARAMS.format || !pod) return;
        const byteCount = POD_HEADER_BYTES + koffi.decode.uint32(pod);
        videoFormat = parseVideoFormat(
          Buffer.from(koffi.decode(pod, 'uint8_t', byteCount) as Uint8Array),
        );
        pw.updateParams(stream, [encodeAcceptedBuffers()], 1);
      },
    );
    setHandler(EVENTS.removeBuffer, ['void *'], (_, buffer: Pointer) => {
      if (buffer !== heldBuffer) return;
      heldBuffer = undefined;
      setFailure('sharing was stopped, or the screen has changed');
    });
    setHandler(EVENTS.process, [], () => undefined);
    const stream = pw.createStream(this.#core, 'Crispen', pw.createProperties(STREAM_PROPERTIES));
    this.#resources.adopt(stream, pw.destroyStream);
    pw.addListener(stream, hook, events, null);
    const flags = AUTOCONNECT_FLAG | DONT_RECONNECT_FLAG;
    pw.connectStream(stream, INPUT_DIRECTION, nodeId, flags, [encodeAcceptedFormats()], 1);
    this.#pollers.push(() => {
      const previousFrame = frame;
      for (let buffer; !failure && (buffer = pw.dequeueBuffer(stream));) {
        const location = locateFrame(buffer);
        const unusedBuffer = location ? heldBuffer : buffer;
        if (unusedBuffer) pw.queueBuffer(stream, unusedBuffer);
        if (!location) continue;
        heldBuffer = buffer;
        frame = { ...videoFormat!, ...location, transform: 0, isYInverted: false };
      }
      if (frame === previousFrame) return;
      resolve();
      onChange();
    });
    const timeoutMessage = `no frame arrived in ${FIRST_FRAME_TIMEOUT_MS / 1000} s`;
    const timer = setTimeout(setFailure, FIRST_FRAME_TIMEOUT_MS, timeoutMessage);
    await starting.finally(() => clearTimeout(timer));
    return () => {
      if (failure) throw failure;
      return frame!;
    };
  }

  [Symbol.dispose](): void {
    this.#resources.dispose();
  }
}
