import { stat } from 'node:fs/promises';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { toRaster } from '../../electron/codecs/pixels.ts';
import { clusterVectors } from '../../electron/engine/methods/examples/cluster.ts';
import { CandidateBlender, OVERLAPS } from '../../electron/engine/methods/examples/blend.ts';
import { ExamplesUpscaler } from '../../electron/engine/methods/examples/examples.ts';
import { KeyTable } from '../../electron/engine/methods/examples/key-table.ts';
import { PatchIndex } from '../../electron/engine/methods/examples/patch-index.ts';
import { HIGH_LENGTH, POINT_OPTIONS } from '../../electron/engine/methods/examples/patches.ts';
import { computeGrowthRanks } from '../../electron/engine/methods/examples/seeds.ts';
import { EXAMPLES_DICTIONARY_PATH, loadModel } from '../../electron/engine/models/load-model.ts';
import { PointMap } from '../../electron/engine/pixels/points.ts';
import { getPackagePath } from '../../electron/platform/package-root.ts';
import { clampNumber } from '../../electron/shared/geometry.ts';
import { createBlankRaster, cropRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { getOutputRect, scaleSize } from '../../electron/shared/scale-mapping.ts';
import { Random } from '../../models/corpus/random.ts';
import { test } from '../support/fixtures.ts';
import { createRaster, cropSample, getMaxDifference, getPixel } from '../support/images.ts';

const VECTOR_LENGTH = 8;
const RUN_OPTIONS = { seed: 7, numRuns: 25 };

const computeSquaredDistance = (a, b) => a.reduce((sum, value, i) => sum + (value - b[i]) ** 2, 0);

/** Like patches, the vectors form loose clusters and include exact duplicates. */
function generateVectors(seed, vectorCount) {
  const random = new Random(seed);
  const addNoise = (vector, amplitude) =>
    vector.map((value) => Math.fround(value + random.nextFloat(-amplitude, amplitude)));
  const centroids = random.generateArray(6, 6, () => addNoise(Array(VECTOR_LENGTH).fill(0), 1));
  const vectors = [];
  while (vectors.length < vectorCount) {
    const isDuplicate = vectors.length > 0 && random.nextBoolean(0.1);
    vectors.push(
      isDuplicate ? random.pickItem(vectors) : addNoise(random.pickItem(centroids), 0.4),
    );
  }
  return vectors;
}

function findMatches(index, query) {
  const { matchCount } = index;
  const matches = {
    positions: new Int32Array(matchCount),
    distances: new Float32Array(matchCount),
  };
  index.findNearest(Float32Array.from(query), matches, 0);
  return matches;
}

test('a search gives true distances, is exact in a small dictionary, and has 70% recall in a large one', async () => {
  // A gain of 400 saturates the bytes, which is the worst case for overflow between lanes.
  const checkSearch = (seed, vectorCount, gain) => {
    const [query, ...vectors] = generateVectors(seed, vectorCount);
    const patches = vectors.map((vector) =>
      vector.map((value) => clampNumber(Math.round(gain * value), -128, 127)),
    );
    const distances = patches.map((patch) =>
      computeSquaredDistance(
        patch.map((value) => value / 100),
        query,
      ),
    );
    const index = new PatchIndex(Int8Array.from(patches.flat()), VECTOR_LENGTH, 20);
    const matches = findMatches(index, query);
    const ids = [...matches.positions].map((position) => index.entryIds[position]);
    const expected = distances.toSorted((a, b) => a - b).slice(0, 20);
    expect(new Set(ids).size).toBe(expected.length);
    expect([...matches.distances]).toEqual(ids.map((id) => expect.closeTo(distances[id], 3)));
    const correctCount = ids.filter((id) => distances[id] <= expected.at(-1) + 1e-3).length;
    expect(correctCount).toBeGreaterThanOrEqual((vectorCount < 60 ? 1 : 0.7) * expected.length);
  };
  const vectorCounts = fc.oneof(
    fc.integer({ min: 2, max: 59 }),
    fc.integer({ min: 60, max: 1500 }),
  );
  await fc.assert(
    fc.property(fc.nat(), vectorCounts, fc.constantFrom(100, 400), checkSearch),
    RUN_OPTIONS,
  );
});

test('the blend in lanes equals the direct formula', async () => {
  const checkBlend = (seed, entryCount, finishedMask, isPaper) => {
    const random = new Random(seed);
    const generateRow = (length, callback) => random.generateArray(length, length, callback);
    const amplitude = random.pickItem([10, 128]);
    const patches = generateRow(entryCount, () =>
      generateRow(HIGH_LENGTH, () => Math.floor(random.nextFloat(-amplitude, amplitude))),
    );
    const sizes = Uint8Array.from(patches, () => random.nextFloat(1, 256));
    const distances = Float32Array.from(patches, () => random.nextFloat(0, 0.5));
    const positions = Int32Array.from(patches.keys());
    const blender = new CandidateBlender(
      { isPaper, sizes, high: Int8Array.from(patches.flat()) },
      { matchCount: entryCount, entryIds: positions },
    );
    const overlap = OVERLAPS.filter((_, side) => finishedMask & (1 << side)).flatMap(({ cells }) =>
      [...cells].map((cell) => ({ cell, shape: random.nextFloat(-1, 1) })),
    );
    for (const { cell, shape } of overlap) blender.overlapShapes[cell] += shape;
    blender.blendMatches({ positions, distances }, 0, finishedMask);

    const costs = patches.map((patch, k) => {
      const error = overlap.reduce(
        (sum, { cell, shape }) => sum + (patch[cell] / 50 - shape) ** 2,
        0,
      );
      if (isPaper) return error + 1e-9 * distances[k];
      return (
        0.6 * error +
        (3 * distances[k]) / (Math.min(...distances) + 0.04) -
        0.8 * Math.log(sizes[k])
      );
    });
    const minCost = Math.min(...costs);
    const weights = costs.map((cost) =>
      isPaper ? Number(cost === minCost) : Math.exp(minCost - cost),
    );
    const total = weights.reduce((sum, weight) => sum + weight);
    const expected = patches[0].map((_, cell) =>
      weights.reduce(
        (sum, weight, k) =>
          weight < 1e-3 * total ? sum : sum + (weight / total) * (patches[k][cell] / 50),
        0,
      ),
    );
    expect([...blender.patch.subarray(0, HIGH_LENGTH)]).toEqual(
      expected.map((shape) => expect.closeTo(shape, 2)),
    );
  };
  await fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 32 }), fc.nat(15), fc.boolean(), checkBlend),
    { ...RUN_OPTIONS, numRuns: 100 },
  );
});

