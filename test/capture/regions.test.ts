import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromLogicalRect, toLogicalRect } from '../../electron/capture/coordinates.ts';
import { captureRegion } from '../../electron/capture/screens.ts';
import { createRaster, getMaxDifference } from '../support/images.ts';

/** Each pixel's colour encodes its position on the desktop. */
const createDesktopRaster = ({ x, y, width, height }) =>
  createRaster(width, height, (i, j) => [x + i + 100, y + j + 100, 7]);

const screens = [
  { x: 0, y: 0, width: 40, height: 30 },
  { x: -20, y: -10, width: 20, height: 50 },
].map((bounds) => ({ bounds, captureRgba: async () => createDesktopRaster(bounds) }));

const isOnScreen = (x, y) =>
  screens.some(
    ({ bounds }) =>
      x >= bounds.x && x < bounds.x + bounds.width && y >= bounds.y && y < bounds.y + bounds.height,
  );

function createRectArbitrary(minPosition, maxValue) {
  const positions = fc.integer({ min: minPosition, max: maxValue });
  const lengths = fc.integer({ min: 1, max: maxValue });
  return fc.record({ x: positions, y: positions, width: lengths, height: lengths });
}

test('a region is exact across screens, and is rejected if any pixel is off-screen', async () => {
  const checkRegion = async (region) => {
    const isContained = createRaster(region.width, region.height, (i, j) => [
      Number(isOnScreen(region.x + i, region.y + j)),
    ]).data.every(Boolean);
    const capture = captureRegion(region, screens);
    if (isContained) expect(getMaxDifference(await capture, createDesktopRaster(region))).toBe(0);
    else await expect(capture).rejects.toThrow('not within the desktop');
  };
  await fc.assert(fc.property(createRectArbitrary(-24, 30), checkRegion), {
    seed: 1,
    numRuns: 300,
  });
});

test("a round trip through logical pixels stays within a lens's tolerance", async () => {
  const rects = createRectArbitrary(-5000, 5000);
  const scales = fc.constantFrom(1, 1.1, 1.25, 1.5, 1.75, 2, 2.25, 3);
  const checkRoundTrip = (rect, bounds, scaleFactor) => {
    const display = { bounds, scaleFactor };
    const actual = fromLogicalRect(toLogicalRect(rect, display), display);
    const tolerance = scaleFactor === 1 ? 0 : Math.ceil(scaleFactor);
    for (const key of ['x', 'y', 'width', 'height']) {
      expect(Math.abs(actual[key] - rect[key])).toBeLessThanOrEqual(tolerance);
    }
    expect(actual.width >= rect.width && actual.height >= rect.height).toBe(true);
  };
  await fc.assert(fc.property(rects, rects, scales, checkRoundTrip), { seed: 1, numRuns: 300 });
});
