import Module from 'node:module';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';

const resolveFilename = Module._resolveFilename;
Module._resolveFilename = (name, ...rest) =>
  resolveFilename(
    name.replace(/^@img\/sharp-[^/]*\/sharp\.node$/, '@img/sharp-wasm32/sharp.node'),
    ...rest,
  );
const { toBytes, toRaster } = await import('../../electron/codecs/pixels.ts');
const { sharp } = await import('../../electron/codecs/sharp.ts');

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');
const createSolidImage = (background) =>
  sharp({ create: { width: 90, height: 50, channels: 3, background } });

/** Collects garbage, and waits until finalizers have run. sharp frees its memory in one. */
async function waitForFinalizers() {
  let isFinalized = false;
  const registry = new FinalizationRegistry(() => (isFinalized = true));
  registry.register({}, undefined, registry);
  while (!isFinalized) {
    collectGarbage();
    await setImmediate();
  }
  // Keeps registry reachable during the wait.
  registry.unregister(registry);
}

test("in WebAssembly, as in the app on Linux, views of sharp's outputs survive garbage collection", async () => {
  expect(sharp.versions).toHaveProperty('emscripten');
  const samples16Bit = await toRaster(createSolidImage('#111'), true).then(({ data }) => data);
  const slice = await toBytes(createSolidImage('#111').raw()).then((bytes) => bytes.subarray(9));
  for (let i = 0; i < 5; i++) {
    await waitForFinalizers();
    await toRaster(createSolidImage('#eee'), i % 2 === 0);
  }
  expect([new Set(samples16Bit).size, new Set(slice)]).toEqual([1, new Set([0x11])]);
});
