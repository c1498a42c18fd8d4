/** The Debian packages that running and testing need on Linux. */
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import which from 'which';

/** Maps each shared library that Chromium needs to its package. */
const LIBRARIES = {
  'libgtk-3.so.0': 'libgtk-3-0',
  'libnss3.so': 'libnss3',
  'libgbm.so.1': 'libgbm1',
  'libwayland-client.so.0': 'libwayland-client0',
  'libasound.so.2': 'libasound2',
};

const TEST_LIBRARIES = {
  // With Electron's software driver, the Vulkan loader emulates a GPU.
  'libvulkan.so.1': 'libvulkan1',
  'libnotify.so.4': 'libnotify4',
};

/** Maps each program or file that the tests need to its space-separated packages. */
const TEST_PROGRAMS = {
  Xvfb: 'xvfb',
  '/usr/lib/xorg/modules/drivers/dummy_drv.so': 'xserver-xorg-video-dummy',
  openbox: 'openbox',
  xcompmgr: 'xcompmgr',
  xdotool: 'xdotool',
  xclip: 'xclip',
  xrandr: 'x11-xserver-utils',
  xprop: 'x11-utils',
  sway: 'sway',
  Xwayland: 'xwayland',
  'dbus-daemon': 'dbus-daemon',
  'dbus-send': 'dbus-bin',
  '/usr/libexec/xdg-desktop-portal': 'xdg-desktop-portal',
  '/usr/libexec/xdg-desktop-portal-wlr': 'xdg-desktop-portal-wlr',
  pipewire: 'pipewire',
  wireplumber: 'wireplumber',
  grim: 'grim',
  'wl-paste': 'wl-clipboard',
  mako: 'mako-notifier',
  strace: 'strace',
  ffmpeg: 'ffmpeg',
  'fc-list': 'fontconfig fonts-dejavu-core',
};

function listMissingPackages(forTests: boolean): string[] {
  const linkerCache = execFileSync('/sbin/ldconfig', ['-p'], { encoding: 'utf8' });
  const missingLibraries = Object.entries({ ...LIBRARIES, ...(forTests && TEST_LIBRARIES) }).filter(
    ([file]) => !linkerCache.includes(file),
  );
  const missingPrograms = Object.entries(forTests ? TEST_PROGRAMS : {}).filter(
    ([program]) =>
      !(isAbsolute(program) ? existsSync(program) : which.sync(program, { nothrow: true })),
  );
  return [...missingLibraries, ...missingPrograms].flatMap(([, packageNames]) =>
    packageNames.split(' '),
  );
}

/** Throws if any package is missing. The message has the install command. */
export function assertSystemPackages({ forTests }: { forTests: boolean }): void {
  const packages = process.platform === 'linux' ? listMissingPackages(forTests) : [];
  if (packages.length === 0) return;
  const command = `sudo apt-get install --no-install-recommends ${packages.join(' ')}`;
  throw new Error(`System packages are missing. Run: ${command}`);
}

// .ci/run installs the packages that this prints.
if (import.meta.main) console.log(listMissingPackages(true).join(' '));
