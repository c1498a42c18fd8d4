/** Reads Wayland's screens: with screencopy if the compositor has it, or else through the portals. */
import { USES_PORTALS_ONLY } from '../../platform/os.ts';
import { containsRect, translateRect, type Rect } from '../../shared/geometry.ts';
import type { Raster } from '../../shared/raster.ts';
import { formatRect } from '../coordinates.ts';
import { WaylandConnection } from './connection.ts';
import { readFrameRect, type GetFrame } from './frame-buffer.ts';
import { listOutputs, type Output } from './outputs.ts';
import { copyOutput, hasScreencopy, streamOutput } from './screencopy.ts';

export interface OutputReader extends Pick<Output, 'id' | 'bounds' | 'logicalBounds'> {
  captureRgba(): Promise<Raster>;
}

const usesScreencopy = (connection: WaylandConnection): boolean =>
  !USES_PORTALS_ONLY && hasScreencopy(connection);

async function copyOutputById(id: number): Promise<Raster> {
  using connection = await WaylandConnection.open();
  const output = (await listOutputs(connection)).find((candidate) => candidate.id === id);
  if (!output) throw new Error('that screen is no longer there');
  return await copyOutput(connection, output);
}

export async function listOutputReaders(): Promise<OutputReader[]> {
  using connection = await WaylandConnection.open();
  const outputs = await listOutputs(connection);
  let capturer: ((output: Output) => Promise<Raster>) | undefined = usesScreencopy(connection)
    ? ({ id }) => copyOutputById(id)
    : undefined;
  async function captureOutput(output: Output): Promise<Raster> {
    if (capturer) return capturer(output);
    const { createPortalCapturer } = await import('./portal-capture.ts');
    return (capturer ??= createPortalCapturer(outputs))(output);
  }
  return outputs.map((output) => {
    const { id, bounds, logicalBounds } = output;
    return { id, bounds, logicalBounds, captureRgba: () => captureOutput(output) };
  });
}

/**
 * Returns a function that reads a desktop rectangle, which must lie on one screen, from that screen's
 * stream. Calls onDamage with a screen's bounds whenever it may have changed, until signal aborts.
 */
export async function openStreamReader(
  signal: AbortSignal,
  onDamage: (rect: Rect) => void,
): Promise<(rect: Rect) => Promise<Raster>> {
  const connection = await WaylandConnection.open();
  if (signal.aborted) connection[Symbol.dispose]();
  signal.addEventListener('abort', () => connection[Symbol.dispose]());
  const outputs = await listOutputs(connection);
  const streams = new Map<Output, Promise<GetFrame>>();
  async function openStream(output: Output): Promise<GetFrame> {
    const onChange = (): void => onDamage(output.bounds);
    if (usesScreencopy(connection)) return streamOutput(connection, output, onChange);
    connection[Symbol.dispose]();
    const { openScreenCast } = await import('./screen-cast.ts');
    return (await openScreenCast(outputs, signal)).streamOutput(output, onChange);
  }
  return async (rect) => {
    const output = outputs.find(({ bounds }) => containsRect(bounds, rect));
    if (!output) throw new Error(`the region ${formatRect(rect)} is not within one screen`);
    if (!streams.has(output)) streams.set(output, openStream(output));
    const getFrame = await streams.get(output)!;
    return readFrameRect(getFrame(), output.size, translateRect(rect, output.bounds, -1));
  };
}
