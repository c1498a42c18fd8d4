import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import sharp from 'sharp';
import { expect } from 'vitest';
import { createSharpImage } from '../../electron/codecs/pixels.ts';
import { getBundledLanguageDirectory } from '../../electron/ocr/languages.ts';
import { TextRecogniser } from '../../electron/ocr/recogniser.ts';
import { listFiles, runCrispen } from '../support/command.ts';
import { test as base } from '../support/fixtures.ts';
import { createRaster, readRaster, SAMPLE_PATH } from '../support/images.ts';

const test = base.extend({
  recogniser: [
    async ({}, use) => {
      using recogniser = new TextRecogniser();
      await use(recogniser);
    },
    { scope: 'file' },
  ],
});

const renderSvg = (width, height, content) =>
  sharp(
    Buffer.from(`<svg width="${width}" height="${height}" xml:space="preserve" font-size="13"
      font-family="DejaVu Sans">${content}</svg>`),
  )
    .png()
    .toBuffer();
const drawText = (x, y, text, colour = 'black') =>
  `<text x="${x}" y="${y}" fill="${colour}">${text}</text>`;
const drawRect = (x, y, width, height, colour) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${colour}"/>`;

const greeting = await renderSvg(
  160,
  30,
  drawRect(0, 0, 160, 30, 'white') + drawText(20, 20, 'Order 48213'),
);

test('a terminal keeps its indentation, columns and blank lines, and loses its cursor', async ({
  recogniser,
  fastUpscaler,
}) => {
  const lines = [
    'server:',
    '  name: depot',
    '  ports:',
    '    http    8080',
    '    secure  8443',
    '',
    'status: ready',
  ];
  const colours = ['#d4d4d4', '#6a9955', '#5c5cff'];
  const text = lines.map((line, i) => drawText(8, 18 + 17 * i, line, colours[i % 3])).join('');
  const png = await renderSvg(
    220,
    130,
    `${drawRect(0, 0, 220, 130, '#1e1e1e')}${drawRect(118, 108, 8, 15, '#d4d4d4')}<g font-family="DejaVu Sans Mono">${text}</g>`,
  );
  const result = await recogniser.recogniseText(await readRaster(png), fastUpscaler);
  expect(result.text).toBe(lines.join('\n'));
  expect(result.words.map(({ text, line }) => lines[line].includes(text))).not.toContain(false);
});

test('a ruled table with a dark header gives rows of cells between tabs', async ({
  recogniser,
  fastUpscaler,
}) => {
  const rows = [
    ['Depot', 'Parcels', 'Vans'],
    ['North harbour', '18406', '7'],
    ['Central', '9731', '25'],
  ];
  const content = [
    drawRect(0, 0, 330, 84, 'white'),
    drawRect(4, 4, 320, 24, '#21508f'),
    ...[28, 52, 76].map((y) => drawRect(4, y, 320, 1, '#444')),
    ...[4, 134, 234, 323].map((x) => drawRect(x, 4, 1, 73, '#444')),
    ...rows.flatMap((row, y) =>
      row.map((cell, x) => drawText([10, 140, 240][x], 21 + 24 * y, cell, y ? 'black' : 'white')),
    ),
  ];
  const screen = await readRaster(await renderSvg(330, 84, content.join('')));
  const { text } = await recogniser.recogniseText(screen, fastUpscaler);
  expect(text).toBe(rows.map((row) => row.join('\t')).join('\n'));
});

test("a cropped table's light rules are no text", async ({ recogniser, fastUpscaler }) => {
  const crop = sharp(SAMPLE_PATH).extract({ left: 5, top: 36, width: 250, height: 77 });
  const { text } = await recogniser.recogniseText(
    await readRaster(await crop.toBuffer()),
    fastUpscaler,
  );
  expect(text).toMatch(/^Rotterdam\t18,406/m);
  expect(text).not.toContain('|');
});

test('a large heading, a JPEG and light text on transparency are read', async ({
  recogniser,
  fastUpscaler,
}) => {
  const heading = `${drawRect(0, 0, 560, 100, '#fdf6e3')}<g font-size="64" font-weight="bold">${drawText(10, 72, 'Order 48213')}</g>`;
  for (const file of [
    await renderSvg(560, 100, heading),
    await sharp(greeting).jpeg({ quality: 60 }).toBuffer(),
    await renderSvg(160, 30, drawText(20, 20, 'Order 48213', 'white')),
  ]) {
    const { text } = await recogniser.recogniseText(await readRaster(file), fastUpscaler);
    expect(text).toBe('Order 48213');
  }
});

