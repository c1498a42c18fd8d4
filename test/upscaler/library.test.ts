import { readFile, symlink, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import { createUpscaler } from '../../electron/index.ts';
import { getPackagePath } from '../../electron/platform/package-root.ts';
import { listFiles, runUpscale, startCommand } from '../support/command.ts';
import { writeSampleImages } from '../support/files.ts';
import { test } from '../support/fixtures.ts';
import { cropSample, getMaxDifference, readRaster, SAMPLE_PATH } from '../support/images.ts';

const png = await cropSample(40, 20).toBuffer();
const raster = await readRaster(png);

test('files, bytes and rasters give the same pixels, and a file equals that of the command', async ({
  temporaryDirectory,
  fastUpscaler,
  fastEngine,
}) => {
  const [inputPath, outputPath] = ['a.png', 'new/b.png'].map((name) =>
    join(temporaryDirectory, name),
  );
  await writeFile(inputPath, png);
  const info = { format: 'png', width: 120, height: 60, frameCount: 1 };
  for (const status of ['converted', 'current']) {
    expect(await fastUpscaler.upscaleFile(inputPath, outputPath, { scale: 3 })).toEqual({
      ...info,
      status,
      inputBytes: png.length,
      outputBytes: (await readFile(outputPath)).length,
    });
  }
  await runUpscale(temporaryDirectory, 'a.png', '--model', 'fast', '--scale', '3');
  expect(await readFile(outputPath)).toEqual(await readFile(join(temporaryDirectory, 'a@3x.png')));

  const bytes = await fastUpscaler.upscaleBytes(new Uint8Array(png), {
    width: 120,
    format: 'webp',
  });
  expect((await sharp(bytes).metadata()).format).toBe('webp');
  const output = await fastUpscaler.upscaleRaster(raster, { fit: { width: 500, height: 60 } });
  expect(output.data.buffer).toBeInstanceOf(ArrayBuffer);
  const expected = await fastEngine.upscaleRaster(raster, 3);
  for (const actual of [await readRaster(outputPath), await readRaster(bytes), output]) {
    expect(getMaxDifference(actual, expected)).toBe(0);
  }
});

test('an existing file needs overwrite, and the input is never replaced', async ({
  temporaryDirectory,
  fastUpscaler,
}) => {
  await writeSampleImages(temporaryDirectory, 'a.png', 'b.png');
  const [inputPath, outputPath] = ['a.png', 'b.png'].map((name) => join(temporaryDirectory, name));
  await expect(fastUpscaler.upscaleFile(inputPath, outputPath)).rejects.toMatchObject({
    code: 'OUTPUT_EXISTS',
    message: expect.stringContaining('the overwrite option'),
  });
  await expect(fastUpscaler.upscaleFile(inputPath, inputPath, { overwrite: true })).rejects.toThrow(
    'never overwritten',
  );
  expect((await fastUpscaler.upscaleFile(inputPath, outputPath, { overwrite: true })).width).toBe(
    80,
  );
});

test('each invalid argument is named', async ({ temporaryDirectory, fastUpscaler }) => {
  const upscaleSampleTo = (name, options) =>
    fastUpscaler.upscaleFile(SAMPLE_PATH, join(temporaryDirectory, name), options);
  for (const [runCall, message] of [
    [() => createUpscaler({ device: 'tpu' }), /expected device .* got tpu/],
    [() => createUpscaler({ model: 'missing' }), "can't load the model missing"],
    [() => upscaleSampleTo('a.png', { scale: 2, width: 900 }), 'got scale and width'],
    [() => upscaleSampleTo('a.png', { scale: '2' }), 'expected scale to be a number'],
    [() => upscaleSampleTo('a.png', { scale: NaN }), 'got NaN'],
    [() => upscaleSampleTo('a.txt'), 'expected outputPath to end in'],
    [() => upscaleSampleTo('a.png', { format: 'jpeg' }), 'format jpeg contradicts'],
    [() => fastUpscaler.upscaleBytes(png, { format: 'bmp' }), /expected format .* got bmp/],
    [() => fastUpscaler.upscaleBytes('a.png'), 'expected bytes to be a Uint8Array'],
    [() => fastUpscaler.upscaleRaster({ ...raster, channels: 1 }), 'expected 3 or 4 channels'],
    [
      () => fastUpscaler.upscaleRaster({ ...raster, data: Float32Array.from(raster.data) }),
      'got Float32Array',
    ],
  ]) {
    await expect(runCall()).rejects.toThrow(message);
  }
  expect(await listFiles(temporaryDirectory)).toEqual([]);
});

test('progress rises to 1, and an aborted call leaves no file', async ({
  temporaryDirectory,
  fastUpscaler,
}) => {
  const progressValues = [];
  await fastUpscaler.upscaleBytes(await readFile(SAMPLE_PATH), {
    onProgress: (progress) => progressValues.push(progress),
  });
  expect(progressValues.length).toBeGreaterThan(1);
  expect(progressValues).toEqual([...progressValues.slice(0, -1).toSorted((a, b) => a - b), 1]);

  const controller = new AbortController();
  const options = {
    signal: controller.signal,
    onProgress: () => controller.abort(new Error('stop')),
  };
  await expect(
    fastUpscaler.upscaleFile(SAMPLE_PATH, join(temporaryDirectory, 'a.png'), options),
  ).rejects.toThrow('stop');
  expect(await listFiles(temporaryDirectory)).toEqual([]);
});

test('closing rejects a call in progress and later calls', async () => {
  const upscaler = await createUpscaler({ model: 'fast', device: 'cpu' });
  const onProgress = () => void upscaler.close();
  const upscaling = upscaler.upscaleRaster(await readRaster(SAMPLE_PATH), { scale: 8, onProgress });
  await expect(upscaling).rejects.toMatchObject({ code: 'CLOSED' });
  await expect(upscaler.upscaleRaster(raster)).rejects.toMatchObject({ code: 'CLOSED' });
});

test("the built package starts threads lazily, keeps sharp's settings, and lets the process exit", async ({
  temporaryDirectory,
}) => {
  await mkdir(join(temporaryDirectory, 'node_modules'));
  await symlink(getPackagePath(), join(temporaryDirectory, 'node_modules', 'crispen'), 'junction');
  await symlink(
    getPackagePath('node_modules', 'sharp'),
    join(temporaryDirectory, 'node_modules', 'sharp'),
    'junction',
  );
  await writeSampleImages(temporaryDirectory, 'a.png');
  await writeFile(
    join(temporaryDirectory, 'program.mjs'),
    `import sharp from 'sharp';
    let workerCount = 0;
    process.on('worker', () => workerCount++);
    sharp.cache({ items: 7 });
    const { createUpscaler } = await import('crispen');
    await using upscaler = await createUpscaler({ model: 'fast', device: 'cpu' });
    const idleWorkerCount = workerCount;
    await upscaler.upscaleFile('a.png', 'b.png', { scale: 3 });
    console.log(JSON.stringify([idleWorkerCount, workerCount > 0, sharp.cache().items.max]));`,
  );
  expect(
    await startCommand(temporaryDirectory, [process.execPath, 'program.mjs']).finished,
  ).toEqual({
    status: 0,
    stdout: '[0,true,7]\n',
    stderr: '',
  });
});
