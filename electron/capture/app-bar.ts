/** Reserves an edge of a screen on Windows, with SHAppBarMessage. */
import type { Rect } from '../shared/geometry.ts';
import type { DockEdge } from '../shared/magnifier.ts';
import { loadKoffi } from './native-libraries.ts';

const [ABM_NEW, ABM_REMOVE, ABM_SETPOS] = [0, 1, 3];
/** In the order of the ABE_ constants. */
const APP_BAR_EDGES = ['left', 'top', 'right', 'bottom'];
/** WM_APP. The shell's notifications are not needed, but it requires a message for them. */
const CALLBACK_MESSAGE = 0x8000;

/** The space is released when signal aborts. */
export function openAppBar(
  signal: AbortSignal,
  windowHandle: Buffer,
): (edge: DockEdge, dock: Rect) => void {
  const koffi = loadKoffi();
  signal.throwIfAborted();
  const dataType = koffi.struct({
    cbSize: 'uint32_t',
    hWnd: 'uintptr_t',
    uCallbackMessage: 'uint32_t',
    uEdge: 'uint32_t',
    rc: koffi.array('int32_t', 4),
    lParam: 'intptr_t',
  });
  const sendShellMessage = koffi
    .load('shell32.dll')
    .func('__stdcall', 'SHAppBarMessage', 'uintptr_t', ['uint32_t', koffi.pointer(dataType)]);
  function sendMessage(message: number, uEdge = 0, rc = [0, 0, 0, 0]): void {
    const [cbSize, hWnd] = [koffi.sizeof(dataType), windowHandle.readUInt32LE()];
    sendShellMessage(message, {
      cbSize,
      hWnd,
      uCallbackMessage: CALLBACK_MESSAGE,
      uEdge,
      rc,
      lParam: 0,
    });
  }
  sendMessage(ABM_NEW);
  signal.addEventListener('abort', () => sendMessage(ABM_REMOVE));
  return (edge, { x, y, width, height }) =>
    sendMessage(ABM_SETPOS, APP_BAR_EDGES.indexOf(edge), [x, y, x + width, y + height]);
}