test('an image without text gives no words, and one past the limit is refused', async ({
  recogniser,
  fastUpscaler,
}) => {
  for (const screen of [
    createRaster(1, 1, () => [0, 0, 0]),
    createRaster(200, 40, (x) => [x, x, 90]),
  ]) {
    expect(await recogniser.recogniseText(screen, fastUpscaler)).toEqual({ text: '', words: [] });
  }
  await expect(
    recogniser.recogniseText(
      createRaster(10_001, 1, () => [0, 0, 0]),
      fastUpscaler,
    ),
  ).rejects.toThrow('the image is 10001×1');
});

test('a cancelled call rejects, and so does a call on a closed recogniser', async ({
  recogniser,
  fastUpscaler,
}) => {
  const screen = await readRaster(greeting);
  const signal = AbortSignal.abort(new Error('cancelled'));
  await expect(recogniser.recogniseText(screen, fastUpscaler, { signal })).rejects.toThrow(
    'cancelled',
  );
  const closedRecogniser = new TextRecogniser();
  closedRecogniser.close();
  await expect(closedRecogniser.recogniseText(screen, fastUpscaler)).rejects.toMatchObject({
    code: 'CLOSED',
  });
});

const runOcr = (directory, ...args) =>
  runCrispen(directory, ['ocr', '--device', 'cpu', ...args], {
    TESSDATA_PREFIX: join(directory, '.home'),
  });

test('crispen ocr --json gives words and boxes, goes on after a bad file, and writes nothing', async ({
  temporaryDirectory,
}) => {
  await writeFile(join(temporaryDirectory, 'bad.png'), 'no image');
  const rotated = createSharpImage(await readRaster(greeting))
    .rotate(270)
    .withMetadata({ orientation: 6 });
  await rotated.toColourspace('rgb16').png().toFile(join(temporaryDirectory, 'shot.png'));
  const { status, stdout, stderr } = await runOcr(
    temporaryDirectory,
    '--json',
    'bad.png',
    'shot.png',
  );
  expect(status).toBe(1);
  expect(stderr).toMatch(/^crispen: bad\.png: .+\n$/);
  const [failure, page] = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(failure).toEqual({ input: 'bad.png', error: expect.any(String) });
  expect(page).toMatchObject({
    input: 'shot.png',
    page: 1,
    width: 160,
    height: 30,
    text: 'Order 48213',
  });
  const [{ box, confidence }] = page.words;
  expect(confidence).toBeGreaterThan(0.8);
  const edgeErrors = [box.x - 20, box.x + box.width - 57, box.y - 10, box.y + box.height - 20];
  expect(Math.max(...edgeErrors.map(Math.abs))).toBeLessThanOrEqual(2);
  expect(await listFiles(temporaryDirectory)).toEqual(['bad.png', 'shot.png']);
});

test('--language uses installed data, and names data that is missing or damaged', async ({
  temporaryDirectory,
}) => {
  const directory = join(temporaryDirectory, '.home');
  await mkdir(directory);
  const english = await readFile(join(getBundledLanguageDirectory(), 'eng.traineddata.gz'));
  await writeFile(join(directory, 'copy.traineddata'), gunzipSync(english));
  await writeFile(join(directory, 'cut.traineddata'), 'no data');
  await writeFile(join(temporaryDirectory, 'shot.png'), greeting);
  const runWithLanguage = (language) =>
    runOcr(temporaryDirectory, '--language', language, 'shot.png');
  expect(await runWithLanguage('copy')).toEqual({ status: 0, stdout: 'Order 48213\n', stderr: '' });
  expect(await runWithLanguage('eng+deu')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(
      `put deu.traineddata, from Tesseract's tessdata_fast, in ${directory}`,
    ),
  });
  expect(await runWithLanguage('cut')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('Tesseract failed with the language cut'),
  });
  expect(await runWithLanguage('../eng')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("'../eng'"),
  });
});
