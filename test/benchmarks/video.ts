/** Measures the command on a screen recording of typing and scrolling. docs/video.md has the results. */
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, mkdtempDisposable, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Command, Option } from 'commander';
import { decodeFrames } from '../../electron/ffmpeg/decode.ts';
import { probeVideo } from '../../electron/ffmpeg/probe.ts';
import { cropRaster, toRasterRegion, type Raster } from '../../electron/shared/raster.ts';
import { scaleSize } from '../../electron/shared/scale-mapping.ts';
import { computeLumaPsnr, computeRgbPsnr } from '../support/metrics.ts';
import {
  createRecording,
  encodeRecording,
  FRAME_COUNT,
  FRAME_RATE,
  getSidebarRect,
  RECORDER_ARGUMENTS,
} from '../video/recording.ts';
import { measureCommand } from './command.ts';
import { measureSeconds, printTable, runBenchmark } from './report.ts';

const SIZE = { width: 1280, height: 720 };
const SECTIONS = ['speed', 'quality', 'long'];
const LANCZOS = 'lanczos';
/** The frames at this interval are compared with the ground truth. It is coprime with the key frames'. */
const SAMPLE_INTERVAL = 7;
/** The encoder's settings are Crispen's defaults. */
const LANCZOS_ARGUMENTS =
  '-vf scale=2*iw:2*ih:flags=lanczos -c:v libx264 -crf 17 -preset superfast -x264-params mbtree=1:rc-lookahead=10:weightp=0 -bf 0 -c:a copy'.split(
    ' ',
  );

const runFfmpeg = (...args: string[]) =>
  promisify(execFile)('ffmpeg', ['-v', 'error', '-y', ...args]);

/** Returns the resident memory of a process's descendants, in MB. Needs Linux. */
function measureDescendantMemory(pid: number | string): number {
  try {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    return children.reduce((sum, child) => {
      const kilobytes = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${child}/status`, 'utf8'))?.[1];
      return sum + Number(kilobytes ?? 0) / 1024 + measureDescendantMemory(child);
    }, 0);
  } catch {
    // A process has exited meanwhile.
    return 0;
  }
}

/** Returns the cells of a row: the time, the rate, the peak memory with ffmpeg's, and the output's size. */
async function measureConversion(
  method: string,
  input: string,
  output: string,
  frameCount: number,
): Promise<string[]> {
  let peakMegabytes = 0;
  using timer = setInterval(
    () => (peakMegabytes = Math.max(peakMegabytes, measureDescendantMemory(process.pid))),
    100,
  );
  timer.unref();
  const seconds = await measureSeconds(() =>
    method === LANCZOS
      ? runFfmpeg('-i', input, ...LANCZOS_ARGUMENTS, output)
      : measureCommand(
          'upscale',
          input,
          '-o',
          output,
          '--model',
          method,
          '--device',
          'cpu',
          '--overwrite',
        ),
  );
  const megabytes = (await stat(output)).size / 1e6;
  return [
    `${seconds.toFixed(1)} s`,
    (frameCount / seconds).toFixed(1),
    `${peakMegabytes.toFixed(0)} MB`,
    `${megabytes.toFixed(1)} MB`,
  ];
}

/** Shimmer is the RMS change of the static sidebar between two frames, at its largest and on average. */
async function measureQuality(
  path: string,
  drawGroundTruth: (index: number) => Raster,
): Promise<number[]> {
  const sidebarRect = getSidebarRect(scaleSize(SIZE, 2));
  const [lumaPsnrs, rgbPsnrs, changes]: number[][] = [[], [], []];
  let [index, previousSidebar]: [number, Raster?] = [0];
  for await (const { raster } of decodeFrames(await probeVideo(path))) {
    const sidebar = cropRaster(toRasterRegion(raster), sidebarRect);
    if (previousSidebar) changes.push(255 / 10 ** (computeRgbPsnr(sidebar, previousSidebar) / 20));
    previousSidebar = sidebar;
    if (index % SAMPLE_INTERVAL === 0) {
      const groundTruth = drawGroundTruth(index);
      lumaPsnrs.push(computeLumaPsnr(raster, groundTruth));
      rgbPsnrs.push(computeRgbPsnr(raster, groundTruth));
    }
    index++;
  }
  const computeMean = (values: number[]): number => values.reduce((a, b) => a + b) / values.length;
  return [
    computeMean(lumaPsnrs),
    computeMean(rgbPsnrs),
    Math.max(...changes),
    computeMean(changes),
  ];
}

async function runSections({
  sections,
  models,
  crf,
  output,
}: {
  sections: string[];
  models: string[];
  crf: string;
  output?: string;
}): Promise<void> {
  await using scratch = await mkdtempDisposable(join(tmpdir(), 'crispen-video-'));
  if (output) await mkdir(output, { recursive: true });
  const getPath = (name: string): string => join(output ?? scratch.path, `${name}.mp4`);
  const methods = [LANCZOS, ...models];
  await encodeRecording(await createRecording(SIZE, 1), FRAME_COUNT, [
    ...['-f', 'lavfi', '-i', `sine=d=${FRAME_COUNT / FRAME_RATE}`],
    ...[...RECORDER_ARGUMENTS, '-crf', crf, '-g', '60', getPath('10s')],
  ]);
  const hasOutputs = methods.every((method) => existsSync(getPath(method)));
  const needsOutputs = sections.includes('speed') || (sections.includes('quality') && !hasOutputs);
  const speedHeaders = ['Method', 'Length', 'Time', 'Frames/s', 'Peak memory', 'Output'];
  if (needsOutputs) {
    const printSpeed = printTable(speedHeaders);
    for (const method of methods) {
      printSpeed([
        method,
        '10 s',
        ...(await measureConversion(method, getPath('10s'), getPath(method), FRAME_COUNT)),
      ]);
    }
  }
  if (sections.includes('long')) {
    const printSpeed = printTable(speedHeaders);
    await runFfmpeg('-stream_loop', '9', '-i', getPath('10s'), '-c', 'copy', getPath('100s'));
    for (const method of methods) {
      const cells = await measureConversion(
        method,
        getPath('100s'),
        getPath(`${method}-100s`),
        10 * FRAME_COUNT,
      );
      printSpeed([method, '100 s', ...cells]);
    }
  }
  if (!sections.includes('quality')) return;
  const drawGroundTruth = await createRecording(SIZE, 2);
  const printQuality = printTable([
    'Method',
    'Luma PSNR',
    'Gain',
    'RGB PSNR',
    'Gain',
    'Shimmer, peak',
    'Shimmer, mean',
  ]);
  let baseline: number[] | undefined;
  for (const method of methods) {
    const scores = await measureQuality(getPath(method), drawGroundTruth);
    baseline ??= scores;
    const psnrs = [0, 1].flatMap((i) => [scores[i], scores[i] - baseline![i]]);
    printQuality([
      method,
      ...psnrs.map((psnr) => `${psnr.toFixed(2)} dB`),
      scores[2].toFixed(2),
      scores[3].toFixed(3),
    ]);
  }
}

await runBenchmark(
  new Command('bench:video')
    .addOption(
      new Option(
        '--sections <names...>',
        'quality scores the outputs of speed, and long converts 100 s',
      )
        .choices(SECTIONS)
        .default(SECTIONS),
    )
    .option('--models <names...>', 'the models to run', ['fast', 'quality'])
    .option('--crf <value>', "x264's rate factor for the recording", '23')
    .option('--output <directory>', 'keeps the videos there')
    .action(runSections),
);
