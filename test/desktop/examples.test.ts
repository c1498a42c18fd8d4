import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { EXAMPLES_DICTIONARY_PATH, loadModel } from '../../electron/engine/models/load-model.ts';
import { listFiles } from '../support/command.ts';
import { test } from '../support/desktop-fixtures.ts';
import { writeFiles } from '../support/files.ts';
import { cropSample, readRaster } from '../support/images.ts';

test(
  'the app learns a dictionary, upscales with it, and shows the confidence overlay',
  { tags: ['slow'] },
  async ({ temporaryDirectory, openApp }) => {
    const createGreyImage = () => cropSample(300, 160).greyscale().toBuffer();
    await writeFiles(temporaryDirectory, {
      'screenshots/a.png': createGreyImage(),
      'small.png': cropSample(120, 60).greyscale().toBuffer(),
    });
    const app = await openApp(['small.png']);
    await app.waitForUpscaledView();
    expect(await app.getButton('Confidence').count()).toBe(0);
    await app.page.getByLabel('Model').selectOption('Learn from screenshots…');
    await app.answerDialog('Choose a folder', join(temporaryDirectory, 'screenshots'));
    await app.answerDialog('Save', join(temporaryDirectory, 'mine.dictionary'));
    await app.waitForNotice('status', 'Learned from 1 image. mine.dictionary is now the model');
    expect(
      (await loadModel(join(temporaryDirectory, 'mine.dictionary'))).dictionary.sizes.length,
    ).toBeGreaterThan(1000);

    // The image is grey, so any colour in the middle of the view is from the confidence overlay.
    async function measureMaxRedExcess() {
      await app.waitForUpscaledView();
      const { data, channels } = await readRaster(
        await app.page.screenshot({ clip: { x: 300, y: 250, width: 500, height: 250 } }),
      );
      return data.reduce(
        (maxExcess, red, offset) =>
          offset % channels ? maxExcess : Math.max(maxExcess, red - data[offset + 2]),
        0,
      );
    }
    await app.getButton('Confidence').waitFor();
    expect(await measureMaxRedExcess()).toBeLessThan(10);
    await app.getButton('Confidence').click();
    await expect.poll(measureMaxRedExcess).toBeGreaterThan(100);

    // The drag file is written again when the dictionary changes under the same name.
    async function countFilesAfterDrag() {
      await app.page.evaluate(() => window.crispen.callMain('prepareDrag'));
      return (await listFiles(join(temporaryDirectory, '.home'))).filter((name) =>
        /^crispen-drag-/.test(name),
      ).length;
    }
    expect([await countFilesAfterDrag(), await countFilesAfterDrag()]).toEqual([1, 1]);
    await copyFile(EXAMPLES_DICTIONARY_PATH, join(temporaryDirectory, 'mine.dictionary'));
    await app.page.getByLabel('Model').selectOption('Open a dictionary…');
    await app.answerDialog('Choose a dictionary', join(temporaryDirectory, 'mine.dictionary'));
    await expect.poll(countFilesAfterDrag).toBe(2);
  },
);
