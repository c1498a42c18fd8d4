/** Measures the word errors of Copy Text: npm run bench:ocr -- DIRECTORY [--method NAME...] */
import { readFile } from 'node:fs/promises';
import { Command } from 'commander';
import sharp from 'sharp';
import { flattenOnWhite } from '../../electron/codecs/pixels.ts';
import { TextRecogniser, type RasterUpscaler } from '../../electron/ocr/recogniser.ts';
import type { Raster } from '../../electron/shared/raster.ts';
import { scaleSize } from '../../electron/shared/scale-mapping.ts';
import { DEFAULT_MODEL } from '../../electron/shared/shipped-models.ts';
import { createUpscaler } from '../../electron/upscaler/upscaler.ts';
import { resampleRaster } from '../../models/corpus/resample.ts';
import { applyCall, applyJpeg } from './degradations.ts';
import { computeEditDistance, splitWords } from './ocr.ts';
import { printTable, runBenchmark } from './report.ts';
import { findSuites } from './suites.ts';

const INPUTS: Record<string, (image: Raster) => Raster | Promise<Raster>> = {
  drawn: (image) => image,
  jpeg: applyJpeg,
  stretched: (image) => resampleRaster(image, scaleSize(image, 1.25), 'bilinear'),
  call: applyCall,
};

const BASELINES: Record<string, RasterUpscaler> = {
  none: { upscaleRaster: async (raster) => raster },
  bicubic: {
    upscaleRaster: async (raster, { scale }) =>
      resampleRaster(raster, scaleSize(raster, scale), 'bicubic'),
  },
};

async function measureWordErrors(
  directory: string,
  options: { method: string[]; input: string[] },
): Promise<void> {
  await using resources = new AsyncDisposableStack();
  const recogniser = resources.use(new TextRecogniser());
  const upscalers: RasterUpscaler[] = [];
  for (const model of options.method) {
    upscalers.push(
      BASELINES[model] ?? resources.use(await createUpscaler({ model, device: 'cpu' })),
    );
  }
  const images = findSuites(directory).flatMap((suite) => suite.transcribedImages ?? []);
  const printRow = printTable(['Input', 'Words', ...options.method]);
  for (const inputName of options.input) {
    const errorCounts = upscalers.map(() => 0);
    let wordCount = 0;
    for (const { imagePath, textPath } of images) {
      const expectedWords = splitWords(await readFile(textPath, 'utf8'));
      const input = await INPUTS[inputName](await flattenOnWhite(sharp(imagePath)));
      for (const [index, upscaler] of upscalers.entries()) {
        const { text } = await recogniser.recogniseText(input, upscaler);
        errorCounts[index] += computeEditDistance(splitWords(text), expectedWords);
      }
      wordCount += expectedWords.length;
    }
    const rates = errorCounts.map(
      (errorCount) => `${((100 * errorCount) / wordCount).toFixed(2)}%`,
    );
    printRow([inputName, `${wordCount}`, ...rates]);
  }
}

await runBenchmark(
  new Command('npm run bench:ocr --')
    .argument('<directory>', 'a suite with a NAME.txt beside each NAME_x1.png')
    .option('--method <name...>', 'none, bicubic or a model', [
      ...Object.keys(BASELINES),
      DEFAULT_MODEL,
    ])
    .option('--input <name...>', 'the copies of each image to read', Object.keys(INPUTS))
    .action(measureWordErrors),
);
