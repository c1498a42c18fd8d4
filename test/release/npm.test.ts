/** Installs Crispen as a dependency in an empty directory. Both tests use the npm registry. */
import { copyFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { getPackagePath } from '../../electron/platform/package-root.ts';
import { test } from '../support/fixtures.ts';
import { getMaxDifference, readRaster, SAMPLE_PATH } from '../support/images.ts';
import { packTarball, runShellCommand } from './support/npm.ts';

const PROGRAM = `
  import { createUpscaler, type FileResult } from 'crispen';
  await using upscaler = await createUpscaler({ device: 'cpu' });
  const result: FileResult = await upscaler.upscaleFile('shot.png', 'large.png', { scale: 2 });
  // @ts-expect-error The declarations must not be any.
  void result.missing;
  console.log(String(result.width));
`;

const PACKAGE_SPEC_FACTORIES = {
  'a tarball': packTarball,
  'a git URL of the last commit': () => `git+${pathToFileURL(getPackagePath())}`,
};

test.skipIf(process.platform === 'win32')(
  'the build leaves the target of `npm link` executable',
  async () => {
    expect(await runShellCommand('dist/crispen.js --version', getPackagePath())).toMatch(/^\d+\./);
  },
);

test.for(Object.keys(PACKAGE_SPEC_FACTORIES))(
  'installed from %s, the CLI and the typed library upscale',
  { timeout: 600_000 },
  async (name, { temporaryDirectory, engine }) => {
    await writeFile(join(temporaryDirectory, 'package.json'), '{}');
    await runShellCommand(
      `npm install --no-audit "${await PACKAGE_SPEC_FACTORIES[name](temporaryDirectory)}"`,
      temporaryDirectory,
    );
    await copyFile(SAMPLE_PATH, join(temporaryDirectory, 'shot.png'));
    expect(
      await runShellCommand('npx --no crispen upscale shot.png --device cpu', temporaryDirectory),
    ).toBe('shot@2x.png');
    const expected = await engine.upscaleRaster(await readRaster(SAMPLE_PATH), 2);
    expect(
      getMaxDifference(await readRaster(join(temporaryDirectory, 'shot@2x.png')), expected),
    ).toBe(0);

    await writeFile(join(temporaryDirectory, 'program.mts'), PROGRAM);
    const tsc = getPackagePath('node_modules', '@typescript', 'native', 'bin', 'tsc');
    await runShellCommand(
      `node "${tsc}" --strict --noEmit --module nodenext program.mts`,
      temporaryDirectory,
    );
    expect(await runShellCommand('node program.mts', temporaryDirectory)).toBe('1280');
    expect(
      getMaxDifference(await readRaster(join(temporaryDirectory, 'large.png')), expected),
    ).toBe(0);
  },
);
