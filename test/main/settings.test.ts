import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { DEFAULT_SETTINGS } from '../../electron/main/app/default-settings.ts';
import { readSettings, writeSettings } from '../../electron/main/app/settings-file.ts';
import { createAccelerator, formatAccelerator } from '../../renderer/settings/accelerators.ts';
import { test } from '../support/fixtures.ts';

test('a setting or shortcut that the file lacks has its default value', async ({
  temporaryDirectory,
}) => {
  const path = join(temporaryDirectory, 'settings.json');
  const size = { by: 'width', value: 1920 };
  await writeFile(path, JSON.stringify({ version: 1, size, shortcuts: { region: 'F9' } }));
  const shortcuts = { ...DEFAULT_SETTINGS.shortcuts, region: 'F9' };
  expect(readSettings(path)).toEqual({ settings: { ...DEFAULT_SETTINGS, size, shortcuts } });
});

test("a new action's default keys are not taken from a stored shortcut", async ({
  temporaryDirectory,
}) => {
  const path = join(temporaryDirectory, 'settings.json');
  const raw = DEFAULT_SETTINGS.shortcuts.text.split('+').reverse().join('+');
  await writeFile(path, JSON.stringify({ version: 1, shortcuts: { raw } }));
  expect(readSettings(path).settings.shortcuts).toEqual({
    ...DEFAULT_SETTINGS.shortcuts,
    raw,
    text: '',
  });
});

test('unknown keys survive a change, at any depth', async ({ temporaryDirectory }) => {
  const path = join(temporaryDirectory, 'settings.json');
  const stored = {
    ...DEFAULT_SETTINGS,
    future: { a: [1] },
    shortcuts: { ...DEFAULT_SETTINGS.shortcuts, future: 'F2' },
  };
  await writeFile(path, JSON.stringify(stored));
  const { settings, unknownFields, backupPath } = readSettings(path);
  expect([settings.shortcuts, backupPath]).toEqual([DEFAULT_SETTINGS.shortcuts, undefined]);
  writeSettings(path, { ...settings, theme: 'light' }, unknownFields);
  expect(JSON.parse(await readFile(path, 'utf8'))).toEqual({ ...stored, theme: 'light' });
});

test.for([
  ['{"theme": "dark", "delay": -1}', { theme: 'dark' }],
  ['{"version": 2, "theme": "dark", "lens": {}}', { theme: 'dark' }],
  ['{"theme"', {}],
  ['[]', {}],
])(
  'given %s, the valid fields are kept and the file is backed up',
  async ([text, validFields], { temporaryDirectory }) => {
    const path = join(temporaryDirectory, 'settings.json');
    await writeFile(path, text);
    const { settings, backupPath } = readSettings(path);
    expect(settings).toEqual({ ...DEFAULT_SETTINGS, ...validFields });
    expect(await readFile(backupPath, 'utf8')).toBe(text);
  },
);

test.for([
  ['x11', { code: 'KeyQ', keyCode: 65, ctrlKey: true, shiftKey: true }, 'Ctrl+Shift+A'],
  ['macos', { code: 'Digit2', keyCode: 50, metaKey: true, altKey: true }, '⌘⌥2'],
  ['macos', { code: 'KeyQ', keyCode: 65, ctrlKey: true }, '⌃Q'],
  ['windows', { code: 'ArrowUp', keyCode: 38, metaKey: true }, 'Win+Up'],
  ['x11', { code: 'F9', keyCode: 120 }, 'F9'],
  ['x11', { code: 'KeyA', keyCode: 65, shiftKey: true }, undefined],
  ['x11', { code: 'ControlLeft', keyCode: 17, ctrlKey: true }, undefined],
])('on %s, %j is the shortcut %s', ([platform, keyEvent, expectedLabel]) => {
  const accelerator = createAccelerator(keyEvent, platform);
  expect(accelerator && formatAccelerator(accelerator, platform)).toBe(expectedLabel);
});
