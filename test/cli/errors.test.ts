import { createHash } from 'node:crypto';
import { copyFile, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import { upscaleBatch } from '../../electron/index.ts';
import { listFiles, runUpscale } from '../support/command.ts';
import { createRecording, encodeBmp, writeFiles } from '../support/files.ts';
import { test } from '../support/fixtures.ts';
import { readRaster, SAMPLE_PATH } from '../support/images.ts';

const png = await readFile(SAMPLE_PATH);
const jpeg = await sharp(png).jpeg().toBuffer();
const truncateToHalf = (bytes) => bytes.subarray(0, bytes.length >> 1);
const corruptMiddleByte = (bytes) =>
  bytes.map((byte, i) => (i === bytes.length >> 1 ? ~byte : byte));

/** Asserts that the command prints one line that names the cause, and writes nothing. */
async function expectFailure(temporaryDirectory, args, cause, status = 1) {
  const namesBefore = await listFiles(temporaryDirectory);
  const result = await runUpscale(temporaryDirectory, ...args);
  expect(result).toEqual({ status, stdout: '', stderr: expect.stringMatching(/^crispen: .+\n$/) });
  expect(result.stderr).toContain(cause);
  expect(await listFiles(temporaryDirectory)).toEqual(namesBefore);
}

test('a missing input', ({ temporaryDirectory }) =>
  expectFailure(temporaryDirectory, ['missing.png'], 'missing.png: no such file or directory'));

test('a name with control characters stays on its line', ({ temporaryDirectory }) =>
  expectFailure(temporaryDirectory, ['a\n\x1b[2J.png'], 'a\\x0a\\x1b[2J.png'));

test('a directory without images', async ({ temporaryDirectory }) => {
  await mkdir(join(temporaryDirectory, 'in'));
  await expectFailure(temporaryDirectory, ['in'], 'the directory contains no images');
});

const DAMAGED_INPUTS = [
  ['empty', '', 'the file is empty'],
  ['text', 'hello', 'not an image'],
  ['truncated PNG', truncateToHalf(png), 'damaged'],
  ['PNG with a changed byte', corruptMiddleByte(png), 'damaged'],
  ['truncated JPEG', truncateToHalf(jpeg), 'damaged'],
  ['truncated GIF', truncateToHalf(await sharp(png).gif({ effort: 1 }).toBuffer()), 'damaged'],
  ['truncated WebP', truncateToHalf(await sharp(png).webp().toBuffer()), 'damaged'],
  ['truncated TIFF', truncateToHalf(await sharp(png).tiff().toBuffer()), 'damaged'],
  ['truncated BMP', truncateToHalf(encodeBmp(await readRaster(png))), 'damaged'],
  ['truncated animated GIF', truncateToHalf(await createRecording('gif')), 'damaged'],
  ['truncated animated WebP', truncateToHalf(await createRecording('webp')), 'damaged'],
  ['SVG', '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', 'not an image'],
  ['animated AVIF', '\0\0\0\x14ftypavis\0\0\0\0avif', 'got animated AVIF'],
  ['empty HEIC', '\0\0\0\x14ftypheic\0\0\0\0mif1', 'damaged: InsufficientImageDataInFile$'],
];

test('each damaged input gets one line that names its cause', async ({ temporaryDirectory }) => {
  const files = Object.fromEntries(DAMAGED_INPUTS.map(([name, bytes]) => [`${name}.png`, bytes]));
  await writeFiles(temporaryDirectory, files);
  const { status, stdout, stderr } = await runUpscale(temporaryDirectory, ...Object.keys(files));
  expect([status, stdout, stderr.match(/\n/g).length]).toEqual([1, '', DAMAGED_INPUTS.length]);
  for (const [name, , cause] of DAMAGED_INPUTS)
    expect(stderr).toMatch(new RegExp(`^crispen: ${name}\\.png: .*${cause}`, 'm'));
  expect(await listFiles(temporaryDirectory)).toEqual(Object.keys(files).sort());
});

test('an output over the size limit', async ({ temporaryDirectory }) => {
  await sharp(png).resize(1280).toFile(join(temporaryDirectory, 'shot.png'));
  await expectFailure(
    temporaryDirectory,
    ['shot.png', '--scale', '36'],
    'over the limit of 400 megapixels',
  );
});

test('a wide image is rejected from its header alone', async ({
  temporaryDirectory,
  fastUpscaler,
}) => {
  const widePng = await sharp(png).resize(40_000, 4, { fit: 'fill' }).toBuffer();
  await writeFile(join(temporaryDirectory, 'shot.png'), truncateToHalf(widePng));
  for (const [options, cause] of [
    [{ format: 'webp' }, 'WebP holds at most 16383 pixels a side'],
    [{ format: 'avif' }, 'AVIF holds at most 16384 pixels a side'],
    [{ format: 'jpeg' }, 'JPEG holds at most 65500 pixels a side'],
    [{ format: 'gif' }, 'GIF holds at most 65535 pixels a side'],
    [{ width: 1000 }, 'an image is never downscaled'],
  ]) {
    expect(await upscaleBatch(fastUpscaler, [temporaryDirectory], options)).toMatchObject([
      { status: 'failed', error: expect.stringContaining(cause) },
    ]);
  }
});

test('an animation is rejected for a format without frames', async ({ temporaryDirectory }) => {
  await writeFile(join(temporaryDirectory, 'a.gif'), await createRecording('gif'));
  await expectFailure(
    temporaryDirectory,
    ['a.gif', '-o', 'b.jpg'],
    "5 frames, which JPEG can't hold",
  );
});

test('an output that cannot be written', async ({ temporaryDirectory }) => {
  await copyFile(SAMPLE_PATH, join(temporaryDirectory, 'shot.png'));
  await expectFailure(temporaryDirectory, ['shot.png', '-o', 'shot.png/a/b.png'], "can't write");
});

const modifyFile = async (file, transformContent) =>
  writeFile(file, transformContent(await readFile(file)));
const modifyManifest = (modelDirectory, transformContent) =>
  modifyFile(join(modelDirectory, 'manifest.json'), (bytes) =>
    JSON.stringify(transformContent(JSON.parse(bytes))),
  );

async function writeInvalidDecoder(modelDirectory) {
  await writeFile(join(modelDirectory, 'decoder.onnx'), 'junk');
  const decoder = createHash('sha256').update('junk').digest('hex');
  await modifyManifest(modelDirectory, (manifest) => ({
    ...manifest,
    sha256: { ...manifest.sha256, decoder },
  }));
}

test.for([
  [
    'is missing',
    (modelDirectory) => rm(modelDirectory, { recursive: true }),
    '.model: no such file',
  ],
  [
    'lacks a graph',
    (modelDirectory) => rm(join(modelDirectory, 'decoder.onnx')),
    'decoder.onnx: no such file',
  ],
  [
    'has a changed weight',
    (modelDirectory) => modifyFile(join(modelDirectory, 'encoder-int8.onnx'), corruptMiddleByte),
    'is damaged',
  ],
  [
    'has a truncated manifest',
    (modelDirectory) => writeFile(join(modelDirectory, 'manifest.json'), '{'),
    'manifest.json',
  ],
  [
    'is from a later release',
    (modelDirectory) => modifyManifest(modelDirectory, (manifest) => ({ ...manifest, version: 2 })),
    'format 1',
  ],
  [
    'has an invalid field',
    (modelDirectory) => modifyManifest(modelDirectory, (manifest) => ({ ...manifest, depth: -1 })),
    'no valid depth',
  ],
  ['is not ONNX', writeInvalidDecoder, "can't run the model"],
])('a model that %s', async ([, damageModel, cause], { temporaryDirectory, modelCopy }) => {
  await damageModel(modelCopy);
  await expectFailure(
    temporaryDirectory,
    [SAMPLE_PATH, '-o', 'out.png', '--model', modelCopy],
    cause,
  );
});

test.for([
  [['--scale', '37'], 'from 1 to 36'],
  [['--scale', '2,,3'], "'2,,3' is invalid"],
  [['--scale', '2,3', '-o', 'a.png'], '--scale 2,3 contradicts'],
  [['--scale', '2,3', '--name', '{name}'], 'each scale has its own file'],
  [['--quality', '0'], "'0' is invalid"],
  [['--exclude', '*.{gif'], "'*.{gif' is invalid"],
  [['--check', '--watch'], 'cannot be used with'],
  [['-o', '-', '--json'], '--json cannot be used with a pipe'],
  [['-'], 'expected one image for a pipe'],
  [['--scale', '2', '--width', '90'], 'cannot be used with'],
  [['--fit', '100'], 'such as 1920x1080'],
  [['--name', 'large'], '{name}'],
  [['--name', '{name}', '-o', 'a.png'], 'contradicts'],
  [['--device', 'tpu'], 'Allowed choices'],
  [['-o', 'out.bmp'], 'got out.bmp'],
  [['-o', 'out.png', '--format', 'jpeg'], 'contradicts'],
  [['other.png', '-o', 'out.png'], 'expected a directory'],
])('the usage error %j', ([args, cause], { temporaryDirectory }) =>
  expectFailure(temporaryDirectory, ['shot.png', ...args], cause, 2),
);
