/** Measures time and memory against the file count: npm run bench:batch -- IMAGE... */
import { mkdir, mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import sharp from 'sharp';
import { Random } from '../../models/corpus/random.ts';
import { measureOptimize, measureOptions, OPTION_CASES } from './batch-options.ts';
import { measureCommand } from './command.ts';
import { printTable, runBenchmark } from './report.ts';

/** Larger batches repeat the same crops, so that the mean work per file is constant. */
const DISTINCT_CROP_COUNT = 100;

async function createRandomCrop(imagePaths: string[], cropIndex: number): Promise<Buffer> {
  const random = new Random('batch', cropIndex);
  const image = sharp(random.pickItem(imagePaths));
  const imageSize = await image.metadata();
  const width = Math.min(imageSize.width, random.nextInteger(300, 1000));
  const height = Math.min(imageSize.height, random.nextInteger(200, 700));
  const left = random.nextInteger(0, imageSize.width - width);
  const top = random.nextInteger(0, imageSize.height - height);
  return image.extract({ left, top, width, height }).png().toBuffer();
}

async function measureBatches(imagePaths: string[], fileCounts: number[]): Promise<void> {
  const printRow = printTable(['Files', 'Time', 'Per file', 'Cores used', 'Peak memory', 'Rerun']);
  for (const fileCount of fileCounts) {
    await using temporaryDirectory = await mkdtempDisposable(join(tmpdir(), 'crispen-bench-'));
    const inputDirectory = join(temporaryDirectory.path, 'input');
    const outputDirectory = join(temporaryDirectory.path, 'output');
    for (let index = 0; index < fileCount; index++) {
      const directory = join(inputDirectory, String(Math.floor(index / DISTINCT_CROP_COUNT)));
      await mkdir(directory, { recursive: true });
      const png = await createRandomCrop(imagePaths, index % DISTINCT_CROP_COUNT);
      await writeFile(join(directory, `${index}.png`), png);
    }
    const args = ['upscale', '--device', 'cpu', inputDirectory, '-o', outputDirectory];
    const { seconds, cpuSeconds, peakMegabytes } = await measureCommand(...args);
    const rerunUsage = await measureCommand(...args);
    printRow([
      String(fileCount),
      `${seconds.toFixed(1)} s`,
      `${((1000 * seconds) / fileCount).toFixed(0)} ms`,
      (cpuSeconds / seconds).toFixed(2),
      `${peakMegabytes.toFixed(0)} MB`,
      `${rerunUsage.seconds.toFixed(1)} s`,
    ]);
  }
}

interface Flags {
  section: 'screenshots' | 'options' | 'optimize';
  files?: string[];
  only: string[];
}

function runSection(imagePaths: string[], { section, files, only }: Flags): Promise<void> {
  if (section === 'options') return measureOptions(files?.map(Number) ?? [10, 10_000], only);
  if (imagePaths.length === 0) throw new Error(`expected screenshots for the section ${section}`);
  if (section === 'optimize') return measureOptimize(imagePaths);
  return measureBatches(imagePaths, files?.map(Number) ?? [100, 1000]);
}

await runBenchmark(
  new Command('npm run bench:batch --')
    .argument('[image...]', 'screenshots, which the section options does not need')
    .addOption(
      new Option('--section <name>', 'what to measure')
        .choices(['screenshots', 'options', 'optimize'])
        .default('screenshots'),
    )
    .option('--files <n...>', 'the file counts (default: 100 1000, or 10 10000 for options)')
    .addOption(
      new Option('--only <option...>', 'the cases of the section options')
        .choices(Object.keys(OPTION_CASES))
        .default(Object.keys(OPTION_CASES)),
    )
    .action(runSection),
);
