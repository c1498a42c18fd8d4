import { readFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { expect } from 'vitest';
import { FORMATS } from '../../electron/shared/formats.ts';
import { runUpscale } from '../support/command.ts';
import { test } from '../support/desktop-fixtures.ts';
import { writeFiles } from '../support/files.ts';
import { createTaggedImages, PATCH_COLOURS } from '../support/tagged-images.ts';

/** Electron's Chromium is the reference. It maps the tones of HDR differently in each release. */
const isHdr = (name) => /pq|hlg/.test(name);

test('Chromium shows each output in the colours of its input', async ({
  temporaryDirectory,
  openApp,
}) => {
  const images = createTaggedImages();
  await writeFiles(join(temporaryDirectory, 'in'), images);
  const formats = ['png', 'jpeg', 'webp', 'avif', 'gif'];
  const [{ page }] = await Promise.all([
    openApp(),
    ...formats.map((format) =>
      runUpscale(temporaryDirectory, 'in', '-o', 'out', '--model', 'fast', '--format', format),
    ),
  ]);
  const readShownColours = async (path) =>
    page.evaluate(
      async ([base64, patchCount]) => {
        const bitmap = await createImageBitmap(new Blob([Uint8Array.fromBase64(base64)]));
        const { width, height } = bitmap;
        const context = new OffscreenCanvas(width, height).getContext('2d');
        context.drawImage(bitmap, 0, 0);
        return Array.from({ length: patchCount }, (_, i) => [
          ...context.getImageData(((i + 0.5) * width) / patchCount, height / 2, 1, 1).data,
        ]).flat();
      },
      [await readFile(join(temporaryDirectory, path), 'base64'), PATCH_COLOURS.length],
    );

  for (const name of Object.keys(images)) {
    const expected = await readShownColours(`in/${name}`);
    for (const format of isHdr(name) ? ['png', 'avif'] : formats) {
      const actual = await readShownColours(
        `out/${parse(name).name}${FORMATS[format].extensions[0]}`,
      );
      const maxDifference = Math.max(...actual.map((value, i) => Math.abs(value - expected[i])));
      expect.soft(maxDifference, `${name} as ${format}`).toBeLessThanOrEqual(3);
    }
  }
});
