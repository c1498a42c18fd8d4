import { basename, dirname, extname, join, relative } from 'node:path';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { getOutputPath } from '../../electron/batch/names.ts';
import { expandWildcards } from '../../electron/cli/wildcards.ts';
import { describeTemplateError } from '../../electron/shared/batch-validation.ts';
import { FORMAT_NAMES, FORMATS } from '../../electron/shared/formats.ts';
import { writeSampleImages } from '../support/files.ts';
import { test } from '../support/fixtures.ts';

const PROPERTY_OPTIONS = { seed: 1, numRuns: 300 };
const NAME_PARTS = [
  'a',
  'É',
  '表',
  '🙂',
  ' ',
  '.',
  '..',
  '%20',
  '$&',
  '#',
  '-',
  '@2x',
  '{name}',
  '{ext}',
  '.png',
];
const createStringArbitrary = (parts) =>
  fc
    .array(fc.constantFrom(...parts), { minLength: 1, maxLength: 5 })
    .map((selectedParts) => selectedParts.join(''));
const nameArbitrary = createStringArbitrary(NAME_PARTS).filter((text) => !/^\.\.?$/.test(text));
const outputInfoArbitrary = fc.record({
  scale: fc.constantFrom(1, 1.5, 2, 36),
  width: fc.nat(),
  height: fc.nat(),
  format: fc.constantFrom(...FORMAT_NAMES),
});
const createLocation = (...parts) => ({
  root: 'in',
  name: join(...parts),
  path: join('in', ...parts),
});

test("an output beside its input has the input's name, the scale and the format's extension", async () => {
  const checkProperty = (stem, extension, outputInfo) => {
    const path = getOutputPath(
      createLocation(stem + extension),
      { destination: 'beside', model: 'fast' },
      outputInfo,
    );
    expect(path).toBe(
      join('in', `${stem}@${outputInfo.scale}x${FORMATS[outputInfo.format].extensions[0]}`),
    );
  };
  await fc.assert(
    fc.property(
      nameArbitrary,
      fc.constantFrom('.png', '.JPG', '.webp'),
      outputInfoArbitrary,
      checkProperty,
    ),
    PROPERTY_OPTIONS,
  );
});

test('under any template that is accepted, an output stays in its mirrored directory', async () => {
  const parts = [...NAME_PARTS, '/', '\\', '{scale}', '{model}', '{width}', '{'];
  const templateArbitrary = fc
    .tuple(createStringArbitrary(parts), createStringArbitrary(parts))
    .map((sides) => sides.join('{name}'));
  let acceptedCount = 0;
  const checkProperty = (subdirectory, name, template, outputInfo) => {
    if (describeTemplateError(template)) return;
    acceptedCount++;
    const naming = { destination: { directory: 'out' }, template, model: join('..', 'mine') };
    const path = getOutputPath(createLocation(subdirectory, name), naming, outputInfo);
    expect(relative('out', dirname(path))).toBe(subdirectory);
    expect(extname(path)).toBe(FORMATS[outputInfo.format].extensions[0]);
  };
  await fc.assert(
    fc.property(
      nameArbitrary,
      nameArbitrary,
      templateArbitrary,
      outputInfoArbitrary,
      checkProperty,
    ),
    PROPERTY_OPTIONS,
  );
  expect(acceptedCount).toBeGreaterThan(50);
});

test('with their extensions kept, different inputs have different output paths', async () => {
  const checkProperty = (names, outputInfo) => {
    const naming = { destination: { directory: 'out' }, model: 'fast' };
    const paths = names.map((name) =>
      getOutputPath(createLocation(name), naming, outputInfo, true),
    );
    expect(new Set(paths).size).toBe(names.length);
  };
  await fc.assert(
    fc.property(fc.uniqueArray(nameArbitrary), outputInfoArbitrary, checkProperty),
    PROPERTY_OPTIONS,
  );
});

test('wildcards, for Windows, treat only * and ? as special', async ({ temporaryDirectory }) => {
  await writeSampleImages(temporaryDirectory, 'a (1).png', 'a [2].PNG', 'b.jpg');
  const expandNames = (text) =>
    expandWildcards(join(temporaryDirectory, text)).map((path) => basename(path));
  expect(expandNames('*.png')).toEqual(['a (1).png', 'a [2].PNG']);
  expect(expandNames('a [?].*')).toEqual(['a [2].PNG']);
  expect(expandNames('*.gif')).toEqual(['*.gif']);
});
