import { cp, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { createConfiguration } from '../../build/configuration.ts';
import { createNotices } from '../../build/notices.ts';
import { getPackagePath } from '../../electron/platform/package-root.ts';
import { writeFiles } from '../support/files.ts';
import { test } from '../support/fixtures.ts';

const configuration = createConfiguration('electron-dist');

test("the installers ship Node's licence as node/LICENSE", async () => {
  const fileSet = configuration.extraResources.find(({ to }) => to === 'node/LICENSE');
  const licence = await readFile(getPackagePath(fileSet.from), 'utf8');
  expect(licence).toMatch(/^Node\.js is licensed for use as follows:/);
});

test('the archive and the unpacked copy of dist omit the type declarations', async ({
  temporaryDirectory,
}) => {
  expect(configuration.files).toContain('!dist/types/**');

  // Any executable stands in for Node, which afterPack strips on Linux.
  if (process.platform === 'linux')
    await cp('/bin/true', join(temporaryDirectory, 'node', 'node'), { dereference: true });
  configuration.afterPack({
    appOutDir: temporaryDirectory,
    packager: { getResourcesDir: (directory) => directory },
  });
  const builtNames = await readdir(getPackagePath('dist'));
  expect(builtNames).toContain('types');
  expect(await readdir(join(temporaryDirectory, 'app.asar.unpacked', 'dist'))).toEqual(
    builtNames.filter((name) => name !== 'types'),
  );
});

test('the notices have the licence of each shipped package, and reject an unknown licence', async ({
  temporaryDirectory,
}) => {
  for (const name of ['tinypool', '@imagemagick/magick-wasm', 'onnxruntime-node']) {
    const path = `node_modules/${name}/package.json`;
    await writeFiles(temporaryDirectory, { [path]: readFile(getPackagePath(path)) });
  }
  const notices = createNotices(temporaryDirectory);
  for (const path of ['tinypool/LICENSE', '@imagemagick/magick-wasm/NOTICE'])
    expect(notices).toContain(
      (await readFile(getPackagePath('node_modules', path), 'utf8')).trim(),
    );
  expect(notices).toMatch(/^## onnxruntime-node - [\d.]+ \(MIT\)$/m);
  expect(notices).toMatch(/^## MIT$[^#]+Permission is hereby granted/m);
  expect(notices).toContain('## svelte - ');
  expect(notices).not.toContain('## koffi - ');

  await writeFiles(temporaryDirectory, { 'node_modules/other/package.json': '{"name":"other"}' });
  expect(() => createNotices(temporaryDirectory)).toThrow('an SPDX licence for the package other');
});
