import type { MenuItemConstructorOptions as MenuItem } from 'electron';
import type { MenuCommand } from '../../shared/ipc/document-state.ts';
import type { AppContext } from './context.ts';

export const SEPARATOR: MenuItem = { type: 'separator' };

/** keys is pressed with Ctrl or Command. An empty string means no accelerator. */
export function createItem(
  context: AppContext,
  label: string,
  keys: string,
  callback: (context: AppContext) => unknown,
): MenuItem {
  return {
    label,
    accelerator: keys ? `CommandOrControl+${keys}` : undefined,
    click: () => void context.notices.runAndReportError(() => callback(context)),
  };
}

export function createRendererItem(
  context: AppContext,
  label: string,
  keys: string,
  command: MenuCommand,
): MenuItem {
  return createItem(context, label, keys, ({ mainWindow }) => mainWindow.sendCommand(command));
}
