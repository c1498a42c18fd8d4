/** The options of a batch, through the library. */
import { appendFile, readdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import sharp from 'sharp';
import { expect, vi } from 'vitest';
import { findMatchingGlob } from '../../electron/batch/selection.ts';
import { upscaleBatch } from '../../electron/index.ts';
import { describeGlobError } from '../../electron/shared/batch-validation.ts';
import { formatByteCount } from '../../electron/shared/units.ts';
import { hashSettings } from '../../electron/upscaler/convert-input.ts';
import { computeDigest } from '../../electron/upscaler/stamp.ts';
import { listFiles } from '../support/command.ts';
import {
  createRecording,
  encodeBmp,
  readAnimation,
  writeFiles,
  writeSampleImages,
} from '../support/files.ts';
import { test as base } from '../support/fixtures.ts';
import { cropSample, getMaxDifference, readRaster } from '../support/images.ts';
import { computeRgbPsnr } from '../support/metrics.ts';
import manifest from '../../package.json' with { type: 'json' };

const test = base.extend({
  toPath: ({ temporaryDirectory }, use) => use((name) => join(temporaryDirectory, name)),
  /** Converts `in` to `out`, and returns each record's status by its output, or else its input. */
  getStatuses: ({ temporaryDirectory, toPath, fastUpscaler }, use) =>
    use(async (options, inputNames = ['in']) => {
      const records = await upscaleBatch(fastUpscaler, inputNames.map(toPath), {
        outputDirectory: toPath('out'),
        ...options,
      });
      return Object.fromEntries(
        records.map(({ input, output = input, status }) => [
          relative(temporaryDirectory, output).replaceAll(sep, '/'),
          status,
        ]),
      );
    }),
});

test.for([
  ['*.gif', ['a.gif', 'x/y/a.gif'], ['a.png', 'x/']],
  ['drafts', ['drafts/', 'x/drafts/', 'drafts'], ['drafts.png']],
  ['drafts/', ['drafts/', 'x/drafts/'], ['drafts']],
  ['./drafts', ['drafts/'], ['x/drafts/']],
  ['drafts/**', ['drafts/', 'drafts/a/b.png'], ['x/drafts/']],
  ['x/*.png', ['x/a.png'], ['x/', 'x/y/a.png', 'y/x/a.png']],
  ['**/old/**', ['old/', 'x/old/'], ['older/']],
  ['*.{gif,jpg}', ['x/a.jpg'], ['a.png']],
  ['shot (1).png', ['shot (1).png'], ['shot 1.png']],
  ['[[]old]*', ['[old] a.png'], ['o.png']],
  ['#*', ['#1.png'], ['1.png']],
])('the glob %s', ([glob, matchingNames, otherNames]) => {
  const isExcluded = (name) =>
    findMatchingGlob([glob], name.replace(/\/$/, ''), name.endsWith('/'));
  expect(describeGlobError(glob)).toBeUndefined();
  expect([...matchingNames, ...otherNames].filter(isExcluded)).toEqual(matchingNames);
});

test('inputs are left out by glob, width, density and name', async ({ toPath, getStatuses }) => {
  await writeSampleImages(
    toPath('in'),
    'a.png',
    'drafts/b.png',
    'x/c.jpg',
    'icon@2x.png',
    'd@1x.png',
  );
  await writeSampleImages(toPath(''), 'listed.jpg');
  const denseBmp = encodeBmp(await readRaster(await cropSample(40, 20).toBuffer()));
  denseBmp.writeUInt32LE(5669, 38);
  await writeFiles(toPath('in'), {
    'wide.png': cropSample(41, 20).toBuffer(),
    'retina.png': cropSample(40, 20).withDensity(144).toBuffer(),
    'retina.jpeg': cropSample(40, 20).withDensity(192).jpeg().toBuffer(),
    'retina.bmp': denseBmp,
    '120ppi.png': cropSample(40, 20).withDensity(120).toBuffer(),
  });
  const options = { exclude: ['drafts', '*.jpg'], maxInputWidth: 40, skipHidpi: true };
  const skippedNames = [
    'drafts',
    'x/c.jpg',
    'icon@2x.png',
    'wide.png',
    'retina.png',
    'retina.jpeg',
    'retina.bmp',
  ];
  expect(await getStatuses(options, ['in', 'listed.jpg'])).toEqual({
    ...Object.fromEntries(skippedNames.map((name) => [`in/${name}`, 'skipped'])),
    'listed.jpg': 'skipped',
    'out/a.png': 'converted',
    'out/d@1x.png': 'converted',
    'out/120ppi.png': 'converted',
  });
});

test('an original that a filter skips is never overwritten', async ({ toPath, getStatuses }) => {
  await writeSampleImages(toPath('in'), 'a.png');
  const original = await cropSample(80, 40).toBuffer();
  await writeFiles(toPath('in'), { 'a@2x.png': original });
  for (const [filter, status] of [
    [{ skipHidpi: true }, 'skipped'],
    [{ maxInputWidth: 40 }, 'failed'],
  ]) {
    expect(await getStatuses({ ...filter, outputDirectory: undefined, overwrite: true })).toEqual({
      'in/a.png': status,
      'in/a@2x.png': 'skipped',
    });
  }
  expect(await readFile(toPath('in/a@2x.png'))).toEqual(original);
});

test('dryRun predicts a run, check reads only the stamps, and neither writes', async ({
  toPath,
  getStatuses,
}) => {
  await writeSampleImages(toPath('in'), 'same.png', 'changed.png', 'x/deleted.png', 'edited.png');
  expect(Object.values(await getStatuses({ dryRun: true }))).toEqual(Array(4).fill('missing'));
  expect(await readdir(toPath(''))).toEqual(['in']);
  await getStatuses();
  await rm(toPath('out/x'), { recursive: true });
  await appendFile(toPath('out/edited.png'), 'edited');
  await writeFiles(toPath('in'), { 'changed.png': cropSample(9, 9).toBuffer() });
  // As in a fresh checkout.
  await utimes(toPath('out/same.png'), 1000, 1000);

  const getStatusList = async (options) => Object.values(await getStatuses(options)).join(' ');
  for (const [options, expected] of [
    [{ dryRun: true }, 'failed failed current missing'],
    [{ dryRun: true, update: true, keepMtime: true }, 'stale failed current missing'],
    [{ dryRun: true, overwrite: true }, 'stale stale stale missing'],
    [{ check: true, overwrite: true, keepMtime: true }, 'stale failed current missing'],
    [{ check: true, optimize: true }, 'stale failed stale missing'],
    [{ check: true, quality: 50 }, 'stale failed current missing'],
  ]) {
    expect(await getStatusList(options), JSON.stringify(options)).toBe(expected);
  }
  expect((await stat(toPath('out/same.png'))).mtimeMs).toBe(1e6);
  expect(await readdir(toPath('out'))).toHaveLength(3);
  expect(await getStatusList({ update: true })).toBe('converted failed current converted');
});

test('the hash of the default settings is that of existing outputs', () => {
  const output = { format: 'jpeg', target: { by: 'scale', value: 2 } };
  const getHash = (options) => hashSettings({ digest: 'd' }, output, options);
  const expected = computeDigest(`["${manifest.version}","d","scale",[2],"jpeg",false,false]`);
  expect(getHash({ optimize: false })).toBe(expected);
  const variants = [{}, { quality: 80 }, { optimize: true }, { quality: 80, optimize: true }];
  expect(new Set(variants.map(getHash)).size).toBe(4);
});

test('format same keeps each format and extension that can be written', async ({
  toPath,
  getStatuses,
  fastUpscaler,
}) => {
  const encodeSample = (format) => cropSample(16, 8).toFormat(format).toBuffer();
  await writeFiles(toPath('in'), {
    'a.JPEG': encodeSample('jpeg'),
    'a.png': encodeSample('png'),
    'b.webp': encodeSample('webp'),
    'c.avif': encodeSample('avif'),
    'd.tiff': encodeSample('tiff'),
    'e.gif': encodeSample('gif'),
    'f.bmp': encodeBmp(await readRaster(await encodeSample('png'))),
    'misnamed.jpg': encodeSample('png'),
    unnamed: encodeSample('jpeg'),
  });
  await getStatuses({ format: 'same' });
  const formats = await Array.fromAsync(await listFiles(toPath('out')), async (name) => [
    name,
    (await sharp(toPath(`out/${name}`)).metadata()).format,
  ]);
  expect(Object.fromEntries(formats)).toEqual({
    'a.JPEG': 'jpeg',
    'a.png': 'png',
    'b.webp': 'webp',
    'c.avif': 'heif',
    'd.tiff': 'tiff',
    'e.gif': 'gif',
    'f.png': 'png',
    'misnamed.jpg': 'png',
    'unnamed.jpg': 'jpeg',
  });
  expect(Object.values(await getStatuses({ format: 'same' }))).toEqual(Array(9).fill('current'));
  await expect(
    fastUpscaler.upscaleFile(toPath('in/a.JPEG'), toPath('a.png'), { format: 'same' }),
  ).rejects.toThrow('format jpeg contradicts');
});

test('quality sets each lossy encoder, for animations too', async ({ toPath, fastUpscaler }) => {
  const png = await cropSample(96, 48).toBuffer();
  const expected = await readRaster(await fastUpscaler.upscaleBytes(png));
  for (const format of ['jpeg', 'webp', 'avif']) {
    const [low, high] = await Promise.all(
      [20, 90].map((quality) => fastUpscaler.upscaleBytes(png, { format, quality })),
    );
    const measurePsnr = async (file) => computeRgbPsnr(await readRaster(file), expected);
    expect(low.length, format).toBeLessThan(high.length);
    expect(await measurePsnr(low), format).toBeLessThan(await measurePsnr(high));
  }

  await writeFiles(toPath(''), { 'a.gif': createRecording('gif', true) });
  const readOutput = async (name, options) => {
    await fastUpscaler.upscaleFile(toPath('a.gif'), toPath(name), options);
    return readAnimation(toPath(name));
  };
  const exact = await readOutput('exact.webp');
  const lossy = await readOutput('lossy.webp', { quality: 90 });
  expect((await readFile(toPath('lossy.webp'), 'latin1')).match(/VP8 /g)).toHaveLength(5);
  const { pages } = await sharp(toPath('lossy.webp'), { animated: true }).metadata();
  expect([pages, lossy.delays]).toEqual([5, exact.delays]);
  const getAlphas = ({ data }) => data.filter((_, index) => index % 4 === 3).join();
  expect(lossy.frames.map(getAlphas)).toEqual(exact.frames.map(getAlphas));
  expect(computeRgbPsnr(lossy.frames[4], exact.frames[4])).toBeGreaterThan(20);
});

test('several scales share one call of the engine, and each output is checked alone', async ({
  toPath,
  getStatuses,
  fastUpscaler,
}) => {
  await writeSampleImages(toPath('in'), 'a.png');
  using upscaleSpy = vi.spyOn(await fastUpscaler.getEngine(), 'upscaleRasterToScales');
  const progressValues = [];
  const records = await upscaleBatch(fastUpscaler, [toPath('in')], {
    scale: [1.5, 2, 3],
    outputDirectory: toPath('out'),
    onProgress: (progress) => progressValues.push(progress),
  });
  expect(upscaleSpy.mock.calls.map(([, scales]) => scales)).toEqual([[1.5, 2, 3]]);
  expect(progressValues).toEqual(progressValues.toSorted((a, b) => a - b));
  expect(progressValues.at(-1)).toBeCloseTo(1);
  expect(records[2]).toEqual({
    input: toPath('in/a.png'),
    output: toPath('out/a@3x.png'),
    status: 'converted',
    format: 'png',
    mediaType: 'image/png',
    scale: 3,
    width: 120,
    height: 60,
    frames: 1,
    inputWidth: 40,
    inputHeight: 20,
    inputBytes: (await stat(toPath('in/a.png'))).size,
    outputBytes: (await stat(toPath('out/a@3x.png'))).size,
  });
  for (const { scale, output } of records) {
    const alone = await fastUpscaler.upscaleBytes(await readFile(toPath('in/a.png')), { scale });
    expect(getMaxDifference(await readRaster(output), await readRaster(alone))).toBeLessThanOrEqual(
      1,
    );
    expect((await sharp(output).metadata()).density).toBe((await sharp(alone).metadata()).density);
  }

  await rm(toPath('out/a@3x.png'));
  await appendFile(toPath('out/a@1.5x.png'), 'edited');
  await writeFiles(toPath('in'), { 'b.gif': createRecording('gif') });
  expect(await getStatuses({ scale: [1.5, 2, 3] })).toEqual({
    'in/a.png': 'failed',
    'out/a@2x.png': 'current',
    'out/a@3x.png': 'converted',
    'out/b@1.5x.gif': 'converted',
    'out/b@2x.gif': 'converted',
    'out/b@3x.gif': 'converted',
  });
  expect((await readAnimation(toPath('out/b@3x.gif'))).frames[4].width).toBe(450);
});

test('each invalid option is named, and an aborted batch rejects', async ({
  toPath,
  getStatuses,
}) => {
  await writeSampleImages(toPath('in'), 'a.png');
  for (const [options, message] of [
    [{ scale: [2, 37] }, 'scale [2,37] is invalid'],
    [{ scale: [] }, 'scale [] is invalid'],
    [{ scale: [2, 2] }, 'only once'],
    [{ scale: [2, 3], name: '{name} big' }, 'each scale has its own file'],
    [{ name: 'big' }, 'name "big" is invalid. Include {name}'],
    [{ name: '{name}{size}' }, 'only the fields'],
    [{ name: '../{name}' }, 'without any of'],
    [{ exclude: '*.gif' }, 'expected exclude to be an array'],
    ...['', '[a', '{a,b', 'a}', '/tmp/a', '../a', '!a'].map((glob) => [
      { exclude: [glob] },
      `exclude ${JSON.stringify(glob)} is invalid`,
    ]),
    [{ maxInputWidth: 0 }, /maxInputWidth .* got 0/],
    [{ quality: 101 }, /quality .* got 101/],
    [{ format: 'bmp' }, /format .* got bmp/],
    [{ signal: AbortSignal.abort(new Error('stop')) }, 'stop'],
  ]) {
    await expect(getStatuses(options)).rejects.toThrow(message);
  }
  expect(await readdir(toPath(''))).toEqual(['in']);
});

test('byte counts have three significant digits', () => {
  expect([0, 999, 1000, 54_321, 999_600, 1.234e9].map(formatByteCount)).toEqual([
    '0 B',
    '999 B',
    '1 kB',
    '54.3 kB',
    '1 MB',
    '1.23 GB',
  ]);
});
