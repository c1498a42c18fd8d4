/** settings.json has every key of the released version 1, each with a non-default value. Never edit it. */
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { SettingsStore } from '../../electron/main/app/settings-store.ts';
import { test } from '../support/fixtures.ts';

const releasedText = await readFile(join(import.meta.dirname, 'settings.json'), 'utf8');
const releasedSettings = JSON.parse(releasedText);

test.for([
  ['as released', releasedText],
  ['with a byte order mark and CRLF', `\ufeff${releasedText.replaceAll(/\r?\n/g, '\r\n')}`],
])(
  'version 1 settings, %s, keep every value when loaded and when a change is saved',
  async ([, text], { temporaryDirectory }) => {
    const path = join(temporaryDirectory, 'settings.json');
    await writeFile(path, text);
    const showNotice = vi.fn();
    function loadStore() {
      const store = new SettingsStore(path, vi.fn(), { showNotice });
      store.loadSettings();
      return store;
    }

    const store = loadStore();
    expect(store.current).toMatchObject(releasedSettings);

    store.changeSettings({ delay: 10 });
    const expected = { ...releasedSettings, delay: 10 };
    expect(JSON.parse(await readFile(path, 'utf8'))).toMatchObject(expected);
    expect(loadStore().current).toMatchObject(expected);
    expect(await readdir(temporaryDirectory)).toEqual(['settings.json']);
    expect(showNotice).not.toHaveBeenCalled();
  },
);
