import * as fc from 'fast-check';
import { describe, expect } from 'vitest';
import { toRaster } from '../../electron/codecs/pixels.ts';
import { Engine } from '../../electron/engine/engine.ts';
import { createTileUpscaler } from '../../electron/engine/methods/create-tile-upscaler.ts';
import { loadModel } from '../../electron/engine/models/load-model.ts';
import { toFloatModel } from '../../electron/engine/models/model.ts';
import { upscaleTileWithAlpha } from '../../electron/engine/pixels/transparency.ts';
import { getPackagePath } from '../../electron/platform/package-root.ts';
import { createSharedRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { getOutputSize } from '../../electron/shared/scale-mapping.ts';
import { NETWORK_MODELS } from '../../electron/shared/shipped-models.ts';
import { test } from '../support/fixtures.ts';
import {
  createRaster,
  cropSample,
  getMaxDifference,
  getPixel,
  readRaster,
} from '../support/images.ts';
import { computeRgbPsnr } from '../support/metrics.ts';

/** Against the float output, for each model with an int8 encoder. About 1.5 dB under the measured PSNR. */
const MIN_INT8_PSNRS_DB = { quality: 48, best: 51.9 };

const colours = fc.tuple(fc.nat(255), fc.nat(255), fc.nat(255));
const axes = fc.nat(1);
const untiledUpscalers = new Map();

/** Uses one tile, one call of the encoder and one call of the decoder. */
async function upscaleUntiled(model, input, scale) {
  if (!untiledUpscalers.has(model)) {
    const batchLimits = { getMaxPointCount: () => Infinity, maxOutputPixelCount: 2 ** 30 };
    untiledUpscalers.set(model, await createTileUpscaler(model, 'cpu', batchLimits));
  }
  const upscaler = untiledUpscalers.get(model);
  const output = createSharedRaster(getOutputSize(input, scale), input.channels, input.data);
  const [source, target] = [input, output].map(toRasterRegion);
  const mapping = { inputSize: input, outputSize: output };
  await upscaleTileWithAlpha(upscaler, model.margin, source, source, [{ target, mapping }]);
  return output;
}

async function expectNoSeams(engine, input, scale, options) {
  const tiled = await engine.upscaleRaster(input, scale, options);
  const untiled = await upscaleUntiled(engine.model, input, scale);
  expect(getMaxDifference(tiled, untiled)).toBeLessThanOrEqual(1);
}

const referenceInput = await readRaster(getPackagePath('models/training/reference-input.png'));

/** Returns PyTorch's float output for referenceInput. */
const readReferenceOutput = (modelName, scale) =>
  readRaster(getPackagePath(`models/${modelName}/reference/x${scale}.png`));

test.for(NETWORK_MODELS)('in float, %s agrees with PyTorch', async (name) => {
  await using engine = await Engine.open(toFloatModel(await loadModel(name)), 'cpu');
  for (const scale of [2, 3.3, 10]) {
    const output = await engine.upscaleRaster(referenceInput, scale);
    expect(getMaxDifference(output, await readReferenceOutput(name, scale))).toBeLessThanOrEqual(1);
  }
});

test.for(Object.entries(MIN_INT8_PSNRS_DB))(
  'in int8, %s has a PSNR over %d dB against float',
  async ([name, minPsnr], { networkEngines }) => {
    const engine = networkEngines[name];
    expect(engine.model.manifest.sha256['encoder-int8']).toBeDefined();
    const output = await engine.upscaleRaster(referenceInput, 2);
    expect(computeRgbPsnr(output, await readReferenceOutput(name, 2))).toBeGreaterThan(minPsnr);
  },
);

describe.each(NETWORK_MODELS)('%s', (name) => {
  test.for([1, 2, 3.3])(
    'has no seams in a compressed image at ×%d',
    async (scale, { networkEngines }) => {
      const input = await readRaster(await cropSample(70, 40).jpeg({ quality: 50 }).toBuffer());
      await expectNoSeams(networkEngines[name], input, scale, { tileSide: 24, restore: true });
    },
  );

  test.for([1, 2, 8])(
    'keeps flat colour and a rule exact at ×%d',
    async (scale, { networkEngines }) => {
      const drawRule = (zoom) =>
        createRaster(15 * zoom, 15 * zoom, (x) =>
          Math.floor(x / zoom) === 7 ? [90, 20, 200] : [3, 127, 254],
        );
      const output = await networkEngines[name].upscaleRaster(drawRule(1), scale, {
        restore: true,
      });
      expect(getMaxDifference(output, drawRule(scale))).toBe(0);
    },
  );
});

describe.each([1.25, 2, 3.3, 10])('tiled equals untiled at ×%d', (scale) => {
  test.for([
    [1, 1, 1],
    [61, 1, 7],
    [1, 53, 7],
    [2, 3, 1],
    [23, 17, 3],
    [97, 61, 16],
  ])('%i×%i in tiles of %i', async ([width, height, tileSide], { engine }) => {
    await expectNoSeams(engine, await toRaster(cropSample(width, height)), scale, { tileSide });
  });

  test('with the default tile side', async ({ engine }) => {
    await expectNoSeams(engine, await toRaster(cropSample(scale > 4 ? 121 : 401, 271)), scale);
  });

  test('where only some tiles have transparency', async ({ engine }) => {
    const text = await toRaster(cropSample(60, 30));
    const input = createRaster(60, 30, (x, y) => [
      ...getPixel(text, x, y),
      x + y < 20 ? 12 * x : 255,
    ]);
    await expectNoSeams(engine, input, scale, { tileSide: 8 });
  });
});

test('tiled equals untiled for noise, at any scale', async ({ engine }) => {
  const sides = fc.integer({ min: 1, max: 20 });
  const noise = fc.uint8Array({ minLength: 1200, maxLength: 1200 });
  const scales = fc.double({ min: 1.5, max: 36, noNaN: true });
  const checkNoise = (width, height, tileSide, data, scale) => {
    const input = { width, height, channels: 3, data: data.subarray(0, width * height * 3) };
    return expectNoSeams(engine, input, scale, { tileSide });
  };
  await fc.assert(fc.property(sides, sides, sides, noise, scales, checkNoise), {
    seed: 1,
    numRuns: 25,
  });
});

describe.each([1.25, 2, 3.3, 10, 36])('flat colour is bit-exact at ×%d', (scale) => {
  test.for([
    ['8-bit', [3, 127, 254], Uint8Array],
    ['16-bit', [1, 30001, 65534], Uint16Array],
    ['translucent', [201, 17, 94, 5], Uint8Array],
    ['16-bit translucent', [60001, 17, 30003, 999], Uint16Array],
    ['fully transparent', [255, 255, 255, 0], Uint8Array],
  ])('%s', async ([, colour, SampleArray], { engine }) => {
    const createFlatRaster = (width, height) =>
      createRaster(width, height, () => colour, SampleArray);
    const output = await engine.upscaleRaster(createFlatRaster(9, 7), scale);
    expect(getMaxDifference(output, createFlatRaster(output.width, output.height))).toBe(0);
  });
});

test('flat colour is bit-exact at two or more pixels from text', async ({ engine }) => {
  const text = await toRaster(cropSample(30, 10));
  const background = [250, 243, 221];
  const input = createRaster(30, 20, (x, y) => (y < 10 ? getPixel(text, x, y) : background));
  const output = await engine.upscaleRaster(input, 4);
  const bottomRows = { ...output, height: 36, data: output.data.subarray(44 * 120 * 3) };
  const expected = createRaster(120, 36, () => background);
  expect(getMaxDifference(bottomRows, expected)).toBe(0);
});

test('a 1 px rule of any colour keeps its width and colour exactly', async ({ engine }) => {
  const checkRule = async (foreground, background, axis, scale, tileSide) => {
    const drawRule = (zoom) =>
      createRaster(15 * zoom, 15 * zoom, (...position) =>
        Math.floor(position[axis] / zoom) === 7 ? foreground : background,
      );
    const output = await engine.upscaleRaster(drawRule(1), scale, { tileSide });
    expect(getMaxDifference(output, drawRule(scale))).toBe(0);
  };
  const [scales, tileSides] = [fc.integer({ min: 2, max: 16 }), fc.integer({ min: 3, max: 15 })];
  await fc.assert(fc.property(colours, colours, axes, scales, tileSides, checkRule), {
    seed: 1,
    numRuns: 60,
  });
});

test.for([
  ['an etched line', [240, 240, 160, 255, 240, 240]],
  ["a raised button's shadow", [212, 212, 128, 64, 240, 240]],
  ["a sunken field's shadow", [240, 240, 128, 64, 255, 255]],
])('%s keeps both of its tones exactly', async ([, greyValues], { networkEngines }) => {
  for (const axis of [0, 1]) {
    const drawBorder = (zoom) =>
      createRaster(20 * zoom, 20 * zoom, (...position) =>
        Array(3).fill(greyValues[Math.min(5, Math.max(0, Math.floor(position[axis] / zoom) - 7))]),
      );
    for (const engine of Object.values(networkEngines)) {
      const output = await engine.upscaleRaster(drawBorder(1), 3, { tileSide: 11 });
      expect(getMaxDifference(output, drawBorder(3))).toBe(0);
    }
  }
});

describe('between two fills', () => {
  const drawFills = (lineColour, zoom) =>
    createRaster(
      15 * zoom,
      15 * zoom,
      (_, y) =>
        [[255, 255, 255], lineColour, [200, 210, 230]][Math.sign(Math.floor(y / zoom) - 7) + 1],
    );

  test('a border is exact', async ({ engine }) => {
    const borderColour = [190, 210, 235];
    const output = await engine.upscaleRaster(drawFills(borderColour, 1), 4);
    expect(getMaxDifference(output, drawFills(borderColour, 4))).toBe(0);
  });

  test('an antialiased edge gets sharper', async ({ engine }) => {
    const output = await engine.upscaleRaster(drawFills([228, 233, 243], 1), 4);
    expect(getPixel(output, 30, 28)[0] - getPixel(output, 30, 31)[0]).toBeGreaterThan(20);
  });
});

test('at a fractional scale, a rule is blended only into the pixels that it partly covers', async ({
  engine,
  fastEngine,
}) => {
  const checkRule = async (foreground, background, axis, outputSide, tileSide, engineIndex) => {
    const scale = outputSide / 15;
    const input = createRaster(15, 15, (...position) =>
      position[axis] === 7 ? foreground : background,
    );
    const expected = createRaster(outputSide, outputSide, (...position) => {
      const overlap = Math.min(position[axis] + 1, 8 * scale) - Math.max(position[axis], 7 * scale);
      return background.map((value, c) =>
        Math.round(value + Math.max(0, overlap) * (foreground[c] - value)),
      );
    });
    const output = await [engine, fastEngine][engineIndex].upscaleRaster(input, scale, {
      tileSide,
    });
    expect(getMaxDifference(output, expected)).toBeLessThanOrEqual(1);
  };
  const outputSides = fc.integer({ min: 16, max: 130 });
  const tileSides = fc.integer({ min: 3, max: 15 });
  await fc.assert(
    fc.property(colours, colours, axes, outputSides, tileSides, fc.nat(1), checkRule),
    {
      seed: 1,
      numRuns: 40,
    },
  );
});

describe.each([2, 3, 4])("a table's grid keeps its crossings and corners at ×%i", (scale) => {
  test.for([
    ['grey on white', [212, 212, 212], [255, 255, 255]],
    ['low contrast', [240, 240, 240], [250, 250, 250]],
    ['grey on dark', [70, 70, 74], [30, 30, 30]],
    ['black on white', [0, 0, 0], [255, 255, 255]],
  ])('%s', async ([, foreground, background], { networkEngines }) => {
    const isForeground = (position) =>
      position.every((coordinate) => coordinate >= 5 && coordinate <= 45) &&
      position.some((coordinate) => coordinate % 20 === 5);
    const drawGrid = (zoom) =>
      createRaster(51 * zoom, 51 * zoom, (...position) =>
        isForeground(position.map((coordinate) => Math.floor(coordinate / zoom)))
          ? foreground
          : background,
      );
    for (const engine of Object.values(networkEngines)) {
      const output = await engine.upscaleRaster(drawGrid(1), scale);
      expect(getMaxDifference(output, drawGrid(scale))).toBe(0);
      // Tiles this small would take seconds with the margin of `best`.
      if (engine === networkEngines.best) continue;
      const tiled = await engine.upscaleRaster(drawGrid(1), scale, { tileSide: 3 });
      expect(getMaxDifference(tiled, output)).toBeLessThanOrEqual(1);
    }
  });
});
