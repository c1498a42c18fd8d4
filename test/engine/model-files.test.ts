/** For any input, the model readers return a valid model or throw a descriptive error. */
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import {
  packDictionary,
  unpackDictionary,
} from '../../electron/engine/methods/examples/dictionary.ts';
import { HIGH_LENGTH, PatchEncoder } from '../../electron/engine/methods/examples/patches.ts';
import { readGraphs } from '../../electron/engine/models/graphs.ts';
import { loadModel } from '../../electron/engine/models/load-model.ts';
import { test } from '../support/fixtures.ts';

const RUN_OPTIONS = { seed: 1, numRuns: 200 };
const fieldValues = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.integer({ min: -2, max: 70 }));

test('a manifest with one changed field gives a valid model, or an error that names the field', async ({
  modelCopy,
}) => {
  const manifestPath = join(modelCopy, 'manifest.json');
  const manifest = JSON.parse(readFileSync(manifestPath, 'utf8'));
  const checkChange = async (fieldName, value) => {
    writeFileSync(manifestPath, JSON.stringify({ ...manifest, [fieldName]: value }));
    const model = await loadModel(modelCopy).catch((error) => error);
    if (model instanceof Error) {
      expect(model.message).toMatch(
        new RegExp(`manifest.json (has no valid ${fieldName}|isn't in format 1)`),
      );
    } else {
      expect(Number.isInteger(model.margin) && model.margin >= 8 && model.margin <= 68).toBe(true);
      expect(model.manifest).toMatchObject({ version: 1, method: 'btc', sha256: manifest.sha256 });
    }
  };
  const fieldNames = fc.constantFrom(...Object.keys(manifest));
  await fc.assert(
    fc.property(fieldNames, fc.option(fieldValues, { nil: undefined }), checkChange),
    RUN_OPTIONS,
  );
});

test.for([
  ['int8', 'encoder-int8.onnx', 'decoder.onnx'],
  ['float16', 'encoder-float16.onnx', 'decoder-float16.onnx'],
  ['float32', 'encoder.onnx', 'decoder.onnx'],
])(
  '%s needs only %s and %s, and verifies both',
  async ([precision, ...fileNames], { modelCopy }) => {
    for (const fileName of readdirSync(modelCopy)) {
      if (fileName.endsWith('.onnx') && !fileNames.includes(fileName))
        rmSync(join(modelCopy, fileName));
    }
    const model = await loadModel(modelCopy, precision === 'int8' ? 'auto' : 'webgpu');
    const graphs = await readGraphs(model, precision);
    expect(model.cpuGraphs?.encoder.length).toBe(
      precision === 'int8' ? graphs.encoder.length : undefined,
    );
    for (const [index, bytes] of [graphs.encoder, graphs.decoder].entries()) {
      const path = join(modelCopy, fileNames[index]);
      expect(readFileSync(path).equals(bytes)).toBe(true);
      writeFileSync(path, bytes.subarray(1));
      await expect(readGraphs(model, precision)).rejects.toThrow(`${fileNames[index]} is damaged`);
      writeFileSync(path, bytes);
    }
  },
);

const dictionaries = fc
  .tuple(fc.boolean(), fc.integer({ min: 1, max: 4 }))
  .chain(([isPaper, entryCount]) => {
    const getConstraints = (rowLength) => ({
      minLength: entryCount * rowLength,
      maxLength: entryCount * rowLength,
    });
    return fc.record({
      isPaper: fc.constant(isPaper),
      low: fc.int8Array(getConstraints(new PatchEncoder(isPaper).low.length)),
      high: fc.int8Array(getConstraints(HIGH_LENGTH)),
      sizes: fc.uint8Array(getConstraints(1)).map((sizes) => Buffer.from(sizes)),
    });
  });

function tryUnpackDictionary(bytes) {
  try {
    return unpackDictionary(bytes);
  } catch (error) {
    expect(error.message).toMatch(/dictionary/);
    return undefined;
  }
}

test('a dictionary survives a round trip, and truncation or a corrupt byte is detected', async () => {
  const checkDictionary = (dictionary, position, xorMask) => {
    const bytes = packDictionary(dictionary);
    const offset = position % bytes.length;
    expect(tryUnpackDictionary(bytes)).toEqual(dictionary);
    expect(tryUnpackDictionary(bytes.subarray(0, offset))).toBeUndefined();
    bytes[offset] ^= xorMask;
    // Some bytes of the gzip header don't affect the content.
    expect(tryUnpackDictionary(bytes) ?? dictionary).toEqual(dictionary);
  };
  await fc.assert(
    fc.property(dictionaries, fc.nat(), fc.integer({ min: 1, max: 255 }), checkDictionary),
    RUN_OPTIONS,
  );
});

test('any body with a valid checksum is rejected, or has only complete entries', async () => {
  const checkBody = (body) => {
    const dictionary = tryUnpackDictionary(
      Buffer.concat([Buffer.from('Crispen dictionary\n\x01'), gzipSync(body)]),
    );
    if (dictionary) expect(dictionary.high).toHaveLength(dictionary.sizes.length * HIGH_LENGTH);
  };
  await fc.assert(
    fc.property(fc.uint8Array({ maxLength: 400, size: 'max' }), checkBody),
    RUN_OPTIONS,
  );
});
