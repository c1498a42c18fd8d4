/** history/sample.capture has every field of version 1. Never edit it. */
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { openStore } from '../support/history.ts';
import { createRaster, getMaxDifference, readRaster } from '../support/images.ts';

test('a version 1 history entry opens with its pixels, edits, thumbnail and text', async ({
  temporaryDirectory,
}) => {
  await cp(join(import.meta.dirname, 'history'), temporaryDirectory, { recursive: true });
  const store = await openStore(temporaryDirectory);
  expect(store.searchEntries('revenue')).toMatchObject([
    { id: 'sample', name: 'Capture cropped', width: 8, height: 6, excerpt: 'Revenue 2027' },
  ]);
  expect(await readRaster(await store.readThumbnail('sample'))).toMatchObject({ width: 8 });

  const { raster, images } = await store.readEntry('sample');
  const expected = createRaster(16, 12, (x, y) =>
    x < 4 && y < 2 ? [0, 0, 0] : [x * 16, y * 20, 99],
  );
  expect(getMaxDifference(raster, expected)).toBe(0);
  const points = [
    { x: 0, y: 0 },
    { x: 4, y: 2 },
  ];
  const kinds = 'arrow line rectangle ellipse highlighter pen text step redaction'.split(' ');
  const shapes = kinds.map((kind) => ({
    kind,
    points,
    colour: '#e5202e',
    thickness: 1.5,
    ...(kind === 'text' && { text: 'Größe' }),
  }));
  const padding = { width: 48, background: '#dbe4f5', hasShadow: true };
  expect(images).toEqual([
    { name: 'Capture', edits: { shapes } },
    {
      name: 'Capture cropped',
      edits: { crop: { x: 2, y: 1, width: 8, height: 6 }, shapes: [], padding },
    },
  ]);
});
