/** stamp/input@2x.png is the released version's output for stamp/input.png, with a version 1 stamp. */
import { appendFile, cp, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { listFiles, runUpscale } from '../support/command.ts';
import { test as base } from '../support/fixtures.ts';

const test = base.extend({
  outputPath: async ({ temporaryDirectory }, use) => {
    await cp(join(import.meta.dirname, 'stamp'), temporaryDirectory, { recursive: true });
    await use(join(temporaryDirectory, 'input@2x.png'));
  },
});

test('a released output is not upscaled again, under any name', async ({
  temporaryDirectory,
  outputPath,
}) => {
  await rm(join(temporaryDirectory, 'input.png'));
  await rename(outputPath, join(temporaryDirectory, 'renamed.png'));
  expect(await runUpscale(temporaryDirectory, '.', '--model', 'fast')).toEqual({
    status: 0,
    stdout: '',
    stderr: 'crispen: skipped renamed.png: it is an output of Crispen\n',
  });
  expect(await listFiles(temporaryDirectory)).toEqual(['renamed.png']);
});

test('a released output of the same input is replaced without --overwrite', async ({
  temporaryDirectory,
  outputPath,
}) => {
  expect(await readFile(outputPath, 'latin1')).toContain('Crispen 1 ');
  expect(await runUpscale(temporaryDirectory, '.', '--model', 'fast')).toEqual({
    status: 0,
    stdout: 'input@2x.png\n',
    stderr: '',
  });
  expect(await readFile(outputPath, 'latin1')).toContain('Crispen 2 ');
});

test('a released output is protected once it is edited', async ({
  temporaryDirectory,
  outputPath,
}) => {
  await appendFile(outputPath, 'edited');
  const editedBytes = await readFile(outputPath);
  expect(await runUpscale(temporaryDirectory, '.', '--model', 'fast', '--update')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--overwrite replaces it'),
  });
  expect((await readFile(outputPath)).equals(editedBytes)).toBe(true);
});
