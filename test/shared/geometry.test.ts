import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitIntoTiles } from '../../electron/shared/geometry.ts';
import {
  getFirstOutputPixel,
  getOutputRect,
  getOutputSize,
} from '../../electron/shared/scale-mapping.ts';
import { getTargetOutputSize } from '../../electron/shared/target-size.ts';

const PROPERTY_OPTIONS = { seed: 1, numRuns: 200 };
const sideArbitrary = fc.integer({ min: 1, max: 60 });
const scaleArbitrary = fc.double({ min: 1, max: 6, noNaN: true });

test.each([
  [1920, 2, 3840],
  [3, 1.5, 5],
  [50, 1.15, 58],
  [1, 1.25, 1],
  [7, 36, 252],
])('a side of %i at ×%d becomes %i', (width, scale, expected) => {
  expect(getOutputSize({ width, height: 1 }, scale).width).toBe(expected);
});

test.each([0.5, 36.1, NaN, -2, Infinity])('a scale of %d is rejected', (scale) => {
  expect(() => getOutputSize({ width: 9, height: 9 }, scale)).toThrow('a scale from 1 to 36');
});

test('a 5K screenshot at ×4 is within the limit, and at ×6 over it', () => {
  const screenshot = { width: 5120, height: 2880 };
  expect(getOutputSize(screenshot, 4)).toEqual({ width: 20480, height: 11520 });
  expect(() => getOutputSize(screenshot, 6)).toThrow('30720×17280, over the limit');
});

test('an output pixel belongs to the input pixel that holds its centre', async () => {
  const property = fc.property(sideArbitrary, scaleArbitrary, (inputLength, scale) => {
    const outputLength = getOutputSize({ width: inputLength, height: 1 }, scale).width;
    for (let outputPixel = 0; outputPixel < outputLength; outputPixel++) {
      const inputPixel = Math.floor(((2 * outputPixel + 1) * inputLength) / (2 * outputLength));
      const [start, end] = [inputPixel, inputPixel + 1].map((pixel) =>
        getFirstOutputPixel(pixel, inputLength, outputLength),
      );
      expect(outputPixel).toBeGreaterThanOrEqual(start);
      expect(outputPixel).toBeLessThan(end);
    }
  });
  await fc.assert(property, PROPERTY_OPTIONS);
});

test('the tiles cover every output pixel once', async () => {
  const property = fc.property(
    sideArbitrary,
    sideArbitrary,
    sideArbitrary,
    scaleArbitrary,
    (width, height, tileSide, scale) => {
      const inputSize = { width, height };
      const outputSize = getOutputSize(inputSize, scale);
      const visitCounts = new Uint8Array(outputSize.width * outputSize.height);
      for (const tile of splitIntoTiles(inputSize, tileSide)) {
        const outputRect = getOutputRect(tile, { inputSize, outputSize });
        for (let y = outputRect.y; y < outputRect.y + outputRect.height; y++) {
          for (let x = outputRect.x; x < outputRect.x + outputRect.width; x++)
            visitCounts[y * outputSize.width + x]++;
        }
      }
      expect(new Set(visitCounts)).toEqual(new Set([1]));
    },
  );
  await fc.assert(property, PROPERTY_OPTIONS);
});

test('a width or a height is met exactly, a box is filled along one axis, and the aspect ratio is kept', async () => {
  const lengthArbitrary = fc.integer({ min: 1, max: 2000 });
  const property = fc.property(
    lengthArbitrary,
    lengthArbitrary,
    scaleArbitrary,
    scaleArbitrary,
    (width, height, scaleX, scaleY) => {
      const input = { width, height };
      const box = { width: Math.round(width * scaleX), height: Math.round(height * scaleY) };
      const [sizeByWidth, sizeByHeight] = ['width', 'height'].map((by) =>
        getTargetOutputSize({ by, value: box[by] }, input),
      );
      expect([sizeByWidth.width, sizeByHeight.height]).toEqual([box.width, box.height]);
      expect(Math.abs(sizeByWidth.height - (height * box.width) / width)).toBeLessThanOrEqual(
        0.5 + 1e-9,
      );
      const fittedSize = getTargetOutputSize({ by: 'fit', ...box }, input);
      expect(Math.min(box.width - fittedSize.width, box.height - fittedSize.height)).toBe(0);
    },
  );
  await fc.assert(property, PROPERTY_OPTIONS);
});
