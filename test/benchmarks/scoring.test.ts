import { join } from 'node:path';
import { expect } from 'vitest';
import { encodeBmp, writeFiles } from '../support/files.ts';
import { test } from '../support/fixtures.ts';
import { createRaster, cropSample } from '../support/images.ts';
import { computeEditDistance, findMatches } from './ocr.ts';
import { findSuites, hasScale } from './suites.ts';

test('a substitution, an insertion and a deletion each add 1 to the edit distance', () => {
  expect(computeEditDistance('a x c d inserted'.split(' '), 'deleted a b c d'.split(' '))).toBe(3);
});

test('a substituted or deleted character does not affect the other matches', () => {
  const formatMatches = (actual) =>
    findMatches([...actual], [...'250817'])
      .map(Number)
      .join('');
  expect(['250817', '230817', '25017', '2x50817', ''].map(formatMatches)).toEqual([
    '111111',
    '101111',
    '111011',
    '111111',
    '000000',
  ]);
});

test("the paper's test sets are scored uncropped, as images or as stored pairs", async ({
  temporaryDirectory,
}) => {
  const wideBmp = encodeBmp(createRaster(1000, 20, () => [9, 9, 9]));
  await writeFiles(temporaryDirectory, {
    'SCI1K-Test/X3/HR/1.png': cropSample(32, 31).toBuffer(),
    'SCI1K-Test/X3/LR/1.png': cropSample(10, 10).toBuffer(),
    'SIQAD/cim1.bmp': wideBmp,
    'other/a.bmp': wideBmp,
  });
  const sizes = {};
  for (const { name, pairLoaders } of findSuites(temporaryDirectory)) {
    const { input, groundTruth } = await pairLoaders[0](3);
    sizes[name] = [input.width, groundTruth.width, groundTruth.height];
  }
  expect(sizes).toEqual({
    'SCI1K-Test': [10, 30, 30],
    SIQAD: [333, 999, 18],
    other: [320, 960, 12],
  });
});

test('nested suites are found, and stored pairs are scored only at their scales', async ({
  temporaryDirectory,
}) => {
  await writeFiles(temporaryDirectory, {
    'degraded/call/X2/HR/1.png': cropSample(20, 20).toBuffer(),
    'degraded/call/X2/LR/1.png': cropSample(10, 10).toBuffer(),
    'real/1.png': cropSample(24, 24).toBuffer(),
  });
  const scales = findSuites(temporaryDirectory).map((suite) => [
    suite.name,
    [2, 4].filter((scale) => hasScale(suite, scale)),
  ]);
  expect(scales).toEqual([
    [join('degraded', 'call'), [2]],
    ['real', [2, 4]],
  ]);
});
