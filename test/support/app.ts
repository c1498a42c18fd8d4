/** The real app on a test desktop, with a home directory of its own. */
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { _electron } from 'playwright-core';
import { obtainRuntime } from '../../build/runtime.ts';
import { getDeviceCachePath } from '../../electron/engine/devices/open-engine.ts';
import { loadModel } from '../../electron/engine/models/load-model.ts';
import { getPackagePath } from '../../electron/platform/package-root.ts';
import { waitUntil } from './desktop.ts';

export const getSettingsPath = (directory) => join(directory, '.home', 'Crispen', 'settings.json');

export async function writeSettingsFile(directory, text) {
  await mkdir(join(getSettingsPath(directory), '..'), { recursive: true });
  await writeFile(getSettingsPath(directory), text);
}

export function getAppCommand(desktop, directory, args = [], env = {}) {
  const { executable, flags } = obtainRuntime();
  const home = join(directory, '.home');
  const homeVariables = {
    HOME: home,
    XDG_CONFIG_HOME: home,
    XDG_CACHE_HOME: home,
    XDG_DATA_HOME: home,
    TMPDIR: home,
  };
  return {
    executablePath: executable,
    args: [...flags, `--ozone-platform=${desktop.env.XDG_SESSION_TYPE}`, getPackagePath(), ...args],
    cwd: directory,
    env: {
      ...process.env,
      ...desktop.env,
      ...homeVariables,
      ORT_DISABLE_TELEMETRY: undefined,
      ...env,
    },
  };
}

/** Controls that use only the renderers, since the installed app exposes no main process. */
export async function createAppControls(context, desktop) {
  const rendererErrors = [];
  context.on('weberror', (error) => rendererErrors.push(String(error.error().stack)));
  context.on(
    'console',
    (message) => message.type() === 'error' && rendererErrors.push(message.text()),
  );
  const waitForPage = (route) =>
    waitUntil(
      () => context.pages().find((page) => page.url().includes(`#${route}`)),
      `the ${route} renderer`,
    );
  const page = await waitForPage('main');
  const getButton = (name) => page.getByRole('button', { name, exact: true });
  await getButton('Region').waitFor();
  const { getActiveWindowTitle } = desktop;
  // The window manager names the active window before that window has the keyboard focus.
  const waitForDialog = (title) =>
    waitUntil(
      async () => (await desktop.runXdotool('getwindowfocus', 'getwindowname')).startsWith(title),
      `the dialog “${title}”`,
    );

  return {
    page,
    waitForPage,
    getButton,
    getActiveWindowTitle,
    waitForDialog,
    /** Uncaught exceptions and console errors of every renderer. */
    rendererErrors,
    getState: () => page.evaluate(() => window.crispen.callMain('getState')),
    changeSettings: (change) =>
      page.evaluate((change) => window.crispen.callMain('changeSettings', change), change),
    async openSettings(topic) {
      await getButton('Settings').click();
      await page.getByRole('tab', { name: topic }).click();
    },
    waitForUpscaledView: () => page.locator('canvas[aria-busy=false]').waitFor(),
    waitForBatchProgress: (hasText) => page.getByLabel('Progress').filter({ hasText }).waitFor(),
    waitForNotice: (role, hasText) => page.getByRole(role).filter({ hasText }).waitFor(),

    /** Returns the selected document's source pixels, once the list has documentCount documents. */
    async readSelectedRaster(documentCount = 1) {
      await waitUntil(
        async () => (await page.getByRole('listitem').count()) === documentCount,
        `${documentCount} documents`,
      );
      const { data, ...imageInfo } = await page.evaluate(async () => {
        // A second tile port, under an id that the viewer never uses. Its first message has the source.
        const { promise, resolve, reject } = Promise.withResolvers();
        addEventListener('message', function receivePort({ data, ports: [port] }) {
          if (data.connectionId !== -1) return;
          removeEventListener('message', receivePort);
          port.onmessage = (event) => resolve({ port, pixels: event.data.source.pixels });
        });
        const { selectedId } = await window.crispen.callMain('getState');
        window.crispen.callMain('connectViewer', -1, selectedId, false).catch(reject);
        const { port, pixels } = await promise;
        port.close();
        return { ...pixels, data: pixels.data.toBase64() };
      });
      return { ...imageInfo, data: Buffer.from(data, 'base64') };
    },

    async dropFiles(...files) {
      const devtools = await context.newCDPSession(page);
      const data = { items: [], files, dragOperationsMask: 1 };
      for (const type of ['dragEnter', 'dragOver', 'drop'])
        await devtools.send('Input.dispatchDragEvent', { type, x: 500, y: 300, data });
    },

    /** Types a path into the system's file dialog, which has no default button for Enter to press. */
    async answerDialog(title, path) {
      await waitForDialog(title);
      const isOpen = async () =>
        (await desktop.runXdotool('getwindowfocus', 'getwindowname').catch(() => '')).startsWith(
          title,
        );
      // GTK loads the directory, and then completes the path, asynchronously. Neither is observable,
      // and either can swallow keys, so a dialog that stays open is answered again.
      await waitUntil(async () => {
        await desktop.runXdotool(
          'sleep',
          0.3,
          'key',
          'ctrl+l',
          'ctrl+a',
          'type',
          '--delay',
          4,
          path,
        );
        await desktop.runXdotool('sleep', 0.3, 'key', title.startsWith('Save') ? 'alt+s' : 'alt+o');
        for (const deadline = Date.now() + 4000; Date.now() < deadline;)
          if (!(await isOpen())) return true;
        return false;
      }, `the dialog “${title}” to close`);
    },

    /** Presses the first of a message box's two buttons. The second is the default. */
    async confirmMessageBox(title) {
      await waitForDialog(title);
      await desktop.runXdotool('key', 'Left', 'Return');
    },
  };
}

