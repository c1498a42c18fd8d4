/** Counts mouse clicks on Windows and macOS, where Electron reports none outside its own windows. */
import { IS_MAC } from '../platform/os.ts';
import { loadKoffi, loadMacFramework } from './native-libraries.ts';

/** kCGEventSourceStateCombinedSessionState, and kCGEventLeftMouseDown, RightMouseDown and OtherMouseDown. */
const [MAC_SESSION_STATE, MAC_EVENT_TYPES] = [0, [1, 3, 25]];
/** VK_LBUTTON, VK_RBUTTON and VK_MBUTTON. */
const WINDOWS_BUTTONS = [1, 2, 4];

/** Returns a function to poll, whose value changes with each click. */
export function createClickCounter(): () => number {
  if (IS_MAC) {
    const countEvents = loadMacFramework('CoreGraphics').func(
      'uint32_t CGEventSourceCounterForEventType(int32_t, uint32_t)',
    );
    return () =>
      MAC_EVENT_TYPES.reduce((sum, type) => sum + Number(countEvents(MAC_SESSION_STATE, type)), 0);
  }
  const getButtonState = loadKoffi()
    .load('user32.dll')
    .func('int16_t __stdcall GetAsyncKeyState(int)');
  let [clickCount, wasPressed] = [0, false];
  return () => {
    // The sign bit is set while a button is down. The lowest bit tells of a tap between two calls.
    const states = WINDOWS_BUTTONS.map((button) => getButtonState(button) as number);
    if (states.some(Boolean) && !wasPressed) clickCount++;
    wasPressed = states.some((state) => state < 0);
    return clickCount;
  };
}