test('a key table separates keys that have the same hash', () => {
  // The hash of [a] is mixKey(a), and that of [a, b] is mixKey(mixKey(a) ^ b).
  const mixKey = (value) => Math.imul(value, 0x9e3779b1) ^ (Math.imul(value, 0x9e3779b1) >>> 15);
  const table = new KeyTable(2, 4);
  const indices = [1, 2, 1, 3, 4, 2].map((value) => {
    table.key.set([value, mixKey(value)]);
    return table.internKey();
  });
  expect(indices).toEqual([0, 1, 0, 2, 3, 1]);
});

test("an output doesn't depend on what the caches hold, or on their being cleared", async () => {
  const { dictionary } = await loadModel(getPackagePath('test', 'cli', 'format-1.dictionary'));
  const upscaler = new ExamplesUpscaler(dictionary);
  const upscaleImage = async (input) => {
    const target = toRasterRegion(createBlankRaster(scaleSize(input, 2), 3, input.data));
    const source = toRasterRegion(input);
    await upscaler.upscaleTile(source, source, [
      { target, mapping: { inputSize: input, outputSize: target } },
    ]);
    return target;
  };
  const text = await toRaster(cropSample(90, 40));
  const expected = await upscaleImage(text);
  expect(getMaxDifference(await upscaleImage(text), expected)).toBe(0);
  // Together, these have more distinct patches than the caches hold.
  for (const seed of [1, 2]) {
    const random = new Random(seed);
    await upscaleImage(createRaster(260, 260, () => Array(3).fill(random.nextFloat(0, 256))));
  }
  expect(getMaxDifference(await upscaleImage(text), expected)).toBe(0);
});

function clusterByBruteForce(vectors, threshold) {
  const clusters = vectors.map((centroid) => ({ centroid, size: 1 }));
  for (;;) {
    let [minDistance, a, b] = [threshold ** 2];
    for (const [i, first] of clusters.entries()) {
      for (const second of clusters.slice(0, i)) {
        const distance = computeSquaredDistance(first.centroid, second.centroid);
        if (distance < minDistance) [minDistance, a, b] = [distance, first, second];
      }
    }
    if (!a) return clusters;
    a.centroid = a.centroid.map(
      (value, i) => (value * a.size + b.centroid[i] * b.size) / (a.size + b.size),
    );
    a.size += b.size;
    clusters.splice(clusters.indexOf(b), 1);
  }
}

