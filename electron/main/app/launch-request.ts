/** What a launch asks for. A second instance passes its request to the first. */
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CAPTURE_ACTIONS, type CaptureAction } from '../../shared/ipc/actions.ts';
import { clampZoom, MAGNIFIER_MODES, type MagnifierMode } from '../../shared/magnifier.ts';

export const TRAY_FLAG = '--tray';

export interface LaunchRequest {
  capture?: CaptureAction;
  magnify?: MagnifierMode;
  zoom?: number;
  /** Set for a launch at login. */
  isInTray?: boolean;
  files: string[];
}

/** Unknown flags are Chromium's. programArgCount is the number of leading arguments that name the app. */
export function parseLaunchRequest(argv: string[], programArgCount: number): LaunchRequest {
  const paths = argv.filter((arg) => !arg.startsWith('-')).slice(programArgCount);
  const zoom = Number(argv.find((arg) => arg.startsWith('--zoom='))?.split('=')[1]);
  return {
    magnify: MAGNIFIER_MODES.find((mode) => argv.includes(`--magnify-${mode}`)),
    zoom: zoom ? clampZoom(zoom) : undefined,
    capture: CAPTURE_ACTIONS.find((action) => argv.includes(`--capture-${action}`)),
    isInTray: argv.includes(TRAY_FLAG),
    // Linux desktops pass files as URLs.
    files: paths.map((path) => (path.startsWith('file://') ? fileURLToPath(path) : resolve(path))),
  };
}

/** A capture or a magnifier is about what is on the screen, which the main window would cover. */
export function shouldStartHidden({ capture, magnify, isInTray }: LaunchRequest): boolean {
  return Boolean(capture ?? magnify ?? isInTray);
}
