/** Tests third-party files from outside the repository. docs/architecture.md lists them. */
import { readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import { runUpscale } from '../support/command.ts';
import { readAnimation } from '../support/files.ts';
import { test as base } from '../support/fixtures.ts';
import { flattenOnGrey, getMaxDifference, readRaster } from '../support/images.ts';

const FILES_DIRECTORY =
  process.env.CRISPEN_TEST_DATA && join(process.env.CRISPEN_TEST_DATA, 'files');
const test = base.runIf(FILES_DIRECTORY);

async function convertDirectory(temporaryDirectory, directoryName, ...args) {
  const { stdout } = await runUpscale(
    temporaryDirectory,
    join(FILES_DIRECTORY, directoryName),
    '-o',
    temporaryDirectory,
    '--json',
    ...args,
  );
  const results = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(results.map(({ input }) => basename(input)).sort()).toEqual(
    (await readdir(join(FILES_DIRECTORY, directoryName))).sort(),
  );
  return results;
}

test('every corrupt PNG is rejected with a cause', async ({ temporaryDirectory }) => {
  for (const result of await convertDirectory(temporaryDirectory, 'png-corrupt')) {
    expect(result).toMatchObject({
      status: 'failed',
      error: expect.stringMatching(/^(not an image|the image is damaged): \w/),
    });
  }
});

test(
  'every PNG converts, at its own depth',
  { tags: ['slow'] },
  async ({ temporaryDirectory, engine }) => {
    for (const { input, output, status } of await convertDirectory(temporaryDirectory, 'png')) {
      expect(status, input).toBe('converted');
      const has16Bits = (await sharp(input).metadata()).depth === 'ushort';
      const orientedPng = await sharp(input)
        .autoOrient()
        .toColourspace(has16Bits ? 'rgb16' : 'srgb')
        .png()
        .toBuffer();
      expect(
        getMaxDifference(
          await readRaster(output, has16Bits),
          await engine.upscaleRaster(await readRaster(orientedPng, has16Bits), 2),
        ),
        input,
      ).toBe(0);
    }
  },
);

test('every BMP converts, and encodings of one image give equal pixels', async ({
  temporaryDirectory,
}) => {
  for (const { status, input } of await convertDirectory(temporaryDirectory, 'bmp'))
    expect(status, input).toBe('converted');
  const readOutput = async (name) =>
    flattenOnGrey(0, await readRaster(join(temporaryDirectory, `${name}.png`)));
  for (const [first, ...rest] of [
    ['pal8', 'pal8-0', 'pal8os2', 'pal8rle', 'pal8topdown', 'pal8v4', 'pal8v5'],
    ['pal4', 'pal4rle'],
    ['pal1', 'pal1wb'],
    ['rgb24', 'rgb24pal', 'rgb32', 'rgb32bf'],
  ]) {
    for (const name of rest)
      expect(getMaxDifference(await readOutput(name), await readOutput(first)), name).toBe(0);
  }
});

test(
  'every other file converts, with all its frames and its profile',
  { tags: ['slow'] },
  async ({ temporaryDirectory }) => {
    for (const { input, output, status, width, frames } of await convertDirectory(
      temporaryDirectory,
      'misc',
      '--model',
      'fast',
    )) {
      expect(status, input).toBe('converted');
      const header = await sharp(await readFile(output)).metadata();
      expect(header.width, input).toBe(width);
      // sharp counts no frames in a PNG.
      if (header.format === 'png' && frames > 1) {
        expect((await readAnimation(output)).frames, input).toHaveLength(frames);
        continue;
      }
      const original = await sharp(input)
        .metadata()
        .catch(() => ({}));
      expect([frames, header.pages ?? 1, header.icc], input).toEqual([
        original.pages ?? 1,
        frames,
        original.icc,
      ]);
      if (frames > 1)
        expect([header.delay, header.loop], input).toEqual([original.delay, original.loop]);
    }
  },
);

test('an animated PNG has the frames of the same animation as WebP', async () => {
  const [png, webp] = await Promise.all(
    ['apng', 'webp'].map((type) => readAnimation(join(FILES_DIRECTORY, `misc/iss634.${type}`))),
  );
  const expectedFrames = webp.frames.slice(-png.frames.length);
  expect(png.frames.length).toBeGreaterThan(40);
  for (const [i, frame] of png.frames.entries()) {
    expect(
      getMaxDifference(await flattenOnGrey(0, frame), await flattenOnGrey(0, expectedFrames[i])),
      `frame ${i}`,
    ).toBeLessThanOrEqual(1);
  }
});
