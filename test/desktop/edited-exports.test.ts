/** Redactions, annotations and padding in each kind of file, through each way of exporting. */
import { createHash } from 'node:crypto';
import { glob, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import { openImage } from '../../electron/codecs/open-image.ts';
import { createSharpImage } from '../../electron/codecs/pixels.ts';
import { containsRect } from '../../electron/shared/geometry.ts';
import { test } from '../support/desktop-fixtures.ts';
import { createRaster, getMaxDifference, getPixel, readRaster } from '../support/images.ts';
import { createTaggedImages } from '../support/tagged-images.ts';

const SECRET = { x: 12, y: 8, width: 17, height: 9 };
const createShape = (kind, colour, thickness, ...points) => ({
  kind,
  colour,
  thickness,
  points: points.map(([x, y]) => ({ x, y })),
});
const REDACTION = createShape('redaction', '#000000', 1, [12, 8], [29, 17]);
const LINE = createShape('line', '#2563eb', 4, [0, 3], [40, 3]);
const PADDING = { width: 5, background: '#4f5bd5', hasShadow: false };
const hashBytes = (bytes) => createHash('sha256').update(bytes).digest('hex');

/** Stripes, which phase moves, with secretColour inside SECRET. It has alpha if that colour does. */
function createFrame(phase, secretColour) {
  const getColour = (x, y) => {
    if (containsRect(SECRET, { x, y, width: 1, height: 1 })) return secretColour;
    return [...((x + y + phase) % 5 ? [255, 255, 255] : [0, 0, 255]), 255].slice(
      0,
      secretColour.length,
    );
  };
  return createSharpImage(createRaster(40, 24, getColour));
}

const joinFrames = async (...frames) =>
  sharp(
    await Promise.all(
      frames.map((frame) =>
        createFrame(...frame)
          .png()
          .toBuffer(),
      ),
    ),
    { join: { animated: true } },
  );

/** By file name, two sources that differ only inside SECRET, and in what an encoder derives from it. */
async function createSourcePairs() {
  const [red, green, translucent] = [
    [255, 0, 0],
    [0, 255, 0],
    [0, 255, 0, 100],
  ];
  const createDeepPng = (colour) =>
    createFrame(0, colour)
      .toColourspace('rgb16')
      .withIccProfile('p3')
      .withExif({ IFD0: { ImageDescription: `secret ${colour}` } })
      .png();
  // The first has one more frame, in which only the secret changes.
  const createAnimations = async (format, options) => [
    (await joinFrames([0, red], [0, green], [1, red])).toFormat(format, {
      ...options,
      delay: [100, 200, 400],
    }),
    (await joinFrames([0, green], [1, green])).toFormat(format, { ...options, delay: [300, 400] }),
  ];
  const createPages = async (colour) =>
    (await joinFrames([0, red], [1, colour])).tiff({ compression: 'lzw' });
  return {
    'deep.png': [createDeepPng(red), createDeepPng(translucent)],
    'palette.png': [createFrame(0, red).png({ palette: true }), createFrame(0, translucent).png()],
    'frames.gif': await createAnimations('gif', { dither: 0 }),
    'frames.webp': await createAnimations('webp', { lossless: true }),
    'static.webp': [
      (await joinFrames([0, red], [0, green])).webp({ lossless: true, delay: [100, 200] }),
      (await joinFrames([0, green], [0, red])).webp({ lossless: true, delay: [200, 100] }),
    ],
    'pages.tif': [await createPages(red), await createPages(green)],
  };
}

function createExporter(app, desktop, directory) {
  const callMain = (...args) => app.page.evaluate((args) => window.crispen.callMain(...args), args);
  return {
    callMain,
    openBytes: (bytes) =>
      app.page.evaluate(
        (base64) => window.crispen.callMain('openBytes', Uint8Array.fromBase64(base64), 'in'),
        bytes.toString('base64'),
      ),
    editDocument: async (edits) =>
      callMain('editDocument', (await app.getState()).selectedId, edits),
    copyImage: () => callMain('copyDocument').then(() => desktop.readClipboard()),
    async saveImage(name) {
      const filePath = join(directory, name);
      await app.electron.evaluate(
        ({ dialog }, filePath) => void (dialog.showSaveDialog = async () => ({ filePath })),
        filePath,
      );
      await callMain('saveDocument');
      return readFile(filePath);
    },
    /** Resolves with the file that this call has prepared. */
    async dragImage() {
      const listPaths = () =>
        Array.fromAsync(glob(join(directory, '.home', 'crispen-drag-*', '*')));
      const oldPaths = await listPaths();
      await callMain('prepareDrag');
      return readFile((await listPaths()).find((path) => !oldPaths.includes(path)));
    },
  };
}

test.override({
  initialSettings: { model: 'fast', keepExif: true, size: { by: 'scale', value: 2.5 } },
});

test('sources that differ only under a redaction give identical views, thumbnails and exports', async ({
  desktop,
  temporaryDirectory,
  openApp,
}) => {
  const app = await openApp();
  const { openBytes, editDocument, copyImage, saveImage, dragImage } = createExporter(
    app,
    desktop,
    temporaryDirectory,
  );
  let documentCount = 0;
  for (const [name, sources] of Object.entries(await createSourcePairs())) {
    const [unredacted, redacted] = [[], []];
    for (const source of sources) {
      await openBytes(await source.toBuffer());
      const getThumbnail = async () => (await app.getState()).documents[0].thumbnail;
      const oldThumbnail = await getThumbnail();
      unredacted.push(hashBytes(await dragImage()));
      await editDocument({ shapes: [REDACTION] });
      await expect.poll(getThumbnail).not.toBe(oldThumbnail);
      const { data } = await app.readSelectedRaster(++documentCount);
      const outputs = [
        data,
        await getThumbnail(),
        await copyImage(),
        await saveImage(name),
        await dragImage(),
      ];
      redacted.push(outputs.map(hashBytes));
    }
    expect.soft(unredacted[0], name).not.toBe(unredacted[1]);
    expect.soft(redacted[0], name).toEqual(redacted[1]);
  }
  const readHeader = (name) => sharp(join(temporaryDirectory, name)).metadata();
  const { exif, ...header } = await readHeader('deep.png');
  expect(header).toMatchObject({ depth: 'ushort', hasProfile: true, hasAlpha: false });
  expect(String(exif)).not.toContain('secret');
  expect(await readHeader('frames.gif')).toMatchObject({ delay: [300, 400] });
  expect(await readHeader('pages.tif')).toMatchObject({ pages: 2 });
});

test(
  'annotations and padding keep their colours in every frame, page and colour space',
  { tags: ['slow'] },
  async ({ desktop, temporaryDirectory, openApp }) => {
    const app = await openApp();
    const { callMain, openBytes, editDocument, copyImage, saveImage } = createExporter(
      app,
      desktop,
      temporaryDirectory,
    );
    await callMain('changeSettings', { size: { by: 'scale', value: 2 } });
    // Chromium draws the annotations in this window, which may be in the tray.
    await desktop.hideActiveWindow();
    const tagged = createTaggedImages();
    const sources = [
      ...['profile.png', 'gamma.png', 'chromaticities.png', 'cicp-p3.png'].map((name) => [
        name,
        tagged[name],
        1,
      ]),
      ['grey.png', createFrame(0, [9, 9, 9]).toColourspace('grey16').png().toBuffer(), 1],
      ...Object.entries(await createSourcePairs()).map(([name, [, source]]) => [
        name,
        source.toBuffer(),
        name.endsWith('.png') ? 1 : 2,
      ]),
    ];
    for (const [name, source, frameCount] of sources) {
      await openBytes(await source);
      await editDocument({ shapes: [LINE], padding: PADDING });
      const { pages, animation } = await openImage(await saveImage(name));
      const frames = await Array.fromAsync(
        animation?.decodeFrames({ toSrgb8: true }) ??
          pages.map(async (page) => (await page.decodePage({ toSrgb8: true })).raster),
      );
      const expected = {
        width: 2,
        height: 1,
        channels: 3,
        data: Buffer.from('4f5bd52563eb', 'hex'),
      };
      expect.soft(frames, name).toHaveLength(frameCount);
      for (const frame of frames) {
        const data = [getPixel(frame, 1, 1), getPixel(frame, 30, 16)].flatMap((pixel) =>
          pixel.slice(0, 3),
        );
        expect.soft(getMaxDifference({ ...expected, data }, expected), name).toBeLessThanOrEqual(4);
      }
    }

    // This output is drawn in several tiles. Its requested width includes the padding.
    await editDocument({ shapes: [LINE], padding: { ...PADDING, background: 'transparent' } });
    await callMain('changeSettings', { size: { by: 'width', value: 1500 } });
    const wide = await readRaster(await copyImage());
    expect(wide).toMatchObject({ width: 1500, height: 1020 });
    expect([1, 1023, 1024].map((x) => getPixel(wide, x, 240))).toEqual([
      [0, 0, 0, 0],
      ...Array(2).fill([0x25, 0x63, 0xeb, 255]),
    ]);

    await callMain('changeSettings', { size: { by: 'scale', value: 36 } });
    await editDocument({ shapes: [], padding: { ...PADDING, width: 210 } });
    await saveImage('large.avif').catch(() => undefined);
    expect((await app.getState()).notice.text).toMatch(/16560×15984, and AVIF holds at most/);

    // Exports that overlap wait for each other.
    await callMain('changeSettings', { size: { by: 'scale', value: 1 } });
    const [, saved] = await Promise.all([copyImage(), saveImage('pages.tif'), copyImage()]);
    expect(await sharp(saved).metadata()).toMatchObject({ width: 460, pages: 2 });
  },
);
