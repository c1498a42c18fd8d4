/** Measures the engine's output quality: npm run evaluate -- DIRECTORY [--peer FILE.onnx...] */
import { Command, Option } from 'commander';
import { Engine } from '../../electron/engine/engine.ts';
import { loadModel } from '../../electron/engine/models/load-model.ts';
import { toFloatModel } from '../../electron/engine/models/model.ts';
import { DEVICES, type Device } from '../../electron/shared/devices.ts';
import { getOutputSize } from '../../electron/shared/scale-mapping.ts';
import { DEFAULT_MODEL } from '../../electron/shared/shipped-models.ts';
import { resampleRaster } from '../../models/corpus/resample.ts';
import { Peer } from './peer.ts';
import { printTable, runBenchmark } from './report.ts';
import { compareSearchOrders } from './search-order.ts';
import { findSuites, hasScale, type Suite, type Upscaler } from './suites.ts';
import { computeWordErrorRates } from './word-errors.ts';

interface EvaluationOptions {
  model: string;
  device: Device;
  peer: string[];
  scale: string[];
  ocr: boolean;
  float: boolean;
}

const OCR_INPUT_SCALES = { 'As drawn': 1, 'Shrunk by half': 0.5 };

const upscaleBicubic: Upscaler = (image, scale) =>
  resampleRaster(image, getOutputSize(image, scale), 'bicubic');

/** Returns the mean PSNR of each upscaler, in dB. */
async function computeMeanPsnrs(
  suite: Suite,
  scale: number,
  upscalers: Upscaler[],
): Promise<number[]> {
  const means = upscalers.map(() => 0);
  for (const loadPair of suite.pairLoaders) {
    const { input, groundTruth } = await loadPair(scale);
    for (const [index, upscaleImage] of upscalers.entries()) {
      const psnr = suite.computePsnr(await upscaleImage(input, scale), groundTruth);
      means[index] += psnr / suite.pairLoaders.length;
    }
  }
  return means;
}

async function evaluateSuites(directory: string, options: EvaluationOptions): Promise<void> {
  const suites = findSuites(directory);
  const peers = await Promise.all(options.peer.map((path) => Peer.loadFile(path)));
  const model = await loadModel(options.model);
  await using engine = await Engine.open(
    options.float ? toFloatModel(model) : model,
    options.device,
  );
  const upscalers = [
    upscaleBicubic,
    ...[engine, ...peers].map((method): Upscaler => method.upscaleRaster.bind(method)),
  ];
  const names = [options.model, ...peers.map(({ name }) => name)];

  const gainHeaders = names.map((name) => `${name}, gain`);
  const printPsnrRow = printTable(['Suite', 'Images', 'Scale', 'bicubic, dB', ...gainHeaders]);
  for (const suite of suites) {
    for (const scale of options.scale.map(Number)) {
      if (!hasScale(suite, scale)) continue;
      const [bicubicPsnr, ...psnrs] = await computeMeanPsnrs(suite, scale, upscalers);
      const gains = psnrs.map((psnr) => psnr - bicubicPsnr);
      const cells = [bicubicPsnr, ...gains].map((decibels) => decibels.toFixed(2));
      printPsnrRow([suite.name, `${suite.pairLoaders.length}`, `×${scale}`, ...cells]);
    }
  }

  for (const { name, transcribedImages = [] } of options.ocr ? suites : []) {
    if (transcribedImages.length === 0) continue;
    const printErrorRow = printTable([`Word errors, ${name}`, 'bicubic', ...names]);
    for (const [label, inputScale] of Object.entries(OCR_INPUT_SCALES)) {
      const rates = await computeWordErrorRates(transcribedImages, inputScale, upscalers);
      printErrorRow([label, ...rates.map((rate) => `${(100 * rate).toFixed(2)}%`)]);
    }
  }

  if (model.method === 'examples') await compareSearchOrders(model, suites);
}

await runBenchmark(
  new Command('npm run evaluate --')
    .argument('<directory>', 'a suite, or a directory of suites')
    .option('--model <name|directory>', 'the model to evaluate', DEFAULT_MODEL)
    .addOption(
      new Option('--device <name>', 'the inference device').choices(DEVICES).default('cpu'),
    )
    .option('--float', 'use the float encoder on a CPU, to measure the loss from int8', false)
    .option('--peer <file...>', 'ONNX models to compare with', [])
    .option('--scale <n...>', 'the scales to evaluate', ['2', '4'])
    .option('--no-ocr', 'skip the word error rates, which need Tesseract')
    .action(evaluateSuites),
);
