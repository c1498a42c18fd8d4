import { findAppRuntime, runApp } from '../platform/app-runtime.ts';
import { IS_WAYLAND, IS_X11 } from '../platform/os.ts';
import { getWaylandRestriction, type MagnifierMode } from '../shared/magnifier.ts';

export async function runMagnifyCommand({
  mode,
  zoom,
}: {
  mode: MagnifierMode;
  zoom?: number;
}): Promise<void> {
  const restriction = IS_WAYLAND && getWaylandRestriction(mode);
  if (restriction) throw new Error(restriction);
  if (IS_X11 && !process.env.DISPLAY) {
    throw new Error('there is no screen: DISPLAY is not set');
  }
  const runtime = findAppRuntime();
  if (!runtime)
    throw new Error(
      "Electron is missing: run `npm start` once in Crispen's checkout, or install the app",
    );
  process.exitCode = await runApp(runtime, [
    `--magnify-${mode}`,
    ...(zoom ? [`--zoom=${zoom}`] : []),
  ]);
}
