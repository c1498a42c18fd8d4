/** The compositor's outputs. Wayland positions them only in logical pixels. */
import { getPixelCount, type Rect, type Size } from '../../shared/geometry.ts';
import { formatRect, toPhysicalRect, type PhysicalRect } from '../coordinates.ts';
import type { EventReader, WaylandConnection } from './connection.ts';

const OUTPUT = { geometryEvent: 0, modeEvent: 1, currentModeFlag: 1 };
const XDG_OUTPUT = { create: 1, positionEvent: 0, sizeEvent: 1 };

export interface OutputGeometry {
  logicalBounds: Rect;
  /** In physical pixels, as the user sees the output. */
  size: Size;
}

export interface Output extends OutputGeometry {
  /** The name of its global, which is the same on every connection. */
  id: number;
  /** Valid only on the connection that listed it. */
  objectId: number;
  /** A wl_output.transform. */
  transform: number;
  bounds: PhysicalRect;
}

/** Positions each output just past those before it on an axis, so that none overlap at any scales. */
export function computePhysicalBounds(output: OutputGeometry, all: OutputGeometry[]): PhysicalRect {
  function getStart(current: OutputGeometry, axis: 'x' | 'y', side: keyof Size): number {
    const toPhysical = ({ size, logicalBounds }: OutputGeometry, length: number): number =>
      Math.round((length * size[side]) / logicalBounds[side]);
    const starts = all.flatMap((other) => {
      const gap =
        current.logicalBounds[axis] - other.logicalBounds[axis] - other.logicalBounds[side];
      return gap < 0 ? [] : getStart(other, axis, side) + other.size[side] + toPhysical(other, gap);
    });
    return starts.length > 0
      ? Math.max(...starts)
      : toPhysical(current, current.logicalBounds[axis]);
  }
  const [x, y] = [getStart(output, 'x', 'width'), getStart(output, 'y', 'height')];
  return toPhysicalRect({ x, y, ...output.size });
}

/** Lists the outputs from left to right, and then from top to bottom. Mirrored outputs count once. */
export async function listOutputs(connection: WaylandConnection): Promise<Output[]> {
  const managerId = connection.bindGlobal('zxdg_output_manager_v1');
  const globals = connection.globals.filter(({ interfaceName }) => interfaceName === 'wl_output');
  const readSize = (event: EventReader): Size => ({
    width: event.readInt(),
    height: event.readInt(),
  });
  const allOutputs = globals.map((global) => {
    const logicalBounds = { x: 0, y: 0, width: 0, height: 0 };
    const output = { id: global.name, transform: 0, logicalBounds, size: { width: 0, height: 0 } };
    const objectId = connection.bindGlobal(global, 1, {
      [OUTPUT.geometryEvent](event) {
        // Skips the position, the size in millimetres, the subpixel layout, the make and the model.
        for (let i = 0; i < 5; i++) event.readInt();
        for (let i = 0; i < 2; i++) event.readString();
        output.transform = event.readInt();
      },
      [OUTPUT.modeEvent](event) {
        if (event.readUint() & OUTPUT.currentModeFlag) output.size = readSize(event);
      },
    });
    connection.sendRequest(
      managerId,
      XDG_OUTPUT.create,
      {
        [XDG_OUTPUT.positionEvent]: (event: EventReader) =>
          Object.assign(logicalBounds, { x: event.readInt(), y: event.readInt() }),
        [XDG_OUTPUT.sizeEvent]: (event: EventReader) =>
          Object.assign(logicalBounds, readSize(event)),
      },
      objectId,
    );
    return Object.assign(output, { objectId });
  });
  await connection.waitForRoundTrip();
  // Of outputs that mirror each other, the last in the map has the most pixels.
  const entries = allOutputs
    .filter(({ logicalBounds }) => getPixelCount(logicalBounds) > 0)
    .sort((a, b) => getPixelCount(a.size) - getPixelCount(b.size))
    .map((output) => [formatRect(output.logicalBounds), output] as const);
  const outputs = [...new Map(entries).values()];
  if (outputs.length === 0) throw new Error('there is no screen: the compositor has no output');
  for (const output of outputs) {
    // Compositors differ in whether a rotated output's mode is rotated too.
    const { width, height } = output.size;
    if (width > height !== output.logicalBounds.width > output.logicalBounds.height)
      output.size = { width: height, height: width };
  }
  return outputs
    .map((output) => ({ ...output, bounds: computePhysicalBounds(output, outputs) }))
    .sort((a, b) => a.bounds.x - b.bounds.x || a.bounds.y - b.bounds.y);
}
