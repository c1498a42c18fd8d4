import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { describe, expect } from 'vitest';
import { obtainRuntime } from '../../build/runtime.ts';
import { findMissingCudaRequirements } from '../../electron/engine/devices/cuda.ts';
import { Engine } from '../../electron/engine/engine.ts';
import { loadModel } from '../../electron/engine/models/load-model.ts';
import { getPackagePath } from '../../electron/platform/package-root.ts';
import { listFiles, runCrispen, startCommand } from '../support/command.ts';
import { writeFiles } from '../support/files.ts';
import { test } from '../support/fixtures.ts';
import { cropSample, getMaxDifference, readRaster } from '../support/images.ts';

const NO_VULKAN = { VK_ICD_FILENAMES: '/nonexistent' };

/** Selects SwiftShader, the software Vulkan driver that Electron bundles. */
function getSoftwareVulkanEnv() {
  const driverPath = join(dirname(obtainRuntime().executable), 'vk_swiftshader_icd.json');
  return { VK_ICD_FILENAMES: driverPath, XDG_RUNTIME_DIR: tmpdir() };
}

async function upscaleSample(temporaryDirectory, env, ...args) {
  await cropSample(40, 20).toFile(join(temporaryDirectory, 'shot.png'));
  return runCrispen(
    temporaryDirectory,
    ['upscale', 'shot.png', '-o', 'out.png', '--overwrite', '--model', 'fast', ...args],
    env,
  );
}

/** With any number of cores, this is enough work for `auto` to select a device. */
async function upscaleLargeImage(temporaryDirectory) {
  const blank = { width: 2000, height: 1000, channels: 3, background: 'white' } as const;
  await sharp({ create: blank }).toFile(join(temporaryDirectory, 'shot.png'));
  const args = ['shot.png', '-o', 'out.png', '--overwrite', '--model', 'best', '--scale', '1'];
  return runCrispen(temporaryDirectory, ['upscale', ...args], NO_VULKAN);
}

async function findDeviceCache(temporaryDirectory) {
  const [name] = (await listFiles(join(temporaryDirectory, '.home'))).filter((path) =>
    /device-/.test(path),
  );
  return join(temporaryDirectory, '.home', name);
}

test('a device of another system is a clear error', async ({ temporaryDirectory }) => {
  const device = process.platform === 'darwin' ? 'directml' : 'coreml';
  const { status, stderr } = await upscaleSample(temporaryDirectory, {}, '--device', device);
  expect(status).toBe(1);
  expect(stderr).toMatch(new RegExp(`^crispen: can't run the model on ${device}: it needs .+\n$`));
});

