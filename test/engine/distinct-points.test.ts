import * as fc from 'fast-check';
import { expect } from 'vitest';
import { createFeatureCache, isFeatureCacheFull } from '../../electron/engine/feature-cache.ts';
import { selectEncoderRows } from '../../electron/engine/methods/btc/encoder-rows.ts';
import { classifyPoints } from '../../electron/engine/methods/btc/point-classes.ts';
import { PaddedTile } from '../../electron/engine/pixels/padded-tile.ts';
import { getPointMargin, PointMap } from '../../electron/engine/pixels/points.ts';
import { createRectAtOrigin } from '../../electron/shared/geometry.ts';
import { cropRaster, toRasterRegion } from '../../electron/shared/raster.ts';
import { getOutputSize } from '../../electron/shared/scale-mapping.ts';
import { test } from '../support/fixtures.ts';
import { createRaster, cropSample, getMaxDifference, readRaster } from '../support/images.ts';

const OPTIONS = { window: 3, depth: 3, flatRange: 2 };

/** A pattern that repeats, but for a few pixels, so that classes split at every level. */
const images = fc
  .tuple(
    fc.array(fc.boolean(), { minLength: 35, maxLength: 35 }),
    fc.uniqueArray(fc.nat(40 * 30), { maxLength: 4 }),
  )
  .map(([pattern, defects]) =>
    createRaster(40, 30, (x, y) => {
      const isInk = y % 15 < 11 && pattern[(y % 5) * 7 + (x % 7)];
      return [isInk ? 0 : 255, 255, defects.includes(y * 40 + x) ? 9 : 255];
    }),
  );

/** A network whose output for a row differs whenever anything in its receptive field differs. */
function runSymbolicNetwork(windows, neighbours, ids) {
  const getId = (key) => ids.getOrInsert(key, ids.size);
  const windowLength = 3 * OPTIONS.window ** 2;
  const mapRows = (getKey) =>
    Array.from({ length: neighbours.length / 9 }, (_, row) => (row ? getId(getKey(row)) : -1));
  let values = mapRows((row) =>
    windows.subarray(row * windowLength, (row + 1) * windowLength).join(),
  );
  for (let layer = 0; layer < OPTIONS.depth; layer++) {
    const input = values;
    values = mapRows((row) =>
      [
        input[row],
        ...Array.from(neighbours.subarray(row * 9, row * 9 + 9), (i) => input[i]),
      ].join(),
    );
  }
  return values;
}

test('shared rows give every point its exact features, even if all hashes collide', async () => {
  const tile = { x: 5, y: 4, width: 30, height: 22 };
  let [pointCount, rowCount] = [0, 0];
  await fc.assert(
    fc.property(images, (image) => {
      const paddedTile = new PaddedTile(
        toRasterRegion(image),
        tile,
        image,
        getPointMargin(OPTIONS),
      );
      const pointMap = new PointMap(paddedTile, OPTIONS);
      const graph = pointMap.gatherGraph(tile);
      const ids = new Map();
      const expected = runSymbolicNetwork(
        pointMap.gatherWindows(graph.xs, graph.ys),
        graph.neighbours,
        ids,
      );

      const levels = classifyPoints(paddedTile, graph, OPTIONS);
      expect(classifyPoints(paddedTile, graph, OPTIONS, 0)).toEqual(levels);
      const classes = levels.at(-1).subarray(1, graph.innerCount + 1);
      const targets = Int32Array.from(new Set(classes));
      const { points, neighbours } = selectEncoderRows(targets, graph.neighbours, levels);
      const [xs, ys] = [graph.xs, graph.ys].map((values) =>
        points.subarray(1).map((point) => values[point - 1]),
      );
      const actual = runSymbolicNetwork(pointMap.gatherWindows(xs, ys), neighbours, ids);
      const innerValues = expected.slice(1, graph.innerCount + 1);
      expect(Array.from(classes, (point) => actual[targets.indexOf(point) + 1])).toEqual(
        innerValues,
      );
      expect(targets.length).toBe(new Set(innerValues).size);
      pointCount += graph.xs.length;
      rowCount += points.length;
    }),
    { seed: 1, numRuns: 30 },
  );
  expect(rowCount).toBeLessThan(0.7 * pointCount);
});

test('cached features give the same tiles at other scales, until the cache is full', async ({
  engine,
}) => {
  const source = toRasterRegion(await readRaster(await cropSample(120, 60).toBuffer()));
  const upscaleTile = (image, tile, scale, cache) =>
    engine.upscaleTile(
      image,
      tile,
      { inputSize: image, outputSize: getOutputSize(image, scale) },
      cache,
    );
  const cache = createFeatureCache(source);
  const innerTile = { x: 9, y: 2, width: 60, height: 40 };
  await upscaleTile(source, createRectAtOrigin(source), 2, cache);
  const header = [...cache.header];
  for (const scale of [2.7, 4]) {
    const tiles = [
      await upscaleTile(source, innerTile, scale, cache),
      await upscaleTile(source, innerTile, scale),
    ];
    expect(getMaxDifference(...tiles)).toBe(0);
  }
  // The encoder would have added rows.
  expect([...cache.header]).toEqual(header);
  expect(isFeatureCacheFull(cache)).toBe(false);

  const smallCache = {
    ...createFeatureCache(source),
    values: new Float32Array(new SharedArrayBuffer(400)),
  };
  const expected = await upscaleTile(cropRaster(source), innerTile, 3);
  for (let i = 0; i < 2; i++) {
    expect(getMaxDifference(await upscaleTile(source, innerTile, 3, smallCache), expected)).toBe(0);
  }
  expect(isFeatureCacheFull(smallCache)).toBe(true);
});
