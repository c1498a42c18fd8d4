/** Writes a comparison sheet: npm run crops -- -o SHEET.png IMAGE:X,Y,W,H... */
import { Command } from 'commander';
import sharp, { type OverlayOptions } from 'sharp';
import { createSharpImage, flattenOnWhite } from '../../electron/codecs/pixels.ts';
import { Engine } from '../../electron/engine/engine.ts';
import { loadModel } from '../../electron/engine/models/load-model.ts';
import { getOutputSize } from '../../electron/shared/scale-mapping.ts';
import { DEFAULT_MODEL } from '../../electron/shared/shipped-models.ts';
import { resampleRaster } from '../../models/corpus/resample.ts';
import { Peer } from './peer.ts';
import { runBenchmark } from './report.ts';

const GAP_PIXELS = 8;

/** Each crop is a row. The columns are bicubic, each peer, and the model. */
async function writeComparisonSheet(
  cropSpecs: string[],
  options: { output: string; scale: number; model: string; peer: string[] },
): Promise<void> {
  const { scale } = options;
  const peers = await Promise.all(options.peer.map((path) => Peer.loadFile(path)));
  await using engine = await Engine.open(await loadModel(options.model), 'cpu');
  const cells: OverlayOptions[] = [];
  const sheetSize = { width: 0, height: -GAP_PIXELS };
  for (const cropSpec of cropSpecs) {
    const [, path, ...rectFields] = /^(.+):(\d+),(\d+),(\d+),(\d+)$/.exec(cropSpec) ?? [];
    if (!path) throw new Error(`expected IMAGE:X,Y,W,H, got ${cropSpec}`);
    const [left, top, width, height] = rectFields.map(Number);
    const input = await flattenOnWhite(sharp(path).extract({ left, top, width, height }));
    const cellSize = getOutputSize(input, scale);
    const outputs = [resampleRaster(input, cellSize, 'bicubic')];
    for (const method of [...peers, engine]) outputs.push(await method.upscaleRaster(input, scale));
    for (const [columnIndex, output] of outputs.entries()) {
      const position = {
        left: columnIndex * (cellSize.width + GAP_PIXELS),
        top: sheetSize.height + GAP_PIXELS,
      };
      cells.push({ ...position, input: await createSharpImage(output).png().toBuffer() });
      sheetSize.width = Math.max(sheetSize.width, position.left + cellSize.width);
    }
    sheetSize.height += cellSize.height + GAP_PIXELS;
  }
  await sharp({ create: { ...sheetSize, channels: 4, background: 'transparent' } })
    .composite(cells)
    .toFile(options.output);
}

await runBenchmark(
  new Command('npm run crops --')
    .argument('<image:x,y,w,h...>', 'an image and a rectangle in it, in pixels')
    .requiredOption('-o, --output <file>', 'the image file to write')
    .option('--scale <n>', 'the scale factor', Number, 4)
    .option('--model <name|directory>', 'the model to show', DEFAULT_MODEL)
    .option('--peer <file...>', 'ONNX models to compare with', [])
    .action(writeComparisonSheet),
);
