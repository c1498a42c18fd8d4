/** The fixtures come from the released version. Never regenerate them with the current code. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createUpscaler } from '../../electron/index.ts';
import { getMaxDifference, readRaster } from '../support/images.ts';

const getFixturePath = (name) => join(import.meta.dirname, name);

test('a model directory in the released format opens, and gives the released output', async () => {
  await using upscaler = await createUpscaler({ model: getFixturePath('model'), device: 'cpu' });
  const input = await readFile(getFixturePath('input.png'));
  const output = await readRaster(await upscaler.upscaleBytes(input, { scale: 2 }));
  const expected = await readRaster(getFixturePath('expected-model.png'));
  // Floating-point rounding differs between platforms.
  expect(getMaxDifference(output, expected)).toBeLessThanOrEqual(1);
});
