/** The sections of bench:batch that measure the options of a batch. */
import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { findFlatColours } from '../../electron/codecs/palette/histogram.ts';
import { toRaster } from '../../electron/codecs/pixels.ts';
import { formatByteCount } from '../../electron/shared/units.ts';
import { cropSample } from '../support/images.ts';
import { computeRgbPsnr } from '../support/metrics.ts';
import { measureCommand } from './command.ts';
import { computeMedian, printTable } from './report.ts';

export const OPTION_CASES: Record<string, string[]> = {
  default: [],
  check: ['--check'],
  'keep-mtime': ['--keep-mtime'],
  'dry-run': ['--dry-run'],
  exclude: ['--exclude', '*.jpg'],
  'max-input-width': ['--max-input-width', '24'],
  'skip-hidpi': ['--skip-hidpi'],
  format: ['--format', 'same'],
  quality: ['--format', 'jpeg', '--quality', '80'],
  optimize: ['--optimize'],
  scale: ['--scale', '2,3'],
  video: ['--video'],
};
/** These run over the outputs of `default`. */
const RERUN_CASE_NAMES = ['check', 'keep-mtime', 'video'];
const FILES_PER_DIRECTORY = 100;

/** Nine files in ten are JPEGs that each of the three filters leaves out. */
async function writeSmallFiles(directory: string, fileCount: number): Promise<void> {
  const png = await cropSample(24, 16).toBuffer();
  const jpeg = await cropSample(32, 16).withDensity(144).jpeg().toBuffer();
  for (let index = 0; index < fileCount; index++) {
    const subdirectory = join(directory, String(Math.floor(index / FILES_PER_DIRECTORY)));
    if (index % FILES_PER_DIRECTORY === 0) mkdirSync(subdirectory, { recursive: true });
    const [extension, bytes] = index % 10 === 0 ? ['png', png] : ['jpg', jpeg];
    writeFileSync(join(subdirectory, `${index}.${extension}`), bytes);
  }
}

export async function measureOptions(fileCounts: number[], caseNames: string[]): Promise<void> {
  await using directory = await mkdtempDisposable(join(tmpdir(), 'crispen-bench-'));
  const getPath = (name: string, fileCount: number): string =>
    join(directory.path, `${name}-${fileCount}`);
  for (const fileCount of fileCounts) await writeSmallFiles(getPath('in', fileCount), fileCount);
  const printRow = printTable([
    'Options',
    ...fileCounts.map((count) => `${count} files`),
    'Peak memory',
  ]);
  const needsOutputs = caseNames.some((name) => RERUN_CASE_NAMES.includes(name));
  for (const [name, args] of Object.entries(OPTION_CASES)) {
    if (!caseNames.includes(name) && !(name === 'default' && needsOutputs)) continue;
    const isRerun = RERUN_CASE_NAMES.includes(name);
    const usages = await Array.fromAsync(fileCounts, (fileCount) => {
      const paths = [
        getPath('in', fileCount),
        '-o',
        getPath(isRerun ? 'default' : name, fileCount),
      ];
      return measureCommand('upscale', '--device', 'cpu', '--model', 'fast', ...paths, ...args);
    });
    printRow([
      (args.length > 0 ? `\`${args.join(' ')}\`` : 'None') + (isRerun ? ', all up to date' : ''),
      ...usages.map(({ seconds }) => `${seconds.toFixed(1)} s`),
      `${usages.at(-1)!.peakMegabytes.toFixed(0)} MB`,
    ]);
  }
}

/** Compares the PNGs of --optimize with the default ones, at ×2. */
export async function measureOptimize(imagePaths: string[]): Promise<void> {
  await using directory = await mkdtempDisposable(join(tmpdir(), 'crispen-bench-'));
  const printRow = printTable(['Options', 'Time', 'Input', 'Output']);
  const sumSizes = (paths: string[]): number =>
    paths.reduce((sum, path) => sum + statSync(path).size, 0);
  const [defaultPaths, optimizedPaths] = await Array.fromAsync(
    [[], ['--optimize']],
    async (args) => {
      const output = join(directory.path, String(args.length));
      const { seconds } = await measureCommand(
        'upscale',
        '--device',
        'cpu',
        ...imagePaths,
        '-o',
        output,
        ...args,
      );
      const paths = readdirSync(output)
        .sort()
        .map((name) => join(output, name));
      const sizes = [imagePaths, paths].map((files) => formatByteCount(sumSizes(files)));
      printRow([args[0] ?? 'None', `${seconds.toFixed(1)} s`, ...sizes]);
      return paths;
    },
  );
  const psnrs: number[] = [];
  let lostColourCount = 0;
  for (const [index, path] of optimizedPaths.entries()) {
    const [expected, actual] = await Promise.all(
      [defaultPaths[index], path].map((file) =>
        toRaster(sharp(file, { ignoreIcc: true }).removeAlpha()),
      ),
    );
    if ((await sharp(path).metadata()).isPalette) psnrs.push(computeRgbPsnr(actual, expected));
    lostColourCount += findFlatColours(expected).difference(findFlatColours(actual)).size;
  }
  const percentage = (100 * sumSizes(optimizedPaths)) / sumSizes(defaultPaths);
  printTable(['Bytes', 'With a palette', 'Lowest PSNR', 'Median PSNR', 'Flat colours changed'])([
    `${percentage.toFixed(1)}%`,
    `${psnrs.length} of ${optimizedPaths.length}`,
    ...[Math.min(...psnrs), computeMedian(psnrs) ?? Infinity].map(
      (psnr) => `${psnr.toFixed(1)} dB`,
    ),
    String(lostColourCount),
  ]);
}
