/** A private headless sway with its portal, on a D-Bus session and in a runtime directory of its own. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chown, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { waitUntil } from './desktop.ts';
import { readRaster } from './images.ts';
import { connectTestClient } from './wayland-client.ts';
import { startPortal } from './wayland-portal.ts';

/** sway refuses to run as root. */
const COMPOSITOR_USER = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

/** It has no service directory, so the bus starts no program by itself. */
const createBusConfig = (path) => `<busconfig>
  <type>session</type><listen>unix:path=${path}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

const formatOutput = ({ width, height, scale = 1, x = 0, y = 0, transform = 'normal' }, index) =>
  `output HEADLESS-${index + 1} mode ${width}x${height} scale ${scale} position ${x} ${y} transform ${transform}`;

/** Each of outputs has a width and height in physical pixels, a scale, and x and y in logical pixels. */
export async function startWaylandDesktop({ outputs, hasXwayland = false }) {
  const directory = await mkdtemp(join(tmpdir(), 'crispen-wayland-'));
  if (COMPOSITOR_USER.uid) await chown(directory, COMPOSITOR_USER.uid, COMPOSITOR_USER.gid);
  const env = {
    DISPLAY: undefined,
    WAYLAND_DISPLAY: 'wayland-1',
    XDG_RUNTIME_DIR: directory,
    XDG_SESSION_TYPE: 'wayland',
    XDG_CURRENT_DESKTOP: 'sway',
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(directory, 'bus')}`,
    SWAYSOCK: join(directory, 'sway.sock'),
    GSETTINGS_BACKEND: 'memory',
  };
  // The services see nothing of the session that started the tests, not even its system bus.
  const getOptions = (extraEnv = {}) => ({
    env: {
      PATH: process.env.PATH,
      HOME: directory,
      LANG: 'C.UTF-8',
      DBUS_SYSTEM_BUS_ADDRESS: 'disabled:',
      ...env,
      ...extraEnv,
    },
    cwd: directory,
  });
  const services = [];
  const resources = new DisposableStack();
  function startService(program, args = [], extraEnv = {}, options = {}) {
    const child = spawn(program, args, { ...getOptions(extraEnv), stdio: 'ignore', ...options });
    services.push({ child, exiting: once(child, 'exit') });
    return child;
  }
  const readOutput = async (program, ...args) =>
    (
      await promisify(execFile)(program, args.map(String), {
        ...getOptions(),
        encoding: 'buffer',
        maxBuffer: 1e9,
        timeout: 10_000,
      })
    ).stdout;
  const runProgram = async (...command) => String(await readOutput(...command)).trim();
  const writeConfig = (name, text) => writeFile(join(directory, name), text).then(() => name);
  const waitForFile = (name) => waitUntil(() => existsSync(join(directory, name)), name);
  const waitForBusName = (name) =>
    waitUntil(
      () =>
        runProgram(
          'dbus-send',
          '--session',
          '--print-reply',
          '--dest=org.freedesktop.DBus',
          '/',
          'org.freedesktop.DBus.GetNameOwner',
          `string:${name}`,
        ),
      name,
    );

  startService('dbus-daemon', [
    '--config-file',
    await writeConfig('bus.conf', createBusConfig(join(directory, 'bus'))),
  ]);
  const swayConfig = [
    ...outputs.map(formatOutput),
    `xwayland ${hasXwayland ? 'force' : 'disable'}`,
    'swaybg_command -',
    'swaynag_command -',
    'default_floating_border none',
    // Other windows are tiled, as they are by default.
    'for_window [title="Crispen Magnifier"] floating enable',
    'for_window [shell="xwayland"] floating enable',
    // XWayland admits only the compositor's user.
    `exec "${hasXwayland ? 'xhost +si:localuser:root;' : ''} echo $DISPLAY > display"`,
  ];
  startService(
    'sway',
    ['--config', await writeConfig('sway.conf', swayConfig.join('\n'))],
    {
      WAYLAND_DISPLAY: undefined,
      WLR_BACKENDS: 'headless',
      WLR_RENDERER: 'pixman',
      WLR_HEADLESS_OUTPUTS: String(outputs.length),
    },
    COMPOSITOR_USER,
  );
  await Promise.all(['bus', 'display'].map(waitForFile));
  if (hasXwayland)
    env.DISPLAY = await waitUntil(async () =>
      (await readFile(join(directory, 'display'), 'utf8')).trim(),
    );
  const runSwaymsg = async (...args) =>
    JSON.parse(await runProgram('swaymsg', '--raw', '--', ...args));
  const client = await connectTestClient(join(directory, env.WAYLAND_DISPLAY));

  async function listWindows() {
    const flattenNode = (node) =>
      node.pid ? [node] : [...node.nodes, ...node.floating_nodes].flatMap(flattenNode);
    return flattenNode(JSON.parse(await runProgram('swaymsg', '--raw', '--type', 'get_tree')));
  }

  return {
    ...client,
    env,
    directory,
    runProgram,
    runSwaymsg,
    startService,
    waitForBusName,
    /** Returns sway's nodes, with their name, rect in logical pixels, and focused flag. */
    listWindows,
    getActiveWindowTitle: async () => (await listWindows()).find(({ focused }) => focused)?.name,

    /** Returns grim's capture of an output, which is exact if its logical size is a whole number. */
    takeScreenshot: async (index = 0) =>
      readRaster(await readOutput('grim', '-l', 0, '-o', `HEADLESS-${index + 1}`, '-')),

    /** Starts the portal with its wlroots backend. See startPortal. */
    startPortal: (answers) =>
      startPortal(
        {
          directory,
          env,
          startService,
          waitForFile,
          waitForBusName,
          onStop: (callback) => resources.defer(callback),
        },
        answers,
      ),

    readClipboard: (type = 'image/png') => readOutput('wl-paste', '--no-newline', '--type', type),

    writeClipboard(content, type) {
      startService(
        'wl-copy',
        ['--foreground', '--type', type],
        {},
        {
          stdio: ['pipe', 'ignore', 'ignore'],
        },
      ).stdin.end(content);
      return waitUntil(async () =>
        Buffer.from(content).equals(await readOutput('wl-paste', '--no-newline', '--type', type)),
      );
    },

    async stopDesktop() {
      client.closeClient();
      resources.dispose();
      for (const { child, exiting } of services.reverse()) {
        child.kill();
        await exiting;
      }
      await rm(directory, { recursive: true, force: true });
    },
  };
}
