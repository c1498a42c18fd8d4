/** Splits the single-core time of one ×2 upscale into inference, other engine code and codecs. */
import { readFile } from 'node:fs/promises';
import type { InferenceSession } from 'onnxruntime-node';
import { encodeImage } from '../../electron/codecs/encode.ts';
import { openImage } from '../../electron/codecs/open-image.ts';
import { createTileUpscaler } from '../../electron/engine/methods/create-tile-upscaler.ts';
import { loadModel } from '../../electron/engine/models/load-model.ts';
import { ort } from '../../electron/engine/runtime.ts';
import { getPackagePath } from '../../electron/platform/package-root.ts';
import { splitIntoTiles } from '../../electron/shared/geometry.ts';
import { createBlankRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { getOutputSize } from '../../electron/shared/scale-mapping.ts';
import { measureSeconds, printTable } from './report.ts';

const SCALE = 2;
const TILE_SIDE = 256;

interface InferenceTotals {
  encoderSeconds: number;
  decoderSeconds: number;
  encodedPointCount: number;
}

/** Accumulates the time of every ONNX session on this thread, until the result is disposed. */
function instrumentSessions(): InferenceTotals & Disposable {
  const { prototype } = ort.InferenceSession as unknown as { prototype: InferenceSession };
  const runSession = prototype.run;
  const totals = { encoderSeconds: 0, decoderSeconds: 0, encodedPointCount: 0 };
  prototype.run = async function (feeds: InferenceSession.FeedsType) {
    const startTimeMs = performance.now();
    const outputs = await runSession.call(this, feeds, {});
    // Only the encoder has the input `windows`, with one row for each point.
    totals[feeds.windows ? 'encoderSeconds' : 'decoderSeconds'] +=
      (performance.now() - startTimeMs) / 1000;
    totals.encodedPointCount += feeds.windows?.dims[0] ?? 0;
    return outputs;
  };
  return Object.assign(totals, { [Symbol.dispose]: () => void (prototype.run = runSession) });
}

async function readParameterCount(modelName: string): Promise<number> {
  const manifest = await readFile(getPackagePath('models', modelName, 'manifest.json'), 'utf8');
  return (JSON.parse(manifest) as { parameters: number }).parameters;
}

export async function reportProfiles(modelNames: string[], imagePath: string): Promise<void> {
  const printRow = printTable([
    'Model',
    'Encoder',
    'Decoder',
    'Our code',
    'Codecs',
    'Encoder, GOP/s',
  ]);
  for (const modelName of modelNames) {
    const upscaler = await createTileUpscaler(await loadModel(modelName), 'cpu');
    const [page] = (await openImage(await readFile(imagePath))).pages;
    const source = toRasterRegion((await page.decodePage()).raster);
    const target = toRasterRegion(
      createBlankRaster(getOutputSize(source, SCALE), source.channels, source.data),
    );
    using totals = instrumentSessions();
    const engineSeconds = await measureSeconds(async () => {
      for (const tile of splitIntoTiles(source, TILE_SIDE)) {
        await upscaler.upscaleTile(source, tile, [
          { target, mapping: { inputSize: source, outputSize: target } },
        ]);
      }
    });
    const codecSeconds = await measureSeconds(async () => {
      await page.decodePage();
      await encodeImage({ raster: target }, 'png');
    });

    const { encoderSeconds, decoderSeconds, encodedPointCount } = totals;
    const otherSeconds = engineSeconds - encoderSeconds - decoderSeconds;
    const percentages = [encoderSeconds, decoderSeconds, otherSeconds, codecSeconds].map(
      (seconds) => `${Math.round((100 * seconds) / (engineSeconds + codecSeconds))}%`,
    );
    // Nearly all parameters belong to the encoder. Each costs a multiply and an add per point.
    const operationCount = 2 * (await readParameterCount(modelName)) * encodedPointCount;
    printRow([modelName, ...percentages, (operationCount / encoderSeconds / 1e9).toFixed(0)]);
  }
}
