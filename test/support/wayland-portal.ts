/** The real xdg-desktop-portal and its wlroots backend. Only the dialogs, which a user would answer, are simulated. */
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createClient, defineInterface } from 'dbus-native';
import { startPortalProxy } from './wayland-proxy.ts';

const DIALOG_SERVICE = 'org.freedesktop.impl.portal.desktop.test';
const IMPLEMENTATION_PREFIX = 'org.freedesktop.impl.portal';
/** The backend writes every screenshot to this path, so one test file has all that take one. */
export const PORTAL_SCREENSHOT_PATH = '/tmp/out.png';

/** The wlroots backend never asks, so a denial comes from this one. Returns the bus and the interfaces. */
async function serveDialogs(busAddress, isAllowed) {
  const bus = createClient({ busAddress });
  const createMethod = (extraArguments) => ({
    in: { handle: 'o', appId: 's', parent: 's', ...extraArguments, options: 'a{sv}' },
    out: { response: 'u', results: 'a{sv}' },
    handler: () => ({ response: isAllowed ? 0 : 1, results: {} }),
  });
  const methodsByInterface = {
    Access: { AccessDialog: createMethod({ title: 's', subtitle: 's', body: 's' }) },
    ...(!isAllowed && { Screenshot: { Screenshot: createMethod() } }),
  };
  const interfaces = Object.entries(methodsByInterface).map(([name, methods]) =>
    defineInterface({ name: `${IMPLEMENTATION_PREFIX}.${name}`, methods }),
  );
  for (const definition of interfaces)
    await bus.export('/org/freedesktop/portal/desktop', definition);
  await bus.ownName(DIALOG_SERVICE);
  return { bus, interfaceNames: interfaces.map(({ name }) => name) };
}

/** The user allows screenshots if isAllowed, and shares the output at sharedIndex. */
export async function startPortal(
  { directory, env, startService, waitForFile, waitForBusName, onStop },
  { isAllowed = true, sharedIndex = 0 } = {},
) {
  startService('pipewire');
  startService('/usr/libexec/xdg-permission-store');
  const backendDirectory = join(directory, 'portals');
  await mkdir(backendDirectory);
  await copyFile(
    '/usr/share/xdg-desktop-portal/portals/wlr.portal',
    join(backendDirectory, 'wlr.portal'),
  );
  const { bus, interfaceNames } = await serveDialogs(env.DBUS_SESSION_BUS_ADDRESS, isAllowed);
  // Backends are tried in the order of their names.
  await writeFile(
    join(backendDirectory, 'test.portal'),
    `[portal]\nDBusName=${DIALOG_SERVICE}\nInterfaces=${interfaceNames.join(';')}\nUseIn=sway\n`,
  );
  const configPath = join(directory, 'portal.conf');
  await writeFile(
    configPath,
    `[screencast]\nchooser_type=none\noutput_name=HEADLESS-${sharedIndex + 1}\n`,
  );
  const proxy = await startPortalProxy(
    join(directory, 'proxy'),
    join(directory, env.WAYLAND_DISPLAY),
  );
  onStop(() => [bus.close(), proxy.close()]);
  await waitForFile('pipewire-0');
  // Its configuration for policy alone leaves the machine's sound devices and cameras unopened.
  startService('wireplumber', ['--config-file', 'policy.conf']);
  const backend = startService('/usr/libexec/xdg-desktop-portal-wlr', ['--config', configPath], {
    WAYLAND_DISPLAY: 'proxy',
    XDPW_PERSIST_MODE: 'permanent',
  });
  await waitForBusName('org.freedesktop.impl.portal.desktop.wlr');
  await waitForBusName('org.freedesktop.impl.portal.PermissionStore');
  startService('/usr/libexec/xdg-desktop-portal', [], { XDG_DESKTOP_PORTAL_DIR: backendDirectory });
  await waitForBusName('org.freedesktop.portal.Desktop');
  return { stopBackend: () => backend.kill() };
}