test('clustering equals brute force', async () => {
  const flattenClusters = (clusters) =>
    clusters
      .toSorted((a, b) => a.centroid[0] - b.centroid[0])
      .flatMap(({ centroid, size }) => [size, ...centroid]);
  const checkClustering = (seed, vectorCount, threshold) => {
    const vectors = generateVectors(seed, vectorCount);
    const steps = clusterVectors(Float32Array.from(vectors.flat()), VECTOR_LENGTH, threshold);
    let step = steps.next();
    while (!step.done) step = steps.next();
    const expected = flattenClusters(clusterByBruteForce(vectors, threshold));
    expect(flattenClusters(step.value)).toEqual(expected.map((value) => expect.closeTo(value, 4)));
  };
  const thresholds = fc.integer({ min: 3, max: 12 }).map((tenths) => tenths / 10);
  await fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 150 }), thresholds, checkClustering),
    RUN_OPTIONS,
  );
});

test("growth starts at a box's corners, and continues along its edges", () => {
  const box = toRasterRegion(
    createRaster(30, 30, (x, y) =>
      Array(3).fill(Math.min(x, y) >= 5 && Math.max(x, y) < 25 ? 0 : 255),
    ),
  );
  const points = PointMap.fromTile(box, box, box, { ...POINT_OPTIONS, depth: 0 }).gatherPoints(box);
  const ranks = computeGrowthRanks(points);
  const rankedPoints = Array.from(points.xs, (x, i) => ({
    x,
    y: points.ys[i],
    rank: ranks[i + 1],
  }));
  expect(rankedPoints.filter(({ rank }) => rank === 0).map(({ x, y }) => [x, y])).toEqual([
    [5, 5],
    [24, 5],
    [5, 24],
    [24, 24],
  ]);
  const topEdge = rankedPoints.filter(({ x, y }) => y === 5 && x >= 5 && x < 12);
  expect(topEdge.map(({ rank }) => rank)).toEqual([0, 1, 2, 3, 4, 5, 5]);
});

test('the shipped dictionary is under 3 MB', async () => {
  expect((await stat(EXAMPLES_DICTIONARY_PATH)).size).toBeLessThan(3e6);
});

test.for([1.25, 2, 3.3, 4, 6, 17.5])(
  "at ×%d, the output doesn't depend on the tiling",
  async (scale, { examplesEngine }) => {
    const text = await toRaster(cropSample(scale > 4 ? 44 : 90, scale > 16 ? 6 : 40));
    const input = createRaster(text.width, text.height, (x, y) => [
      ...getPixel(text, x, y),
      Math.min(255, 40 * x),
    ]);
    const upscaleInTiles = (tileSide) => examplesEngine.upscaleRaster(input, scale, { tileSide });
    const untiled = await upscaleInTiles(999);
    expect(getMaxDifference(await upscaleInTiles(21), untiled)).toBeLessThanOrEqual(1);
    expect(getMaxDifference(await upscaleInTiles(999), untiled)).toBe(0);

    // The viewer passes only a tile and the model's margin.
    const { margin } = examplesEngine.model;
    const tile = { x: 22, y: 0, width: 4, height: input.height };
    const source = cropRaster(toRasterRegion(input), {
      ...tile,
      x: tile.x - margin,
      width: tile.width + 2 * margin,
    });
    const mapping = { inputSize: input, outputSize: untiled };
    const expected = cropRaster(toRasterRegion(untiled), getOutputRect(tile, mapping));
    expect(
      getMaxDifference(await examplesEngine.upscaleTile(source, tile, mapping), expected),
    ).toBeLessThanOrEqual(1);
  },
);

test.for([1.25, 4, 36])('at ×%d, flat colour is exact', async (scale, { examplesEngine }) => {
  const createFlatRaster = (width, height) =>
    createRaster(width, height, () => [1, 30001, 65534, 999], Uint16Array);
  const output = await examplesEngine.upscaleRaster(createFlatRaster(3, 1), scale);
  expect(getMaxDifference(output, createFlatRaster(output.width, output.height))).toBe(0);
});

test('confidence is 255 for flat colour, higher for text than noise, and undefined for a network', async ({
  examplesEngine,
  fastEngine,
}) => {
  const computeConfidences = (engine, raster) =>
    engine.computeConfidence(toRasterRegion(raster), toRasterRegion(raster), {
      inputSize: raster,
      outputSize: raster,
    });
  const computeMeanConfidence = async (raster) => {
    const confidences = await computeConfidences(examplesEngine, raster);
    return confidences.reduce((sum, value) => sum + value, 0) / confidences.length;
  };
  const random = new Random('noise');
  const noise = createRaster(80, 20, () => Array(3).fill(random.pickItem([0, 255])));
  const text = await toRaster(cropSample(80, 20));
  expect(await computeMeanConfidence(createRaster(80, 20, () => [9, 9, 9]))).toBe(255);
  expect(await computeMeanConfidence(text)).toBeGreaterThan(
    (await computeMeanConfidence(noise)) + 40,
  );
  expect(await computeConfidences(fastEngine, text)).toBeUndefined();
});
