/** The application menu. */
import { app, Menu, type MenuItemConstructorOptions as MenuItem } from 'electron';
import { IS_MAC, IS_WAYLAND } from '../../platform/os.ts';
import { CAPTURE_ACTIONS, CAPTURE_LABELS, MAGNIFIER_LABELS } from '../../shared/ipc/actions.ts';
import { getWaylandRestriction, MAGNIFIER_MODES } from '../../shared/magnifier.ts';
import { chooseBatchDirectories } from '../batch/handlers.ts';
import { saveDocument } from '../documents/export.ts';
import { createEditItems, createViewItems } from '../documents/menu-items.ts';
import { chooseFiles, openSample } from '../documents/open.ts';
import { learnDictionary } from '../models/custom-models.ts';
import { ICON_PATH, waitForWindowHide } from '../windows/create-window.ts';
import type { Commands } from './commands.ts';
import type { AppContext } from './context.ts';
import { createItem, createRendererItem, SEPARATOR } from './menu-item.ts';
import { requestQuit } from './quit.ts';

const CAPTURE_KEYS = { region: 'N', window: 'Shift+N', repeat: 'R', text: 'Shift+E' };

/** ⌘H hides an app on macOS. */
const HISTORY_KEY = IS_MAC ? 'Y' : 'H';

export function showHistory({ history, mainWindow }: AppContext): void {
  history.setVisible(true);
  mainWindow.showWindow();
}

/** The menu must be off the screen before the screen is read. */
export function createMagnifierItems(context: AppContext, { magnifiers }: Commands): MenuItem[] {
  return MAGNIFIER_MODES.map((mode) =>
    IS_WAYLAND && getWaylandRestriction(mode)
      ? { label: `${MAGNIFIER_LABELS[mode]} (not possible on Wayland)`, enabled: false }
      : createItem(context, MAGNIFIER_LABELS[mode], '', () =>
          waitForWindowHide().then(() => magnifiers.toggleMagnifier(mode)),
        ),
  );
}

export function installMenu(context: AppContext, commands: Commands): void {
  const settingsItem = createRendererItem(context, 'Settings…', ',', 'settings');
  const appMenu: MenuItem = {
    role: 'appMenu',
    submenu: [
      { role: 'about' },
      settingsItem,
      SEPARATOR,
      { role: 'hide' },
      { role: 'hideOthers' },
      SEPARATOR,
      createItem(context, 'Quit Crispen', 'Q', requestQuit),
    ],
  };
  const fileItems: MenuItem[] = [
    ...CAPTURE_ACTIONS.map((action) =>
      createItem(context, CAPTURE_LABELS[action], CAPTURE_KEYS[action], () =>
        commands.captures.startCapture(action),
      ),
    ),
    SEPARATOR,
    createItem(context, 'Open…', 'O', chooseFiles),
    createItem(context, 'History…', HISTORY_KEY, showHistory),
    createItem(context, 'Convert folders…', 'Shift+O', chooseBatchDirectories),
    createItem(context, 'Learn from screenshots…', '', learnDictionary),
    { ...createItem(context, 'Save…', 'S', saveDocument), id: 'save' },
    {
      ...createItem(context, 'Pin on top', 'P', ({ state }) =>
        commands.captures.afterCapture.pinDocument(state.current.selectedId!),
      ),
      id: 'pin',
    },
    SEPARATOR,
    ...(IS_MAC ? [] : [settingsItem, SEPARATOR]),
    { role: 'close' },
    ...(IS_MAC ? [] : [createItem(context, 'Quit', 'Q', requestQuit)]),
  ];
  const menu = Menu.buildFromTemplate([
    ...(IS_MAC ? [appMenu] : []),
    { label: '&File', submenu: fileItems },
    { label: '&Edit', submenu: createEditItems(context) },
    { label: '&Magnify', submenu: createMagnifierItems(context, commands) },
    { label: '&View', id: 'view', submenu: createViewItems(context) },
    ...(IS_MAC ? [{ role: 'windowMenu' as const }] : []),
    {
      label: '&Help',
      role: 'help',
      submenu: [
        createItem(context, 'Open the sample', '', openSample),
        ...(IS_MAC ? [] : [{ role: 'about' as const }]),
      ],
    },
  ]);

  const documentItems = [
    menu.getMenuItemById('save')!,
    menu.getMenuItemById('pin')!,
    ...menu.getMenuItemById('view')!.submenu!.items,
  ];
  function updateEnabledItems(): void {
    for (const item of documentItems) item.enabled = context.state.current.selectedId !== undefined;
  }
  context.state.subscribeToState((change) => 'selectedId' in change && updateEnabledItems());
  updateEnabledItems();
  app.setAboutPanelOptions({
    applicationName: 'Crispen',
    applicationVersion: app.getVersion(),
    iconPath: ICON_PATH,
  });
  Menu.setApplicationMenu(menu);
  // The menu's accelerators still work.
  if (process.platform === 'linux') context.mainWindow.window.setMenuBarVisibility(false);
}
