/** Measures speed on the CPU: npm run bench -- IMAGE... [--peer FILE.onnx...] [--photo PHOTO [--all]] */
import { execFileSync } from 'node:child_process';
import { mkdtempDisposable } from 'node:fs/promises';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { getPixelCount } from '../../electron/shared/geometry.ts';
import { NETWORK_MODELS } from '../../electron/shared/shipped-models.ts';
import { FULL_HD_SIZE, writeOriginalInputs, writeStandardInputs } from './inputs.ts';
import { reportProfiles } from './profile.ts';
import { runBenchmark } from './report.ts';
import { reportUpscaleTimes } from './upscale-times.ts';
import { reportWorkloads } from './workloads.ts';

interface SpeedOptions {
  model: string[];
  peer: string[];
  scale: string[];
  runs: number;
  photo?: string;
  all?: boolean;
  paper?: string;
}

function runBenchmarkScript(fileName: string, ...args: string[]): void {
  const scriptPath = join(import.meta.dirname, fileName);
  execFileSync(process.execPath, [...process.execArgv, scriptPath, ...args], { stdio: 'inherit' });
}

async function measureSpeed(imagePaths: string[], options: SpeedOptions): Promise<void> {
  const { photo: photoPath, runs: runCount } = options;
  await using temporaryDirectory = await mkdtempDisposable(join(tmpdir(), 'crispen-bench-'));
  console.log(`${cpus()[0].model}, ${availableParallelism()} cores, medians of ${runCount}`);
  const inputs = await (photoPath
    ? writeStandardInputs(temporaryDirectory.path, imagePaths, photoPath)
    : writeOriginalInputs(temporaryDirectory.path, imagePaths, options.scale.map(Number)));
  await reportUpscaleTimes(inputs, {
    modelNames: options.model,
    peerPaths: options.peer,
    runCount,
  });
  if (!photoPath || !options.all) return;

  const fullHdInput = inputs.find(
    ({ raster }) => getPixelCount(raster) === getPixelCount(FULL_HD_SIZE),
  )!;
  await reportProfiles(NETWORK_MODELS, fullHdInput.path);
  await reportWorkloads(temporaryDirectory.path, imagePaths, {
    photoPath,
    paperModelDirectory: options.paper,
    runCount,
  });
  runBenchmarkScript('batch.ts', ...imagePaths);
  runBenchmarkScript('app.ts', fullHdInput.path);
  runBenchmarkScript('lens.ts');
}

await runBenchmark(
  new Command('npm run bench --')
    .argument('<image...>', 'the screenshots to upscale')
    .option('--model <name|path...>', 'the models to time', NETWORK_MODELS)
    .option('--peer <file...>', 'ONNX models to compare with', [])
    .option('--scale <n...>', 'the scales to time, without --photo', ['2', '4'])
    .option('--runs <n>', 'the number of runs for each median', Number, 3)
    .option(
      '--photo <file>',
      'time the standard sizes, cut from the screenshots and from this photo',
    )
    .option('--all', 'with --photo, run every other benchmark too')
    .option('--paper <directory>', "with --all, a model directory of the paper's network")
    .action(measureSpeed),
);
