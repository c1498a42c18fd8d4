/** Generates the training corpus: npm run corpus -- [--screenshots DIRECTORY...] */
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Command } from 'commander';
import { drawHintedPairs } from './hinted.ts';
import { drawInterfacePairs } from './interfaces.ts';
import type { CorpusOptions } from './pairs.ts';
import { drawRulePairs } from './rules.ts';

const command = new Command('npm run corpus --')
  .option('-o, --output <directory>', 'the output directory, which must not exist', 'corpus')
  .option('--seed <n>', 'the random seed; equal seeds give equal pairs', Number, 1)
  .option('--size <factor>', 'multiplies the number of pairs', Number, 1)
  .option('--screenshots <directory...>', 'directories of real PNG screenshots', [])
  .option('--python <path>', 'the Python interpreter of models/environment.yml', '.venv/bin/python')
  .parse();
const { output, seed, size, screenshots, python } = command.opts<{
  output: string;
  seed: number;
  size: number;
  screenshots: string[];
  python: string;
}>();

if (existsSync(output)) {
  command.error(`output directory ${output} already exists: remove it, or pass another with -o`);
}

await using temporaryDirectory = await mkdtempDisposable(join(tmpdir(), 'crispen-corpus-'));
const options: CorpusOptions = {
  outputDirectory: output,
  seed,
  pairCountFactor: size,
  temporaryDirectory: temporaryDirectory.path,
};
const startTimeMs = performance.now();

async function runTimed(label: string, callback: () => Promise<unknown>): Promise<void> {
  await callback();
  console.log(`${label} done at ${Math.round((performance.now() - startTimeMs) / 1000)} s`);
}

async function selectScreenshots(): Promise<void> {
  const args = ['-m', 'models.corpus.select_screenshots', output, ...screenshots];
  process.stderr.write((await promisify(execFile)(python, args)).stderr);
}

for (const sourceName of ['hinted', 'identifiers', 'interface', 'rules']) {
  await mkdir(join(output, sourceName), { recursive: true });
}
await Promise.all([
  runTimed('hinted pairs', () => drawHintedPairs(options, 'hinted', python)),
  runTimed('identifier pairs', () => drawHintedPairs(options, 'identifiers', python)),
  runTimed('interface pairs', () => drawInterfacePairs(options)),
  runTimed('rule pairs', () => drawRulePairs(options)),
  runTimed('screenshots', selectScreenshots),
]);
