import sharp from 'sharp';
import { expect, vi } from 'vitest';
import { toRaster } from '../../electron/codecs/pixels.ts';
import { Engine } from '../../electron/engine/engine.ts';
import { createTileUpscaler } from '../../electron/engine/methods/create-tile-upscaler.ts';
import { loadModel } from '../../electron/engine/models/load-model.ts';
import { ort } from '../../electron/engine/runtime.ts';
import { createBlankRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { scaleSize } from '../../electron/shared/scale-mapping.ts';
import { SHIPPED_MODELS } from '../../electron/shared/shipped-models.ts';
import { resampleRaster } from '../../models/corpus/resample.ts';
import { test } from '../support/fixtures.ts';
import {
  createRaster,
  cropSample,
  getMaxDifference,
  getPixel,
  readRaster,
  SAMPLE_PATH,
} from '../support/images.ts';
import { computeRgbPsnr } from '../support/metrics.ts';

/** PSNR over bicubic on the sample at ×2. Each is about 0.3 dB under the measured gain. */
const MIN_GAINS_DB = { fast: 3.75, quality: 7.35, best: 9.05, examples: 0.6 };

const sample = await readRaster(SAMPLE_PATH);

test('scale 1 returns the pixels unchanged', async ({ engine }) => {
  expect(getMaxDifference(await engine.upscaleRaster(sample, 1), sample)).toBe(0);
});

test.for(SHIPPED_MODELS)(
  '%s keeps its gain over bicubic on a downscaled screenshot',
  async (name) => {
    await using engine = await Engine.open(await loadModel(name), 'cpu');
    const input = resampleRaster(sample, { width: 320, height: 180 }, 'bicubic');
    const psnr = computeRgbPsnr(await engine.upscaleRaster(input, 2), sample);
    const bicubicPsnr = computeRgbPsnr(resampleRaster(input, sample, 'bicubic'), sample);
    expect(psnr - bicubicPsnr).toBeGreaterThan(MIN_GAINS_DB[name]);
  },
);

test('a compressed screenshot is restored at scale 1, and a stretched one at ×1.5', async ({
  networkEngines,
}) => {
  const groundTruth = await toRaster(cropSample(240, 120));
  const compressed = await readRaster(await cropSample(240, 120).jpeg({ quality: 50 }).toBuffer());
  const stretched = resampleRaster(
    resampleRaster(groundTruth, { width: 120, height: 60 }, 'box'),
    { width: 160, height: 80 },
    'bilinear',
  );
  const computeGain = (output, baseline) =>
    computeRgbPsnr(output, groundTruth) - computeRgbPsnr(baseline, groundTruth);
  for (const name of ['quality', 'best']) {
    const engine = networkEngines[name];
    const restored = await engine.upscaleRaster(compressed, 1, { restore: true });
    expect(computeGain(restored, compressed), name).toBeGreaterThan(2);
    const upscaled = await engine.upscaleRaster(stretched, 1.5);
    expect(
      computeGain(upscaled, resampleRaster(stretched, groundTruth, 'bicubic')),
      name,
    ).toBeGreaterThan(1.4);
  }
});

test('16-bit input gives the 8-bit output, with more precision', async ({ engine }) => {
  const input = await toRaster(cropSample(60, 30));
  const input16Bit = { ...input, data: Uint16Array.from(input.data, (value) => value * 257) };
  const output16Bit = await engine.upscaleRaster(input16Bit, 2);
  const roundedOutput = {
    ...output16Bit,
    data: Uint8Array.from(output16Bit.data, (value) => Math.round(value / 257)),
  };
  expect(getMaxDifference(roundedOutput, await engine.upscaleRaster(input, 2))).toBeLessThanOrEqual(
    1,
  );
  expect(output16Bit.data.some((value) => value % 257 !== 0)).toBe(true);
});

test('a transparent edge is sharp, and hidden colour leaves no halo', async ({ engine }) => {
  const renderDisc = (scale) => {
    const svg = `<svg width="${32 * scale}" height="${32 * scale}" viewBox="0 0 32 32"><circle cx="16" cy="16" r="11" fill="red"/></svg>`;
    return toRaster(sharp(Buffer.from(svg)));
  };
  const [disc, groundTruth] = await Promise.all([renderDisc(1), renderDisc(4)]);
  const discOnHiddenGreen = createRaster(32, 32, (x, y) =>
    getPixel(disc, x, y)[3] ? getPixel(disc, x, y) : [0, 255, 0, 0],
  );
  const output = await engine.upscaleRaster(discOnHiddenGreen, 4);
  const flattenAlpha = (image, background) =>
    createRaster(128, 128, (x, y) => {
      const [red, green, blue, alpha] = getPixel(image, x, y);
      return [red, green, blue].map((value) =>
        Math.round((value * alpha + background * (255 - alpha)) / 255),
      );
    });
  for (const background of [0, 255]) {
    const computePsnr = (image) =>
      computeRgbPsnr(flattenAlpha(image, background), flattenAlpha(groundTruth, background));
    const bicubicPsnr = computePsnr(resampleRaster(disc, groundTruth, 'bicubic'));
    expect(computePsnr(output)).toBeGreaterThan(bicubicPsnr + 4);
  }
  const outputOnHiddenBlack = await engine.upscaleRaster(disc, 4);
  expect(getMaxDifference(flattenAlpha(output, 0), flattenAlpha(outputOnHiddenBlack, 0))).toBe(0);
});

test('the edge of a shape on transparency keeps its colour', async ({ networkEngines }) => {
  for (const colour of [
    [255, 255, 255],
    [200, 30, 90],
  ]) {
    const getAlpha = (x, y) => 255 * Math.max(0, Math.min(1, 12.5 - Math.hypot(x - 16, y - 16)));
    const input = createRaster(32, 32, (x, y) =>
      getAlpha(x, y) >= 1 ? [...colour, getAlpha(x, y)] : [0, 0, 0, 0],
    );
    for (const engine of Object.values(networkEngines)) {
      const output = await engine.upscaleRaster(input, 3);
      const pixels = Array.from({ length: 96 * 96 }, (_, i) =>
        getPixel(output, i % 96, Math.floor(i / 96)),
      );
      const visibleColours = pixels
        .filter((rgba) => rgba[3] > 0)
        .map((rgba) => rgba.slice(0, 3).join());
      expect(new Set(visibleColours)).toEqual(new Set([colour.join()]));
    }
  }
});

test('several scales in one call equal separate calls', async ({
  engine,
  fastEngine,
  examplesEngine,
}) => {
  const opaque = await toRaster(cropSample(130, 14));
  const transparent = createRaster(24, 14, (x, y) => [
    ...getPixel(opaque, x, y).slice(0, 3),
    10 * x,
  ]);
  for (const [testedEngine, input, scales, options] of [
    // The tiles of ×9 are smaller than those of the other scales.
    [engine, opaque, [2, 1, 9, 1.5]],
    [fastEngine, opaque, [2, 9]],
    [fastEngine, transparent, [3, 1, 2], { restore: true }],
    [examplesEngine, transparent, [2, 3]],
  ]) {
    const outputs = await testedEngine.upscaleRasterToScales(input, scales, options);
    for (const [index, scale] of scales.entries()) {
      const expected = await testedEngine.upscaleRaster(input, scale, options);
      expect(getMaxDifference(outputs[index], expected), `×${scale}`).toBe(0);
    }
  }
});

test('several scales run the encoder once', async () => {
  const upscaler = await createTileUpscaler(await loadModel('fast'), 'cpu');
  const source = toRasterRegion(await toRaster(cropSample(40, 20)));
  const outputs = [2, 3].map((scale) => {
    const target = toRasterRegion(
      createBlankRaster(scaleSize(source, scale), source.channels, source.data),
    );
    return { target, mapping: { inputSize: source, outputSize: target } };
  });
  using run = vi.spyOn(ort.InferenceSession.prototype, 'run');
  await upscaler.upscaleTile(source, source, outputs);
  expect(run.mock.calls.map(([feeds]) => 'windows' in feeds)).toEqual([true, false, false]);
});

test('progress is reported after each tile, and ends at 1', async ({ engine }) => {
  const fractions = [];
  await engine.upscaleRaster(sample, 2, {
    tileSide: 180,
    onProgress: (fraction) => fractions.push(fraction),
  });
  expect(fractions).toEqual([1, 2, 3, 4, 5, 6, 7, 8].map((tileCount) => tileCount / 8));
});

test('aborting stops the call, and the engine stays usable', async ({ engine }) => {
  const controller = new AbortController();
  let reportCount = 0;
  const outputPromise = engine.upscaleRaster(sample, 2, {
    tileSide: 16,
    signal: controller.signal,
    onProgress: () => ++reportCount === 3 && controller.abort(new Error('aborted by the test')),
  });
  await expect(outputPromise).rejects.toThrow('aborted by the test');
  expect(reportCount).toBe(3);
  expect((await engine.upscaleRaster(sample, 1.5)).width).toBe(960);
});

test('concurrent calls give the same outputs as sequential calls', async ({ engine }) => {
  const input = await toRaster(cropSample(90, 60));
  const upscaleInput = (scale) => engine.upscaleRaster(input, scale, { tileSide: 20 });
  const [output2x, output3x] = await Promise.all([upscaleInput(2), upscaleInput(3)]);
  expect(getMaxDifference(output2x, await upscaleInput(2))).toBe(0);
  expect(getMaxDifference(output3x, await upscaleInput(3))).toBe(0);
});

test('disposing of the engine rejects a call in progress', async () => {
  let errorPromise;
  {
    await using engine = await Engine.open(await loadModel('quality'), 'cpu');
    errorPromise = engine.upscaleRaster(sample, 4, { tileSide: 16 }).catch((error) => error);
  }
  expect(await errorPromise).toMatchObject({ code: 'CLOSED', message: 'the engine is closed' });
});

test("a raster whose data length doesn't match its size is rejected", async ({ engine }) => {
  await expect(engine.upscaleRaster({ ...sample, height: 361 }, 2)).rejects.toThrow(
    'expected 640×361×3',
  );
});

test('upscaleChangedTiles recomputes only the change, and equals a full upscale', async ({
  engine,
}) => {
  const previous = await readRaster(SAMPLE_PATH);
  const current = { ...previous, data: Uint8Array.from(previous.data) };
  const output = await engine.upscaleRaster(previous, 2.5);
  expect(await engine.upscaleChangedTiles(output, previous, current)).toBeUndefined();
  // The change is at the common corner of four tiles.
  current.data.fill(
    90,
    (255 * current.width + 254) * current.channels,
    (255 * current.width + 258) * current.channels,
  );
  const changedRect = await engine.upscaleChangedTiles(output, previous, current);
  expect(Math.max(changedRect.width, changedRect.height)).toBeLessThan(100);
  expect(getMaxDifference(output, await engine.upscaleRaster(current, 2.5))).toBeLessThanOrEqual(1);
});
