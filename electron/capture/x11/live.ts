/** Low-latency access to the X11 screen, until a signal aborts. */
import type { Display } from 'x11';
import type { Rect } from '../../shared/geometry.ts';
import type { Raster } from '../../shared/raster.ts';
import {
  connectToDisplay,
  loadExtension,
  redirectWindowsOffscreen,
  sendX11Request,
} from './connection.ts';

const Z_PIXMAP = 2;

export async function connectUntilAborted(signal: AbortSignal): Promise<Display> {
  const display = await connectToDisplay();
  if (signal.aborted) display[Symbol.dispose]();
  signal.throwIfAborted();
  signal.addEventListener('abort', () => display[Symbol.dispose]());
  return display;
}

/** Converts in place. */
function convertToRgba(bgrx: Buffer): Uint8Array {
  // The reply's data is a slice of a buffer of its own, so it is aligned.
  const pixels = new Int32Array(bgrx.buffer, bgrx.byteOffset, bgrx.length / 4);
  for (let i = 0; i < pixels.length; i++) {
    const pixel = pixels[i];
    pixels[i] = 0xff000000 | ((pixel & 0xff) << 16) | (pixel & 0xff00) | ((pixel >> 16) & 0xff);
  }
  return new Uint8Array(bgrx.buffer, bgrx.byteOffset, bgrx.length);
}

/** Calls onDamage for each repainted rectangle. Returns a function that captures a rectangle. */
export async function openScreenReader(
  signal: AbortSignal,
  onDamage: (rect: Rect) => void,
): Promise<(rect: Rect) => Promise<Raster>> {
  const display = await connectUntilAborted(signal);
  const {
    client,
    screen: [{ root }],
  } = display;
  // The server can then restore the pixels that a lens uncovers, without a repaint by their client.
  await redirectWindowsOffscreen(display);
  const damage = await loadExtension(display, 'damage');
  damage.Create(client.AllocID(), root, damage.ReportLevel.RawRectangles);
  client.on('event', (event) => {
    if (event.name === 'DamageNotify')
      onDamage({ ...event.area, width: event.area.w, height: event.area.h });
  });
  return async ({ x, y, width, height }) => {
    const { depth, data } = await sendX11Request<{ depth: number; data: Buffer }>((callback) =>
      client.GetImage(Z_PIXMAP, root, x, y, width, height, 0xffffffff, callback),
    );
    if (depth !== 24 && depth !== 32)
      throw new Error(`expected a screen depth of 24 or 32 bits, got ${depth}`);
    return { width, height, channels: 4, data: convertToRgba(data) };
  };
}
