import { appendFile, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { planBatch } from '../../electron/batch/plan.ts';
import { runBatch } from '../../electron/batch/run.ts';
import { createSharpImage } from '../../electron/codecs/pixels.ts';
import { writeOutput } from '../../electron/upscaler/output-policy.ts';
import { test } from '../support/fixtures.ts';
import { createRaster } from '../support/images.ts';

const NAMES = ['a.png', 'a.jpg', 'b.png', 'a@2x.png', 'b@2x.png'];

/** A PNG whose bytes, and those of its outputs, differ for each contentId. */
const createImage = (contentId) =>
  createSharpImage(createRaster(4, 4, () => [50 * contentId, 0, 0]))
    .png()
    .toBuffer();

async function readFiles(directory) {
  const names = await readdir(directory);
  return new Map(
    await Promise.all(
      names.map(async (name) => [name, await readFile(join(directory, name), 'hex')]),
    ),
  );
}

const nameArbitrary = fc.constantFrom(...NAMES);
const actionArbitrary = fc.oneof(
  fc.record({ type: fc.constant('write'), name: nameArbitrary, contentId: fc.nat(3) }),
  fc.record({ type: fc.constantFrom('edit', 'delete'), name: nameArbitrary }),
  fc.record({ type: fc.constant('rename'), name: nameArbitrary, newName: nameArbitrary }),
  {
    weight: 3,
    arbitrary: fc.record({
      type: fc.constant('run'),
      names: fc.option(fc.shuffledSubarray(NAMES, { minLength: 1 })),
      scale: fc.constantFrom(2, 3),
      update: fc.boolean(),
    }),
  },
);

test('no sequence of runs, edits, renames and deletions destroys bytes that cannot be regenerated', async ({
  temporaryDirectory,
  fastUpscaler,
}) => {
  const directory = join(temporaryDirectory, 'work');
  const toPath = (fileName) => join(directory, fileName);
  let replacementCount = 0;

  async function checkActions(actions) {
    await rm(directory, { recursive: true, force: true });
    await mkdir(directory);
    await writeFile(toPath('a.png'), await createImage(0));
    const sourceByOutput = new Map();
    for (const { type, name, newName, contentId, names, scale, update } of actions) {
      const before = await readFiles(directory);
      if (type === 'write') await writeFile(toPath(name), await createImage(contentId));
      if (type === 'edit' && before.has(name)) await appendFile(toPath(name), 'edited');
      if (type === 'delete') await rm(toPath(name), { force: true });
      if (type === 'rename' && before.has(name)) await rename(toPath(name), toPath(newName));
      if (type !== 'run') continue;

      const targets = [{ by: 'scale', value: scale }];
      const options = {
        targets,
        update,
        destination: 'beside',
        template: '{name}@2x',
        model: 'fast',
      };
      for (const job of await planBatch(names?.map(toPath) ?? [directory], options)) {
        const events = [];
        await runBatch(fastUpscaler, [job], {
          update,
          onEvent: (event) => events.push(event),
        });
        if (!['converted', 'current'].includes(events.at(-1).status)) continue;
        sourceByOutput.set(
          await readFile(job.outputPath, 'hex'),
          await readFile(job.inputPath, 'hex'),
        );
      }
      const after = await readFiles(directory);
      for (const [fileName, content] of before) {
        if (after.get(fileName) === content) continue;
        replacementCount++;
        expect(sourceByOutput.has(content), `${fileName} is an unedited output`).toBe(true);
        if (!update) expect([...after.values()]).toContain(sourceByOutput.get(content));
      }
    }
  }

  await fc.assert(
    fc.property(fc.array(actionArbitrary, { minLength: 8, maxLength: 14 }), checkActions),
    {
      seed: 1,
      numRuns: 40,
    },
  );
  expect(replacementCount).toBeGreaterThan(20);
});

test('a write fails, and leaves no temporary file, if the path exists before the rename', async ({
  temporaryDirectory,
}) => {
  const path = join(temporaryDirectory, 'c.png');
  await writeFile(path, 'user data');
  await expect(writeOutput(path, Buffer.from('new'), {})).rejects.toThrow(
    '--overwrite replaces it',
  );
  expect(await readFiles(temporaryDirectory)).toEqual(
    new Map([['c.png', Buffer.from('user data').toString('hex')]]),
  );
});

test.for([false, true])(
  'an input that changes between planning and converting fails (output exists: %s)',
  async (hasOutput, { temporaryDirectory, fastUpscaler }) => {
    await writeFile(join(temporaryDirectory, 'a.png'), await createImage(1));
    const options = { targets: [{ by: 'scale', value: 2 }], destination: 'beside', model: 'fast' };
    const [job] = await planBatch([temporaryDirectory], options);
    if (hasOutput) await fastUpscaler.upscaleFile(job.inputPath, job.outputPath);
    await writeFile(job.inputPath, await createImage(2));
    const events = [];
    await runBatch(fastUpscaler, [job], { onEvent: (event) => events.push(event) });
    expect(events.at(-1).message).toContain('the input changed after the run was planned');
  },
);
