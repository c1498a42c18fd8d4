/** Measures the error of the app's estimate of a PNG's size: node test/benchmarks/file-size.ts SCREENSHOT... */
import { readFile } from 'node:fs/promises';
import { createUpscaler } from '../../electron/index.ts';
import { estimateCompressedSize } from '../../electron/services/compressed-size.ts';
import { estimateFileSize } from '../../electron/shared/file-size.ts';
import { createCompactCopy } from '../../electron/shared/raster.ts';
import { readRaster } from '../support/images.ts';
import { computeMedian, printTable } from './report.ts';

await using upscaler = await createUpscaler({ device: 'cpu' });
const printRow = printTable([
  'Scale',
  'Median error',
  'Estimate ÷ size: least',
  'Median',
  'Greatest',
]);
for (const scale of [1, 2, 4]) {
  const ratios = [];
  for (const path of process.argv.slice(2)) {
    const bytes = await readFile(path);
    const compressedByteCount = estimateCompressedSize(createCompactCopy(await readRaster(bytes)));
    const output = await upscaler.upscaleBytes(bytes, { scale, format: 'png' });
    ratios.push(estimateFileSize(compressedByteCount, scale) / output.length);
  }
  const medianError = computeMedian(ratios.map((ratio) => Math.abs(ratio - 1)));
  const spread = [Math.min(...ratios), computeMedian(ratios), Math.max(...ratios)];
  printRow([
    `×${scale}`,
    `${Math.round(100 * medianError)}%`,
    ...spread.map((ratio) => ratio.toFixed(2)),
  ]);
}
