import { cp, mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base } from 'vitest';
import { Engine } from '../../electron/engine/engine.ts';
import { loadModel } from '../../electron/engine/models/load-model.ts';
import { createUpscaler } from '../../electron/index.ts';
import { getPackagePath } from '../../electron/platform/package-root.ts';

const createEngineFixture = (model) => [
  async ({}, use) => {
    const engine = await Engine.open(await loadModel(model), 'cpu');
    await use(engine);
    await engine.close();
  },
  { scope: 'file' },
];

/** Provides real engines, an empty directory, and a copy of a model that a test may modify. */
export const test = base.extend({
  engine: createEngineFixture('quality'),
  fastEngine: createEngineFixture('fast'),
  bestEngine: createEngineFixture('best'),
  networkEngines: async ({ fastEngine, engine, bestEngine }, use) =>
    use({ fast: fastEngine, quality: engine, best: bestEngine }),
  fastUpscaler: [
    async ({}, use) => {
      await using upscaler = await createUpscaler({ model: 'fast', device: 'cpu' });
      await use(upscaler);
    },
    { scope: 'file' },
  ],
  examplesEngine: createEngineFixture('examples'),
  temporaryDirectory: async ({}, use) => {
    await using directory = await mkdtempDisposable(join(tmpdir(), 'crispen-test-'));
    await use(directory.path);
  },
  modelCopy: async ({ temporaryDirectory }, use) => {
    await cp(getPackagePath('models', 'quality'), join(temporaryDirectory, '.model'), {
      recursive: true,
    });
    await use(join(temporaryDirectory, '.model'));
  },
});
