/** Surfaces of one transparent pixel. The compositor tells a client about focus and outputs only through a surface. */
import type { EventHandlers, EventReader, WaylandConnection } from './connection.ts';
import { createShmBuffer } from './shm-buffer.ts';

export const LAYER_SHELL = 'zwlr_layer_shell_v1';
const SURFACE = { create: 0, destroy: 0, attach: 1, commit: 6 };
const XDG = { getSurface: 2, pong: 3, getToplevel: 1, ackConfigure: 4, destroy: 0 };
const TOPLEVEL = { setTitle: 2, setMaxSize: 7, setMinSize: 8 };
const LAYER = { create: 0, setSize: 0, ackConfigure: 6, overlay: 3, anyOutput: 0 };
const TRANSPARENT_PIXEL = { width: 1, height: 1, stride: 4, formatCode: 0 };

/** Returns the new surface's id, and a function that shows it once it has a role and is configured. */
function createSurface(
  connection: WaylandConnection,
  handlers: EventHandlers,
): [number, () => void] {
  const buffer = createShmBuffer(connection, TRANSPARENT_PIXEL);
  const id = connection.sendRequest(
    connection.bindGlobal('wl_compositor'),
    SURFACE.create,
    handlers,
  );
  function showSurface(): void {
    connection.sendRequest(id, SURFACE.attach, buffer.id, 0, 0);
    connection.sendRequest(id, SURFACE.commit);
  }
  return [id, showSurface];
}

/** The window takes the keyboard focus. handlers are those of its wl_surface. */
export function showInvisibleWindow(
  connection: WaylandConnection,
  handlers: EventHandlers = {},
): Disposable {
  const sendRequest = connection.sendRequest.bind(connection);
  const [surfaceId, showSurface] = createSurface(connection, handlers);
  const shellId: number = connection.bindGlobal('xdg_wm_base', 1, [
    (ping) => sendRequest(shellId, XDG.pong, ping.readUint()),
  ]);
  let isClosed = false;
  function handleConfigure(event: EventReader): void {
    if (isClosed) return;
    sendRequest(xdgSurfaceId, XDG.ackConfigure, event.readUint());
    showSurface();
  }
  const xdgSurfaceId = sendRequest(shellId, XDG.getSurface, [handleConfigure], surfaceId);
  const toplevelId = sendRequest(xdgSurfaceId, XDG.getToplevel, {});
  sendRequest(toplevelId, TOPLEVEL.setTitle, 'Crispen helper');
  // A tiling compositor moves no window to make room for one of a fixed size.
  for (const opcode of [TOPLEVEL.setMinSize, TOPLEVEL.setMaxSize])
    sendRequest(toplevelId, opcode, 1, 1);
  sendRequest(surfaceId, SURFACE.commit);
  return {
    [Symbol.dispose]() {
      isClosed = true;
      for (const id of [toplevelId, xdgSurfaceId]) sendRequest(id, XDG.destroy);
      sendRequest(surfaceId, SURFACE.destroy);
    },
  };
}

/** A layer leaves the focus where it is, but needs LAYER_SHELL. It ends with the connection. */
export function showInvisibleLayer(connection: WaylandConnection, handlers: EventHandlers): void {
  const [surfaceId, showSurface] = createSurface(connection, handlers);
  function handleConfigure(event: EventReader): void {
    connection.sendRequest(layerId, LAYER.ackConfigure, event.readUint());
    showSurface();
  }
  const shellId = connection.bindGlobal(LAYER_SHELL);
  const placement = [surfaceId, LAYER.anyOutput, LAYER.overlay, 'crispen'];
  const layerId = connection.sendRequest(shellId, LAYER.create, [handleConfigure], ...placement);
  connection.sendRequest(layerId, LAYER.setSize, 1, 1);
  connection.sendRequest(surfaceId, SURFACE.commit);
}
