/** Converts key presses to Electron's accelerators, and formats those as each system does. */
import type { Shortcut } from '../../electron/shared/ipc/actions.ts';
import type { AppState } from '../../electron/shared/ipc/app-state.ts';

const MAC_SYMBOLS: Partial<Record<string, string>> = {
  CommandOrControl: '⌘',
  Super: '⌘',
  Control: '⌃',
  Alt: '⌥',
  Shift: '⇧',
};
const NAMED_KEYS = /^(F\d+|Space|Home|End|PageUp|PageDown|Insert|PrintScreen|Up|Down|Left|Right)$/;

export function formatAccelerator(accelerator: string, platform: AppState['platform']): string {
  if (platform === 'macos')
    return accelerator
      .split('+')
      .map((key) => MAC_SYMBOLS[key] ?? key)
      .join('');
  return accelerator
    .replace(/(CommandOr)?Control/, 'Ctrl')
    .replace('Super', platform === 'windows' ? 'Win' : 'Super');
}

/** Returns an empty string if action has no shortcut that works. */
export function formatWorkingShortcut(
  action: Shortcut,
  { settings, shortcutErrors, platform }: AppState,
): string {
  return shortcutErrors[action] ? '' : formatAccelerator(settings.shortcuts[action], platform);
}

type KeyPress = Pick<
  KeyboardEvent,
  'code' | 'keyCode' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'
>;

/** Returns undefined for keys that can't be a shortcut, such as those that people type text with. */
export function createAccelerator(
  keyPress: KeyPress,
  platform: AppState['platform'],
): string | undefined {
  const { code, keyCode, ctrlKey, metaKey, altKey, shiftKey } = keyPress;
  // Accelerators go by keyCode: unlike `code` it follows the layout, and unlike `key` it ignores Shift and Alt.
  // But macOS's global shortcuts go by a key's position on a US keyboard.
  const character =
    platform === 'macos'
      ? /^(?:Key|Digit)(.)$/.exec(code)?.[1]
      : /^[0-9A-Z]$/.exec(String.fromCharCode(keyCode))?.[0];
  const key = character ?? NAMED_KEYS.exec(code.replace(/^Arrow/, ''))?.[0];
  if (!key || !(ctrlKey || metaKey || altKey || /^(F\d+|PrintScreen)$/.test(key))) return undefined;
  const systemModifiers =
    platform === 'macos'
      ? { CommandOrControl: metaKey, Control: ctrlKey }
      : { CommandOrControl: ctrlKey, Super: metaKey };
  const modifiers = Object.entries({ ...systemModifiers, Alt: altKey, Shift: shiftKey }).filter(
    ([, isDown]) => isDown,
  );
  return [...modifiers.map(([name]) => name), key].join('+');
}
