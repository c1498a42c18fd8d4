import { expect, test } from 'vitest';
import { resampleRaster } from '../../models/corpus/resample.ts';
import { createRaster, getMaxDifference } from '../support/images.ts';

const createGreyRow = (samples) =>
  createRaster(samples.length, 1, (x) => Array(3).fill(samples[x]));
const input = createGreyRow([0, 255, 0, 0, 200, 200, 31, 90]);

test.each([
  ['bicubic', [0, 135, 239, 34, 0, 24, 176, 223, 179, 48, 52, 94]],
  ['bicubic', [116, 44, 169, 73]],
  ['box', [128, 0, 200, 61]],
  ['bilinear', [104, 66, 100, 156, 66]],
  ['lanczos', [84, 108, 112]],
])("the %s filter matches Pillow's output %j", (filter, expectedSamples) => {
  const output = resampleRaster(input, { width: expectedSamples.length, height: 1 }, filter);
  expect(getMaxDifference(output, createGreyRow(expectedSamples))).toBe(0);
});
