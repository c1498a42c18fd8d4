import { expect } from 'vitest';
import { launchApp, writeSettingsFile } from './app.ts';
import { startDesktop } from './desktop.ts';
import { test as base } from './fixtures.ts';
import { startWaylandDesktop } from './wayland.ts';

export const test = base.extend({
  /** With outputs, the desktop is Wayland's. */
  screen: {},
  /** Written to settings.json before the test. Tests of other features save time with the fast model. */
  initialSettings: undefined,
  desktop: async ({ screen }, use) => {
    const desktop = await (screen.outputs ? startWaylandDesktop(screen) : startDesktop(screen));
    await use(desktop);
    await desktop.stopDesktop();
  },
  /** Starts the app. A test fails if a renderer logs an error, or stderr reports a GLib conflict. */
  openApp: async ({ desktop, temporaryDirectory, initialSettings }, use) => {
    if (initialSettings)
      await writeSettingsFile(temporaryDirectory, JSON.stringify(initialSettings));
    const apps = [];
    await use(
      async (...options) =>
        apps[apps.push(await launchApp(desktop, temporaryDirectory, ...options)) - 1],
    );
    for (const { electron } of apps) await electron.close();
    expect.soft(apps.flatMap(({ rendererErrors }) => rendererErrors)).toEqual([]);
    expect
      .soft(apps.flatMap(({ log }) => log).join(''))
      .not.toMatch(/GLib-GObject|SharpElectronLinux|Unhandled/);
  },
});
