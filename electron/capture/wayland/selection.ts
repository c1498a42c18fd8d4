/** Owns the Wayland clipboard. Chromium can do so only in a focused window that has had a key press or a click. */
import { closeSync, createWriteStream, fstatSync } from 'node:fs';
import { Socket } from 'node:net';
import { rethrowWithContext } from '../../platform/errors.ts';
import { USES_PORTALS_ONLY } from '../../platform/os.ts';
import type { EventReader, WaylandConnection } from './connection.ts';
import { showInvisibleWindow } from './invisible-surface.ts';

/** Both have the same requests and events. */
const DATA_CONTROL_NAMES = ['ext_data_control_manager_v1', 'zwlr_data_control_manager_v1'];
const DATA_CONTROL = { setSelection: 0, sendEvent: 0, cancelledEvent: 1 };
const DATA_DEVICE = { setSelection: 1, sendEvent: 1, cancelledEvent: 2 };
const [CREATE_SOURCE, GET_DEVICE, OFFER_TYPE] = [0, 1, 0];
const KEYBOARD = { get: 1, keymapEvent: 0, enterEvent: 1 };

export interface SelectionContent {
  mimeTypes: string[];
  bytes: Uint8Array;
}

export const findDataControl = (connection: WaylandConnection): string | undefined =>
  USES_PORTALS_ONLY ? undefined : connection.findGlobal(...DATA_CONTROL_NAMES)?.interfaceName;

/** Resolves with the serial that proves the focus, which lasts until the window is disposed of. */
async function takeKeyboardFocus(
  connection: WaylandConnection,
  seatId: number,
): Promise<{ serial: number } & Disposable> {
  const focus = Promise.withResolvers<number>();
  connection.sendRequest(seatId, KEYBOARD.get, {
    [KEYBOARD.keymapEvent]: (event: EventReader) => closeSync(event.takeFd()),
    [KEYBOARD.enterEvent]: (event: EventReader) => focus.resolve(event.readUint()),
  });
  const window = showInvisibleWindow(connection);
  const serial = await connection.waitFor(focus.promise, 'the keyboard focus, which copying needs');
  return { ...window, serial };
}

/** Resolves once content is on the clipboard. The connection closes when something replaces it. */
export async function setSelection(
  connection: WaylandConnection,
  { mimeTypes, bytes }: SelectionContent,
): Promise<void> {
  const dataControl = findDataControl(connection);
  const protocol = dataControl ? DATA_CONTROL : DATA_DEVICE;
  const seatId = connection.bindGlobal('wl_seat');
  const managerId = connection.bindGlobal(dataControl ?? 'wl_data_device_manager');
  const deviceId = connection.sendRequest(managerId, GET_DEVICE, {}, seatId);
  const sourceId = connection.sendRequest(managerId, CREATE_SOURCE, {
    [protocol.sendEvent]: (event: EventReader) => writeToPipe(event.takeFd(), bytes),
    [protocol.cancelledEvent]: () => connection[Symbol.dispose](),
  });
  for (const mimeType of mimeTypes) connection.sendRequest(sourceId, OFFER_TYPE, mimeType);
  using focus = dataControl ? undefined : await takeKeyboardFocus(connection, seatId);
  connection.sendRequest(
    deviceId,
    protocol.setSelection,
    sourceId,
    ...(focus ? [focus.serial] : []),
  );
  await connection.waitForRoundTrip().catch(rethrowWithContext('the compositor refused the copy'));
}

/** The program that pastes may stop reading at any time. */
function writeToPipe(fd: number, bytes: Uint8Array): void {
  const pipe = fstatSync(fd).isFile()
    ? createWriteStream('', { fd })
    : new Socket({ fd, readable: false });
  pipe.on('error', () => undefined).end(bytes, () => pipe.destroy());
}
