/** Tells programs' windows from the overlays and system parts that Windows and macOS list among them. */
import { IS_MAC } from '../platform/os.ts';
import { loadKoffi, loadMacFramework } from './native-libraries.ts';

const [GWL_EXSTYLE, WS_EX_TRANSPARENT] = [-20, 0x20];
/** kCGWindowListOptionOnScreenOnly, kCFNumberDoubleType and kCGDockWindowLevel. */
const [ON_SCREEN_ONLY, DOUBLE_TYPE, DOCK_LEVEL] = [1, 13, 20];

type WindowFilter = (windowId: number) => boolean;

/** A click-through overlay, as games and calls have, may cover a whole screen without showing anything. */
function createWindowsFilter(): WindowFilter {
  const getWindowLong = loadKoffi()
    .load('user32.dll')
    .func('int32_t __stdcall GetWindowLongW(intptr_t, int)');
  // A handle has 32 significant bits, and is sign-extended.
  return (windowId) => !(getWindowLong(windowId | 0, GWL_EXSTYLE) & WS_EX_TRANSPARENT);
}

/** The Dock, the menu bar and notifications lie on the upper layers. Their programs' names are localised. */
function createMacFilter(): WindowFilter {
  const [graphics, foundation] = ['CoreGraphics', 'CoreFoundation'].map(loadMacFramework);
  const getCount = foundation.func('long CFArrayGetCount(void *)');
  const getElement = foundation.func('void *CFArrayGetValueAtIndex(void *, long)');
  const getValue = foundation.func('void *CFDictionaryGetValue(void *, void *)');
  const getNumber = foundation.func('bool CFNumberGetValue(void *, long, void *)');
  /** Every window has the keys that are read here. */
  function readNumber(description: unknown, keyName: string): number {
    const key: unknown = loadKoffi().decode(graphics.symbol(keyName), 'void *');
    const result = new Float64Array(1);
    getNumber(getValue(description, key), DOUBLE_TYPE, result);
    return result[0];
  }
  const list: unknown = graphics.func('void *CGWindowListCopyWindowInfo(uint32_t, uint32_t)')(
    ON_SCREEN_ONLY,
    0,
  );
  const windowIds = new Set<number>();
  if (!list) return () => false;
  for (let index = 0; index < getCount(list); index++) {
    const description: unknown = getElement(list, index);
    const [id, layer, alpha] = ['kCGWindowNumber', 'kCGWindowLayer', 'kCGWindowAlpha'].map(
      (keyName) => readNumber(description, keyName),
    );
    if (layer < DOCK_LEVEL && alpha > 0) windowIds.add(id);
  }
  foundation.func('void CFRelease(void *)')(list);
  return (windowId) => windowIds.has(windowId);
}

/** The filter is valid for the windows that are open now. */
export function createWindowFilter(): WindowFilter {
  if (IS_MAC) return createMacFilter();
  return process.platform === 'win32' ? createWindowsFilter() : () => true;
}
