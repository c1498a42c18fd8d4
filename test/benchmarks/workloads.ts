/** Times an animation, dictionary learning, the examples method and the paper's network. */
import { join } from 'node:path';
import sharp from 'sharp';
import { flattenOnWhite } from '../../electron/codecs/pixels.ts';
import { Engine } from '../../electron/engine/engine.ts';
import { loadModel } from '../../electron/engine/models/load-model.ts';
import { measureCommand, type CommandUsage } from './command.ts';
import { cropInput, FULL_HD_SIZE, writeRecording } from './inputs.ts';
import { computeMedian, measureSeconds, printTable } from './report.ts';

interface WorkloadOptions {
  photoPath: string;
  paperModelDirectory?: string;
  runCount: number;
}

/** Times one run only, because a second run would hit the search cache. */
async function measureExamplesEngine(imagePath: string, scale: number): Promise<number> {
  await using engine = await Engine.open(await loadModel('examples'), 'cpu');
  const raster = await flattenOnWhite(sharp(imagePath));
  return await measureSeconds(() => engine.upscaleRaster(raster, scale));
}

/** Writes its inputs and outputs into directory. */
export async function reportWorkloads(
  directory: string,
  screenshotPaths: string[],
  { photoPath, paperModelDirectory, runCount }: WorkloadOptions,
): Promise<void> {
  const recordingPath = join(directory, 'recording.gif');
  const screenPath = join(directory, 'screen.png');
  const dialogPath = join(directory, 'dialog.png');
  const photoCropPath = join(directory, 'photo-crop.png');
  await writeRecording(screenshotPaths[0], recordingPath);
  await (await cropInput(screenshotPaths[0], FULL_HD_SIZE)).toFile(screenPath);
  await (await cropInput(screenshotPaths[0], { width: 400, height: 300 })).toFile(dialogPath);
  await (await cropInput(photoPath, { width: 128, height: 128 })).toFile(photoCropPath);

  const printRow = printTable(['Workload', 'Time', 'Peak memory']);
  async function reportCommand(label: string, ...args: string[]): Promise<void> {
    const usages: CommandUsage[] = [];
    while (usages.length < runCount) usages.push(await measureCommand(...args, '--overwrite'));
    const seconds = computeMedian(usages.map((usage) => usage.seconds));
    const peakMegabytes = computeMedian(usages.map((usage) => usage.peakMegabytes));
    printRow([label, `${seconds.toFixed(2)} s`, `${peakMegabytes.toFixed(0)} MB`]);
  }
  const upscaleArgs = ['upscale', '--device', 'cpu'];
  const examplesArgs = [...upscaleArgs, '--model', 'examples', '--scale', '4'];
  const learnArgs = ['learn', ...screenshotPaths, '-o', join(directory, 'dictionary')];
  await reportCommand('A GIF of 200 frames at 1280×720, ×2', ...upscaleArgs, recordingPath);
  await reportCommand('`learn`, 100,000 pairs', ...learnArgs);
  await reportCommand('`examples`, 1920×1080, ×4', ...examplesArgs, screenPath);
  await reportCommand('`examples`, a 128×128 photo, ×4', ...examplesArgs, photoCropPath);
  const engineSeconds = await measureExamplesEngine(photoCropPath, 4);
  printRow(['The same, engine alone, once', `${engineSeconds.toFixed(2)} s`, '']);

  if (!paperModelDirectory) return;
  const usage = await measureCommand(...upscaleArgs, dialogPath, '--model', paperModelDirectory);
  printRow([
    "The paper's network, the dialog, ×2, once",
    `${usage.seconds.toFixed(1)} s`,
    `${usage.peakMegabytes.toFixed(0)} MB`,
  ]);
}
