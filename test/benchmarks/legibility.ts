/** Measures character errors in small text: npm run bench:legibility -- [--model NAME...] */
import { availableParallelism } from 'node:os';
import { Command } from 'commander';
import pLimit from 'p-limit';
import { Engine } from '../../electron/engine/engine.ts';
import { loadModel } from '../../electron/engine/models/load-model.ts';
import { getOutputSize } from '../../electron/shared/scale-mapping.ts';
import { NETWORK_MODELS } from '../../electron/shared/shipped-models.ts';
import { Random } from '../../models/corpus/random.ts';
import { resampleRaster } from '../../models/corpus/resample.ts';
import { DEGRADATIONS } from './degradations.ts';
import { findMatches } from './ocr.ts';
import { generatePages, recogniseLines, renderPage, type TextPage } from './random-text.ts';
import { printTable, runBenchmark } from './report.ts';

const SCALE = 4;
const FONT_SIZES = [5, 6, 7, 8, 9, 10, 11, 12, 13, 14];
/** In pixels. */
const MIN_LEGIBLE_SIZE = 8;

/** Records, for each character of one page under one degradation, whether OCR recognised it. */
interface OcrResult {
  fontSize: number;
  degradationName: string;
  bicubicMatches: boolean[];
  /** One list for each model, then one for the ground truth. */
  methodMatches: boolean[][];
}

const splitCharacters = (text = ''): string[] => [...text.replace(/\s/g, '')];

async function recognisePage(page: TextPage, engines: Engine[]): Promise<OcrResult[]> {
  const [doubleSizeImage, groundTruth] = await Promise.all(
    [2, SCALE].map((scale) => renderPage(page, scale)),
  );
  const images = [groundTruth];
  for (const degradeImage of Object.values(DEGRADATIONS)) {
    const input = await degradeImage(doubleSizeImage);
    images.push(resampleRaster(input, getOutputSize(input, SCALE), 'bicubic'));
    for (const engine of engines) images.push(await engine.upscaleRaster(input, SCALE));
  }
  const [groundTruthMatches, ...matches] = (await recogniseLines(page, images)).map((lines) =>
    page.lines.flatMap((line, i) => findMatches(splitCharacters(lines[i]), splitCharacters(line))),
  );
  return Object.keys(DEGRADATIONS).map((degradationName) => {
    const [bicubicMatches, ...modelMatches] = matches.splice(0, engines.length + 1);
    const methodMatches = [...modelMatches, groundTruthMatches];
    return { fontSize: page.fontSize, degradationName, bicubicMatches, methodMatches };
  });
}

/** Returns the character count, bicubic's error rate, and "lost / gained" for each other method. */
function summariseResults(results: OcrResult[]): string[] {
  const bicubicMatches = results.flatMap((result) => result.bicubicMatches);
  const formatPercentage = (count: number): string =>
    `${((100 * count) / bicubicMatches.length).toFixed(2)}%`;
  const cells = results[0].methodMatches.map((_, methodIndex) => {
    const matches = results.flatMap(({ methodMatches }) => methodMatches[methodIndex]);
    const lostCount = matches.filter((isCorrect, i) => bicubicMatches[i] && !isCorrect).length;
    const gainedCount = matches.filter((isCorrect, i) => isCorrect && !bicubicMatches[i]).length;
    return `${lostCount} (${formatPercentage(lostCount)}) / ${gainedCount}`;
  });
  const errorCount = bicubicMatches.filter((isCorrect) => !isCorrect).length;
  return [`${bicubicMatches.length}`, formatPercentage(errorCount), ...cells];
}

async function measureLegibility(options: {
  model: string[];
  lines: number;
  seed: number;
}): Promise<void> {
  await using resources = new AsyncDisposableStack();
  const engines: Engine[] = [];
  for (const name of options.model) {
    engines.push(resources.use(await Engine.open(await loadModel(name), 'cpu')));
  }
  const random = new Random(options.seed, 'legibility');
  const pages = FONT_SIZES.flatMap((size) => generatePages(random, size, options.lines));
  const resultsByPage = await pLimit(availableParallelism()).map(pages, (page) =>
    recognisePage(page, engines),
  );
  const results = resultsByPage.flat();

  const methodHeaders = [...options.model, 'ground truth'].map((name) => `${name}, lost / gained`);
  const printRow = printTable(['Text', 'Characters', 'bicubic, errors', ...methodHeaders]);
  const printGroup = (label: string, group: OcrResult[]): void =>
    printRow([label, ...summariseResults(group)]);
  for (const [fontSize, group] of Map.groupBy(results, (result) => result.fontSize)) {
    printGroup(`${fontSize} px`, group);
  }
  const legibleResults = results.filter(({ fontSize }) => fontSize >= MIN_LEGIBLE_SIZE);
  for (const [name, group] of Map.groupBy(legibleResults, (result) => result.degradationName)) {
    printGroup(`${name}, ≥ ${MIN_LEGIBLE_SIZE} px`, group);
  }
  printGroup(`All, ≥ ${MIN_LEGIBLE_SIZE} px`, legibleResults);
  printGroup('All', results);
}

await runBenchmark(
  new Command('npm run bench:legibility --')
    .option('--model <name|directory...>', 'the models to measure', NETWORK_MODELS)
    .option('--lines <n>', 'the number of 24-character lines on each page', Number, 1)
    .option('--seed <n>', 'the random seed of the text', Number, 1)
    .action(measureLegibility),
);
