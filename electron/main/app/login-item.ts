/** Launching in the tray at login. The operating system stores whether that is on. */
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { app } from 'electron';
import { findAppRuntime } from '../../platform/app-runtime.ts';
import { writeFileAtomically } from '../../platform/atomic-write.ts';
import { IS_MAC } from '../../platform/os.ts';
import { getPackagePath, IS_PACKAGED } from '../../platform/package-root.ts';
import { formatAutostartEntry, isAutostartEntryEnabled } from './autostart-entry.ts';
import { TRAY_FLAG } from './launch-request.ts';

const getAutostartPath = (): string => join(app.getPath('appData'), 'autostart', 'crispen.desktop');

function getLoginCommand(): { path: string; args: string[] } {
  const flags = findAppRuntime()?.flags ?? [];
  // An AppImage's own executable is on a temporary mount.
  return IS_PACKAGED
    ? { path: process.env.APPIMAGE ?? process.execPath, args: [...flags, TRAY_FLAG] }
    : { path: process.execPath, args: [...flags, getPackagePath(), TRAY_FLAG] };
}

/** macOS passes no arguments to a login item. */
export const wasOpenedAtLogin = (): boolean =>
  IS_MAC && app.getLoginItemSettings().wasOpenedAtLogin;

export async function getLaunchAtLogin(): Promise<boolean> {
  if (process.platform === 'linux')
    return readFile(getAutostartPath(), 'utf8').then(isAutostartEntryEnabled, () => false);
  const item = app.getLoginItemSettings(getLoginCommand());
  // On Windows openAtLogin stays true for an item that Task Manager has disabled.
  return item.openAtLogin && (IS_MAC || item.executableWillLaunchAtLogin);
}

export async function setLaunchAtLogin(openAtLogin: boolean): Promise<void> {
  const { path, args } = getLoginCommand();
  if (process.platform !== 'linux') app.setLoginItemSettings({ openAtLogin, path, args });
  else if (openAtLogin)
    await writeFileAtomically(
      getAutostartPath(),
      Buffer.from(formatAutostartEntry([path, ...args])),
    );
  else await rm(getAutostartPath(), { force: true });
  if (IS_MAC && openAtLogin && !(await getLaunchAtLogin()))
    throw new Error(
      'macOS has not allowed it: add Crispen in System Settings › General › Login Items',
    );
}