/** Skips the device probes, which take seconds for each launch. `best` still runs them. */
async function seedDeviceCache(directory) {
  const cacheDirectory = join(directory, '.home', 'crispen');
  await mkdir(cacheDirectory, { recursive: true });
  for (const name of ['quality', 'fast']) {
    const path = join(cacheDirectory, basename(getDeviceCachePath(await loadModel(name))));
    await writeFile(path, JSON.stringify({ version: 1, device: 'cpu' }));
  }
}

/** wrapper is a command prefix, such as strace and its arguments. */
export async function launchApp(desktop, directory, args = [], env = {}, wrapper = []) {
  await mkdir(join(directory, '.home'), { recursive: true });
  const command = getAppCommand(desktop, directory, args, env);
  if (wrapper.length > 0) {
    const quotedArgs = [...wrapper, command.executablePath].map((arg) => `'${arg}'`);
    command.executablePath = join(directory, '.home', 'wrapper');
    await writeFile(command.executablePath, `#!/bin/sh\nexec ${quotedArgs.join(' ')} "$@"`, {
      mode: 0o755,
    });
  } else await seedDeviceCache(directory);
  const electron = await _electron.launch({ ...command, colorScheme: null });
  const log = [];
  electron.process().stderr.on('data', (text) => log.push(String(text)));
  const controls = await createAppControls(electron.context(), desktop);
  const { getActiveWindowTitle, waitForPage } = controls;
  if (!args.some((arg) => /^--(capture|magnify|tray)/.test(arg)))
    await waitUntil(async () => /Crispen$/.test(await getActiveWindowTitle()));

  return {
    ...controls,
    electron,
    log,
    isShown: () =>
      electron.evaluate(({ BrowserWindow }) =>
        BrowserWindow.getAllWindows().some((window) => window.isVisible()),
      ),

    /** Returns the bounds of the windows of route that are on the screen, in logical pixels. */
    listShownWindows: (route) =>
      electron.evaluate(
        ({ BrowserWindow }, route) =>
          BrowserWindow.getAllWindows()
            .filter(
              (window) => window.isVisible() && window.webContents.getURL().includes(`#${route}`),
            )
            .map((window) => ({ ...window.getBounds(), isOnTop: window.isAlwaysOnTop() })),
        route,
      ),

    /** Waits until the region overlay covers the screen and has the keyboard focus. */
    async waitForOverlay() {
      await waitUntil(() =>
        electron.evaluate(({ BrowserWindow }) =>
          BrowserWindow.getFocusedWindow().webContents.getURL().endsWith('#region'),
        ),
      );
      const overlay = await waitForPage('region');
      await overlay.waitForFunction(() => Math.abs(innerWidth - screen.width) < 3);
      return overlay;
    },
  };
}

/** Drags the real pointer over a region, and leaves the button pressed. */
export async function dragOverRegion(desktop, overlay, { x, y, width, height }) {
  const waitForReadout = (text) => overlay.getByText(text, { exact: true }).waitFor();
  await desktop.runXdotool('mousemove', x + 5, y + 5, 'mousemove', x, y);
  await waitForReadout(`${x}, ${y}`);
  await desktop.runXdotool('mousedown', 1, 'mousemove', x + width, y + height);
  await waitForReadout(`${width} × ${height}`);
}
