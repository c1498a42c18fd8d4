/** Property tests: the settings reader and the IPC schemas accept only valid input. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { DEFAULT_SETTINGS } from '../../electron/main/app/default-settings.ts';
import { readSettings, writeSettings } from '../../electron/main/app/settings-file.ts';
import { CALLS } from '../../electron/shared/ipc/calls.ts';
import { INTERNAL_SETTINGS, settingsSchema } from '../../electron/shared/ipc/settings-schema.ts';
import { test } from '../support/fixtures.ts';

const RUN_OPTIONS = { seed: 1, numRuns: 200 };
const arbitraryValue = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.integer({ min: -2, max: 70 }));

test('any settings file gives valid settings, and its original text stays on disk', async ({
  temporaryDirectory,
}) => {
  const names = fc.constantFrom(...Object.keys(settingsSchema.shape), '__proto__', 'later');
  const changes = fc.dictionary(names, arbitraryValue, { maxKeys: 3 });
  const validText = JSON.stringify({ ...DEFAULT_SETTINGS, theme: 'dark' });
  const texts = fc.oneof(
    changes.map((change) => JSON.stringify({ ...JSON.parse(validText), ...change })),
    fc.nat(validText.length).map((length) => validText.slice(0, length)),
    fc.string({ unit: 'binary' }),
    fc.json(),
  );
  const checkProperty = (text) => {
    const directory = mkdtempSync(join(temporaryDirectory, 'run'));
    const path = join(directory, 'settings.json');
    writeFileSync(path, text);
    const { settings, backupPath } = readSettings(path);
    expect(settingsSchema.safeParse(settings).data).toEqual(settings);
    expect(readFileSync(backupPath ?? path, 'utf8')).toBe(text);
    if (text.includes('"theme":"dark"') && text.endsWith('}}')) expect(settings.theme).toBe('dark');
    writeSettings(path, settings);
    expect(readSettings(path)).toEqual({ settings });
    rmSync(directory, { recursive: true });
  };
  await fc.assert(fc.property(texts, checkProperty), { ...RUN_OPTIONS, numRuns: 100 });
});

test('an IPC schema accepts only an argument list whose numbers are finite, and never throws', async () => {
  const argumentLists = fc.array(
    fc.oneof(fc.anything({ withTypedArray: true }), fc.double(), fc.nat()),
    {
      maxLength: 4,
    },
  );
  const checkProperty = (args) => {
    for (const { schema } of Object.values(CALLS)) {
      const { data } = schema.safeParse(args);
      if (!data) continue;
      expect(data).toHaveLength(args.length);
      JSON.stringify(data, (_, fieldValue) => {
        if (typeof fieldValue === 'number') expect(Number.isFinite(fieldValue)).toBe(true);
        return fieldValue;
      });
    }
  };
  await fc.assert(fc.property(fc.oneof(fc.anything(), argumentLists), checkProperty), RUN_OPTIONS);
});

test("a renderer's change leaves the settings valid, and never sets an internal setting", async () => {
  const entries = fc.constantFrom(...Object.entries(DEFAULT_SETTINGS), ['saveFolder', '/']);
  const entry = entries.chain(([name, defaultValue]) =>
    fc
      .oneof(fc.constant(defaultValue), arbitraryValue, fc.constant(undefined))
      .map((fieldValue) => [name, fieldValue]),
  );
  let acceptedCount = 0;
  const checkProperty = (changedEntries) => {
    const [change] =
      CALLS.changeSettings.schema.safeParse([Object.fromEntries(changedEntries)]).data ?? [];
    if (!change) return;
    acceptedCount++;
    expect(settingsSchema.safeParse({ ...DEFAULT_SETTINGS, ...change }).success).toBe(true);
    expect(Object.keys(change).filter((name) => name in INTERNAL_SETTINGS)).toEqual([]);
  };
  await fc.assert(
    fc.property(fc.array(entry, { minLength: 1, maxLength: 2 }), checkProperty),
    RUN_OPTIONS,
  );
  expect(acceptedCount).toBeGreaterThan(10);
});