describe.runIf(process.platform === 'linux' && process.arch === 'x64')('on Linux', () => {
  test('WebGPU agrees with the CPU', { tags: ['slow'] }, async ({ temporaryDirectory }) => {
    const scale = 3.3;
    const result = await upscaleSample(
      temporaryDirectory,
      getSoftwareVulkanEnv(),
      '--device',
      'webgpu',
      '--scale',
      `${scale}`,
    );
    expect(result).toEqual({ status: 0, stdout: 'out.png\n', stderr: '' });
    const engine = await Engine.open(await loadModel('fast'), 'cpu');
    const expected = await engine.upscaleRaster(
      await readRaster(join(temporaryDirectory, 'shot.png')),
      scale,
    );
    await engine.close();
    expect(
      getMaxDifference(await readRaster(join(temporaryDirectory, 'out.png')), expected),
    ).toBeLessThanOrEqual(1);
  });

  test.for(['fast', 'quality', 'best'])(
    'WebGPU runs every operator of %s itself',
    async (name, { temporaryDirectory }) => {
      const script = `
      const ort = require(${JSON.stringify(getPackagePath('node_modules', 'onnxruntime-node'))});
      const extra = { session: { disable_cpu_ep_fallback: '1' } };
      for (const graph of process.argv.slice(1)) ort.InferenceSession.create(graph, { executionProviders: ['webgpu'], extra });`;
      const graphs = ['encoder', 'decoder', 'encoder-float16', 'decoder-float16'].map((part) =>
        getPackagePath('models', name, `${part}.onnx`),
      );
      const env = { ...getSoftwareVulkanEnv(), ORT_DISABLE_TELEMETRY: '1' };
      const result = await startCommand(
        temporaryDirectory,
        [process.execPath, '-e', script, ...graphs],
        env,
      ).finished;
      expect(result.status, result.stderr).toBe(0);
    },
  );

  test('WebGPU without a driver is a clear error', async ({ temporaryDirectory }) => {
    const { status, stderr } = await upscaleSample(
      temporaryDirectory,
      NO_VULKAN,
      '--device',
      'webgpu',
    );
    expect(status).toBe(1);
    expect(stderr).toMatch(
      /^crispen: can't run the model on webgpu: there is no graphics driver.+\n$/,
    );
    expect(await listFiles(temporaryDirectory)).toEqual(['shot.png']);
  });

  test('missing CUDA requirements are named: first the provider, and then each library', async ({
    temporaryDirectory,
  }) => {
    expect(await findMissingCudaRequirements(temporaryDirectory)).toContain(
      `node ${temporaryDirectory}/script/install.js --onnxruntime-node-install`,
    );
    // Copied alone, this library has a missing dependency, as the provider has without CUDA.
    const binaryDirectory = 'bin/napi-v6/linux/x64';
    const libraryPath = getPackagePath(
      'node_modules/onnxruntime-node',
      binaryDirectory,
      'onnxruntime_binding.node',
    );
    await writeFiles(temporaryDirectory, {
      [`${binaryDirectory}/libonnxruntime_providers_cuda.so`]: readFile(libraryPath),
    });
    expect(await findMissingCudaRequirements(temporaryDirectory)).toMatch(
      /are missing: libonnxruntime\.so\.1$/,
    );
  });

  test(
    'doctor prints the status of every device',
    { tags: ['slow'] },
    async ({ temporaryDirectory }) => {
      const { status, stdout } = await runCrispen(
        temporaryDirectory,
        ['doctor', '--model', 'fast'],
        getSoftwareVulkanEnv(),
      );
      expect(status).toBe(0);
      expect(stdout).toMatch(/^directml +not usable: it needs Windows$/m);
      expect(stdout).toMatch(/^coreml +not usable: it needs macOS$/m);
      // With every requirement installed, CUDA must run the model.
      const missingRequirements = await findMissingCudaRequirements();
      expect(/^cuda +(.+)$/m.exec(stdout)[1]).toEqual(
        missingRequirements
          ? `not usable: ${missingRequirements}`
          : expect.stringMatching(/^(in use|not used): .+ ms for /),
      );
      expect(stdout).toMatch(/^webgpu +not used: slower than/m);
      expect(stdout).toContain(await findDeviceCache(temporaryDirectory));
    },
  );

  test('auto caches its device, and selects again if that device fails', async ({
    temporaryDirectory,
  }) => {
    expect(await upscaleLargeImage(temporaryDirectory)).toMatchObject({
      status: 0,
      stderr: '',
    });
    const cachePath = await findDeviceCache(temporaryDirectory);
    const cacheText = await readFile(cachePath, 'utf8');

    const paddedCacheText = `${cacheText}\n\n`;
    await writeFile(cachePath, paddedCacheText);
    expect(await upscaleLargeImage(temporaryDirectory)).toMatchObject({
      status: 0,
      stderr: '',
    });
    expect(await readFile(cachePath, 'utf8')).toBe(paddedCacheText);

    await writeFile(cachePath, JSON.stringify({ version: 1, device: 'webgpu' }));
    const { status, stderr } = await upscaleLargeImage(temporaryDirectory);
    expect([status, stderr]).toEqual([0, expect.stringContaining('choosing another device')]);
    expect(await readFile(cachePath, 'utf8')).toBe(cacheText);
  });
});

test(
  'auto works when its device cache is corrupt',
  { tags: ['slow'] },
  async ({ temporaryDirectory }) => {
    await upscaleLargeImage(temporaryDirectory);
    await writeFile(await findDeviceCache(temporaryDirectory), '{"dev');
    expect(await upscaleLargeImage(temporaryDirectory)).toMatchObject({
      status: 0,
      stderr: '',
    });
    expect(
      JSON.parse(await readFile(await findDeviceCache(temporaryDirectory), 'utf8')),
    ).toMatchObject({
      version: 1,
    });
  },
);

test('auto runs a small job on the CPU, without a probe', async ({ temporaryDirectory }) => {
  expect(await upscaleSample(temporaryDirectory, {})).toEqual({
    status: 0,
    stdout: 'out.png\n',
    stderr: '',
  });
  expect(existsSync(join(temporaryDirectory, '.home'))).toBe(false);
});

// With telemetry on, onnxruntime stores an identifier and a queue of events in the user's cache.
test("onnxruntime's telemetry never starts, in any thread or process", async ({
  temporaryDirectory,
}) => {
  expect(await upscaleLargeImage(temporaryDirectory)).toMatchObject({ status: 0 });
  expect(await listFiles(join(temporaryDirectory, '.home'))).toEqual([
    expect.stringMatching(/device-\w+\.json$/),
  ]);
});
