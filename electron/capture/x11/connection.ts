/** X11 requests that node-screenshots doesn't provide. */
import { createRequire } from 'node:module';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import type X11 from 'x11';
import type { Callback, Display, Extensions, Property } from 'x11';
import { rethrowWithContext } from '../../platform/errors.ts';
import { toPhysicalRect, type PhysicalRect } from '../coordinates.ts';

/** The time that clients get to repaint the covered parts of their windows. */
const REPAINT_DELAY_MS = 200;
const [ANY_TYPE, STRING_ATOM, WM_NAME_ATOM] = [0, 31, 39];
/** In 32-bit words. */
const MAX_PROPERTY_LENGTH = 1024;

export const sendX11Request = <T>(sendRequest: (callback: Callback<T>) => void): Promise<T> =>
  promisify(sendRequest)();

/** Disposing of the display closes the connection. */
export async function connectToDisplay(): Promise<Display & Disposable> {
  if (!process.env.DISPLAY) throw new Error('there is no screen: DISPLAY is not set');
  // In the image service, which has a module hook, import() intermittently gives empty exports.
  const x11 = createRequire(import.meta.url)('x11') as typeof X11;
  const display = await sendX11Request<Display>((callback) =>
    x11.createClient({ shm: false }, callback),
  ).catch(rethrowWithContext(`can't open the display ${process.env.DISPLAY}`));
  // A broken connection also fails the capture, which reports the error.
  display.client.on('error', () => undefined);
  return Object.assign(display, { [Symbol.dispose]: () => display.client.terminate() });
}

export function loadExtension<Name extends keyof Extensions>(
  { client }: Display,
  name: Name,
): Promise<Extensions[Name]> {
  return sendX11Request((callback) => client.require(name, callback));
}

/** node-screenshots divides these bounds by the desktop's scale, and truncates them. */
export async function readExactScreenBounds(): Promise<PhysicalRect[]> {
  using display = await connectToDisplay();
  const xinerama = await loadExtension(display, 'xinerama');
  const screens = await promisify(xinerama.QueryScreens.bind(xinerama))();
  return screens.map(toPhysicalRect);
}

/**
 * Makes the server keep the covered and off-screen pixels of every window, until the connection
 * closes. Without a compositor, it otherwise discards them.
 */
export async function redirectWindowsOffscreen(display: Display): Promise<void> {
  const composite = await loadExtension(display, 'composite');
  for (const { root } of display.screen)
    composite.RedirectSubwindows(root, composite.Redirect.Automatic);
}

/** Resolves with undefined if the window has closed. */
export function readProperty(
  { client }: Display,
  windowId: number,
  atom: number,
): Promise<Property | undefined> {
  return sendX11Request<Property>((callback) =>
    client.GetProperty(0, windowId, atom, ANY_TYPE, 0, MAX_PROPERTY_LENGTH, callback),
  ).catch(() => undefined);
}

/** Returns the WM_NAME of a window, which node-screenshots doesn't read, or '' if it has none. */
export async function readLegacyTitle(display: Display, windowId: number): Promise<string> {
  const property = await readProperty(display, windowId, WM_NAME_ATOM);
  return property?.data.toString(property.type === STRING_ATOM ? 'latin1' : 'utf8') ?? '';
}

export async function runWithRedirectedWindows<T>(
  callback: (display: Display) => Promise<T>,
): Promise<T> {
  using display = await connectToDisplay();
  await redirectWindowsOffscreen(display);
  await setTimeout(REPAINT_DELAY_MS);
  return await callback(display);
}
