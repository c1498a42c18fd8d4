/** The operating system and its display server. */

export const IS_WAYLAND =
  process.platform === 'linux' &&
  (process.env.XDG_SESSION_TYPE === 'wayland' || Boolean(process.env.WAYLAND_DISPLAY));

/** Ignores a compositor's own protocols for capturing and copying, which GNOME doesn't have. */
export const USES_PORTALS_ONLY = process.env.CRISPEN_WAYLAND_PORTALS === '1';

export const IS_X11 = process.platform === 'linux' && !IS_WAYLAND;

export const IS_MAC = process.platform === 'darwin';
