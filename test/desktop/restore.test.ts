import { join } from 'node:path';
import { expect } from 'vitest';
import { createSharpImage, flattenOnWhite } from '../../electron/codecs/pixels.ts';
import { test } from '../support/desktop-fixtures.ts';
import { writeFiles } from '../support/files.ts';
import { cropSample, getMaxDifference, readRaster } from '../support/images.ts';

test(
  'Restore shows, saves and batch-converts the output of the selected model at scale 1',
  { tags: ['slow'] },
  async ({ temporaryDirectory, openApp, bestEngine }) => {
    const jpeg = await cropSample(120, 60).jpeg({ quality: 50 }).toBuffer();
    await writeFiles(temporaryDirectory, { 'in/shot.jpg': jpeg });
    const input = await readRaster(jpeg);
    const expected = await bestEngine.upscaleRaster(input, 1, { restore: true });
    const app = await openApp(['in/shot.jpg']);
    const { page } = app;
    const readCanvas = async () => {
      const { data, ...size } = await page.locator('canvas').evaluate((canvas) => {
        const { width, height } = canvas;
        const { data } = canvas.getContext('2d').getImageData(0, 0, width, height);
        return { width, height, data: new Uint8Array(data.buffer).toBase64() };
      });
      const raster = { ...size, channels: 4, data: Buffer.from(data, 'base64') };
      return flattenOnWhite(
        createSharpImage(raster).trim({ background: 'transparent', threshold: 0 }),
      );
    };

    await page.getByLabel('Model').click();
    await page.getByRole('option', { name: /^best .+ [\d.]+ s$/ }).click();
    await app.getButton('100%').click();
    await expect.poll(async () => getMaxDifference(await readCanvas(), input)).toBe(0);
    await page.getByLabel('Restore').click();
    await page.getByText('120 × 60 px').waitFor();
    await expect
      .poll(async () => getMaxDifference(await readCanvas(), expected))
      .toBeLessThanOrEqual(1);

    await app.getButton('Save…').click();
    await app.answerDialog('Save', join(temporaryDirectory, 'saved.png'));
    await app.waitForNotice('status', 'Saved');
    expect(
      getMaxDifference(await readRaster(join(temporaryDirectory, 'saved.png')), expected),
    ).toBe(0);

    await app.dropFiles(join(temporaryDirectory, 'in'));
    await page.getByText('to convert').waitFor();
    await app.getButton('Start').click();
    await expect.poll(async () => (await app.getState()).batch.counts.converted).toBe(1);
    expect(
      getMaxDifference(
        await readRaster(join(temporaryDirectory, 'in upscaled/shot.png')),
        expected,
      ),
    ).toBe(0);
  },
);
