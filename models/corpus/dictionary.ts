/** Builds the shipped dictionary: npm run dictionary -- [--corpus DIRECTORY] [-o FILE] [--paper] */
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Command } from 'commander';
import { buildDictionary, readFlattenedImage } from '../../electron/batch/learn.ts';
import {
  DEFAULT_LEARNING_OPTIONS,
  DictionaryBuilder,
} from '../../electron/engine/methods/examples/dictionary-builder.ts';
import { EXAMPLES_DICTIONARY_PATH } from '../../electron/engine/models/load-model.ts';
import { cropRaster, toRasterRegion, type Raster } from '../../electron/shared/raster.ts';
import { listFiles } from './images.ts';
import { resampleRaster } from './resample.ts';

const SCALE = 4;
/** The limit applies to each source directory. */
const MAX_IMAGE_COUNT = 1000;
/** Each source directory's fraction of the collected pairs. */
const SOURCE_FRACTIONS = { interface: 0.42, hinted: 0.42, standard: 0.15, rules: 0.01 };

const { corpus, output, paper } = new Command('npm run dictionary --')
  .option('--corpus <directory>', 'the output directory of `npm run corpus`', 'corpus')
  .option('-o, --output <file>', 'the dictionary file to write', EXAMPLES_DICTIONARY_PATH)
  .option('--paper', "use the paper's settings, for comparison", false)
  .parse()
  .opts<{ corpus: string; output: string; paper: boolean }>();

// maxEntryCount fills 3 MB. A much larger maxPairCount favours edge entries over text entries.
const LEARNING_OPTIONS = {
  ...DEFAULT_LEARNING_OPTIONS,
  ...(paper ? { isPaper: true } : { maxPairCount: 140_000, maxEntryCount: 90_000 }),
};

function listGroundTruths(sourceName: string): string[] {
  const directory = join(corpus, sourceName);
  if (sourceName === 'standard') return existsSync(directory) ? listFiles(directory, '.webp') : [];
  // Rules have ground truth only at ×8, which holds the same detail as ×4.
  return listFiles(directory, sourceName === 'rules' ? '_x8.png' : `_x${SCALE}.png`);
}

/** Returns the input and the ground truth. A screenshot's input is its bicubic reduction. */
async function readPair(path: string): Promise<[Raster, Raster]> {
  const image = await readFlattenedImage(path);
  if (path.endsWith('.png'))
    return [await readFlattenedImage(path.replace(/\d\.png$/, '1.png')), image];
  const [width, height] = [image.width, image.height].map((side) => Math.floor(side / SCALE));
  const rect = { x: 0, y: 0, width: width * SCALE, height: height * SCALE };
  const groundTruth = cropRaster(toRasterRegion(image), rect);
  return [resampleRaster(groundTruth, { width, height }, 'bicubic'), groundTruth];
}

const builder = new DictionaryBuilder(LEARNING_OPTIONS);
for (const [sourceName, fraction] of Object.entries(SOURCE_FRACTIONS)) {
  const paths = listGroundTruths(sourceName);
  const selectedPaths = paths.filter(
    (_, index) => index % Math.ceil(paths.length / MAX_IMAGE_COUNT) === 0,
  );
  for (const path of selectedPaths) {
    builder.collectPairs(
      ...(await readPair(path)),
      (LEARNING_OPTIONS.maxPairCount * fraction) / selectedPaths.length,
    );
  }
}
const { file, entryCount } = await buildDictionary(builder, {});
await writeFile(output, file);
console.log(`${builder.pairCount} pairs, ${entryCount} entries, ${file.length} bytes`);
