import { USES_PORTALS_ONLY } from '../../platform/os.ts';
import { WaylandConnection, type EventReader } from './connection.ts';
import { LAYER_SHELL, showInvisibleLayer, showInvisibleWindow } from './invisible-surface.ts';
import { listOutputs } from './outputs.ts';

/** Returns the id of the output that the compositor opens new windows on. Electron can neither choose nor report it. */
export async function findActiveOutputId(): Promise<number> {
  using connection = await WaylandConnection.open();
  const outputs = await listOutputs(connection);
  if (outputs.length === 1) return outputs[0].id;
  const entering = Promise.withResolvers<number>();
  const handlers = [(enterEvent: EventReader) => entering.resolve(enterEvent.readUint())];
  if (!USES_PORTALS_ONLY && connection.findGlobal(LAYER_SHELL))
    showInvisibleLayer(connection, handlers);
  else showInvisibleWindow(connection, handlers);
  const objectId = await connection.waitFor(entering.promise, 'the compositor to choose a screen');
  return (outputs.find((output) => output.objectId === objectId) ?? outputs[0]).id;
}
