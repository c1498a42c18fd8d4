/** The tray's icon and menu, and the menu of the macOS Dock. */
import { app, Menu, nativeImage, screen, Tray, type NativeImage } from 'electron';
import { IS_MAC } from '../../platform/os.ts';
import { getPackagePath } from '../../platform/package-root.ts';
import { CAPTURE_ACTIONS, CAPTURE_LABELS } from '../../shared/ipc/actions.ts';
import { ICON_PATH, waitForWindowHide } from '../windows/create-window.ts';
import type { Commands } from './commands.ts';
import type { AppContext } from './context.ts';
import { createItem, createRendererItem, SEPARATOR } from './menu-item.ts';
import { createMagnifierItems, showHistory } from './menus.ts';
import { requestQuit } from './quit.ts';

function createTrayIcon(): NativeImage {
  // Because of this name, macOS colours the icon to match the menu bar, and loads its @2x file.
  if (IS_MAC) return nativeImage.createFromPath(getPackagePath('build', 'trayTemplate.png'));
  const fullSizeIcon = nativeImage.createFromPath(ICON_PATH);
  // Windows reads only an image's 1x representation.
  if (process.platform === 'win32')
    return fullSizeIcon.resize({ width: Math.round(16 * screen.getPrimaryDisplay().scaleFactor) });
  const icon = nativeImage.createEmpty();
  for (const scaleFactor of [1, 2]) {
    const buffer = fullSizeIcon.resize({ width: 22 * scaleFactor }).toPNG();
    icon.addRepresentation({ scaleFactor, buffer });
  }
  return icon;
}

export function installTray(context: AppContext, commands: Commands): void {
  const { mainWindow } = context;
  const createScreenItems = (): Electron.MenuItemConstructorOptions[] => [
    // The menu must be off the screen before the screen is read.
    ...CAPTURE_ACTIONS.map((action) =>
      createItem(context, CAPTURE_LABELS[action], '', () =>
        waitForWindowHide().then(() => commands.captures.startCapture(action)),
      ),
    ),
    SEPARATOR,
    ...createMagnifierItems(context, commands),
  ];
  app.dock?.setMenu(Menu.buildFromTemplate(createScreenItems()));
  const tray = new Tray(createTrayIcon());
  // This listener also keeps the garbage collector from removing the tray icon.
  app.once('quit', () => tray.destroy());
  tray.setToolTip('Crispen');
  tray.on('click', () => IS_MAC || mainWindow.showWindow());
  tray.setContextMenu(
    Menu.buildFromTemplate([
      ...createScreenItems(),
      SEPARATOR,
      createItem(context, 'Show Crispen', '', () => mainWindow.showWindow()),
      createItem(context, 'History…', '', showHistory),
      createRendererItem(context, 'Settings…', '', 'settings'),
      createItem(context, 'Quit', '', requestQuit),
    ]),
  );
}
