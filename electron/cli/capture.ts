import { setTimeout } from 'node:timers/promises';
import type { Command } from 'commander';
import { getOutputPath } from '../batch/names.ts';
import type { PhysicalRect } from '../capture/coordinates.ts';
import { enableDpiAwareness } from '../capture/dpi-awareness.ts';
import { captureRegion, listScreens } from '../capture/screens.ts';
import { createTimestampedName } from '../capture/timestamped-name.ts';
import { findWindow, runWithWindows } from '../capture/windows.ts';
import { createRasterImage } from '../codecs/image-file.ts';
import type { DeviceChoice } from '../shared/devices.ts';
import { getFormatByName } from '../shared/formats.ts';
import type { Raster } from '../shared/raster.ts';
import { getTargetScale, toTargetSize } from '../shared/target-size.ts';
import { checkOutput } from '../upscaler/output-policy.ts';
import { createUpscaler } from '../upscaler/upscaler.ts';
import { chooseDestination } from './destination.ts';
import { printError, printLine, runWithProgressBar } from './terminal.ts';

export interface CaptureFlags {
  screen?: number;
  window?: string;
  region?: PhysicalRect;
  output?: string;
  scale?: number;
  restore: boolean;
  delay: number;
  model: string;
  device: DeviceChoice;
  overwrite: boolean;
}

async function captureTarget({ screen = 1, window, region }: CaptureFlags): Promise<Raster> {
  enableDpiAwareness();
  if (window !== undefined)
    return runWithWindows((windows) => findWindow(windows, window).capturePixels());
  const screens = await listScreens();
  if (region) return captureRegion(region, screens);
  if (screen > screens.length) {
    throw new Error(`expected a screen from 1 to ${screens.length}, got ${screen}`);
  }
  return screens[screen - 1].capturePixels();
}

export async function runCaptureCommand(flags: CaptureFlags, command: Command): Promise<void> {
  const throwUsageError = (message: string): never => command.error(`error: ${message}`);
  if ((flags.screen ?? flags.window ?? flags.region) === undefined) {
    throwUsageError('expected one of --screen, --window and --region');
  }
  const name = `${createTimestampedName('Capture', new Date(Date.now() + flags.delay * 1000))}.png`;
  const { model, device } = flags;
  const scale = getTargetScale(toTargetSize(flags), { width: 1, height: 1 });
  const destination = chooseDestination([name], flags, throwUsageError);
  const isFile = typeof destination === 'object' && 'file' in destination;
  const format = isFile ? getFormatByName(destination.file)! : 'png';
  // The size is unknown until the capture, and isn't part of the name.
  const outputInfo = { scale, format, width: 0, height: 0 };
  const outputPath = getOutputPath({ path: name, name }, { ...flags, destination }, outputInfo);
  await checkOutput(outputPath, flags);
  await using upscaler = await createUpscaler({ model, device, onWarning: printError });
  await setTimeout(flags.delay * 1000);
  const image = createRasterImage(await captureTarget(flags));
  await runWithProgressBar(1, (onProgress) =>
    upscaler.saveImage(image, outputPath, { ...flags, format, onProgress }),
  );
  printLine(outputPath);
}
