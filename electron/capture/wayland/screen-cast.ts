/** The ScreenCast portal gives a PipeWire stream for each output that the user shares. */
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Variant } from 'dbus-native';
import { rethrowWithContext } from '../../platform/errors.ts';
import { CodedError } from '../../shared/errors.ts';
import type { Size } from '../../shared/geometry.ts';
import type { GetFrame } from './frame-buffer.ts';
import type { Output, OutputGeometry } from './outputs.ts';
import { createToken, Portal } from './portal.ts';

const [MONITOR_SOURCE, PERSIST_UNTIL_REVOKED] = [1, 2];

/** A PipeWire node's id, and its optional properties. */
type Stream = [nodeId: number, { position?: [number, number]; size?: [number, number] }];

/** Returns the output that a stream shows, or undefined if its properties fit none or several. */
export function findStreamOutput<T extends OutputGeometry>(
  [, { position, size }]: Stream,
  outputs: T[],
): T | undefined {
  if (outputs.length === 1) return outputs[0];
  // Some backends give the size in physical pixels.
  const hasSize = ({ width, height }: Size): boolean =>
    !size || (size[0] === width && size[1] === height);
  const candidates = outputs.filter(
    (output) => hasSize(output.logicalBounds) || hasSize(output.size),
  );
  const matches =
    candidates.length === 1
      ? candidates
      : candidates.filter(
          ({ logicalBounds: { x, y } }) => x === position?.[0] && y === position[1],
        );
  return matches[0];
}

/** The token spares the user the dialog. The runtime directory is private, and is emptied at logout. */
function getTokenPath(): string | undefined {
  const { XDG_RUNTIME_DIR } = process.env;
  return XDG_RUNTIME_DIR && join(XDG_RUNTIME_DIR, 'crispen-screen-cast-token');
}

async function startSession(portal: Portal): Promise<{ sessionPath: string; streams: Stream[] }> {
  const { session_handle: sessionPath } = await portal.sendRequest<{ session_handle: string }>(
    'CreateSession',
    '',
    [],
    { session_handle_token: new Variant('s', createToken()) },
  );
  const tokenPath = getTokenPath();
  const previousToken = tokenPath && (await readFile(tokenPath, 'utf8').catch(() => ''));
  // The pointer is hidden by default.
  await portal.sendRequest('SelectSources', 'o', [sessionPath], {
    types: new Variant('u', MONITOR_SOURCE),
    multiple: new Variant('b', true),
    persist_mode: new Variant('u', PERSIST_UNTIL_REVOKED),
    ...(previousToken && { restore_token: new Variant('s', previousToken) }),
  });
  const { streams, restore_token: token } = await portal.sendRequest<{
    streams: Stream[];
    restore_token?: string;
  }>('Start', 'os', [sessionPath, '']);
  if (tokenPath && token) await writeFile(tokenPath, token, { mode: 0o600 });
  return { sessionPath, streams };
}

export interface ScreenCast {
  sharedOutputs: Output[];
  /** Calls onChange after each new frame and after a failure. */
  streamOutput(output: Output, onChange: () => void): Promise<GetFrame>;
}

/** Also makes the next session ask again. */
export async function rejectUnsharedOutput({ size }: Output): Promise<never> {
  const tokenPath = getTokenPath();
  if (tokenPath) await rm(tokenPath, { force: true });
  throw new CodedError(
    'CAPTURE_DENIED',
    `The desktop didn't share the ${size.width}×${size.height} screen. Try again, and select that screen when it asks.`,
  );
}

/** The session ends when signal aborts. */
export async function openScreenCast(outputs: Output[], signal: AbortSignal): Promise<ScreenCast> {
  const { PipeWireRemote } = await import('./pipewire.ts').catch(
    rethrowWithContext("can't load libpipewire, which reads this desktop's screen"),
  );
  signal.throwIfAborted();
  const resources = new DisposableStack();
  signal.addEventListener('abort', () => resources.dispose());
  const portal = resources.use(new Portal('ScreenCast'));
  const { sessionPath, streams } = await startSession(portal);
  const fd = await portal.openFd('OpenPipeWireRemote', 'o', [sessionPath]);
  const remote = resources.use(new PipeWireRemote(fd));
  const nodeIds = new Map(streams.map((stream) => [findStreamOutput(stream, outputs), stream[0]]));
  return {
    sharedOutputs: outputs.filter((output) => nodeIds.has(output)),
    async streamOutput(output, onChange) {
      signal.throwIfAborted();
      const nodeId = nodeIds.get(output) ?? (await rejectUnsharedOutput(output));
      const getFrame = await remote.openStream(nodeId, onChange);
      return () => (signal.throwIfAborted(), getFrame());
    },
  };
}
