import { execFileSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import which from 'which';
import {
  formatAutostartEntry,
  isAutostartEntryEnabled,
} from '../../electron/main/app/autostart-entry.ts';
import { test } from '../support/fixtures.ts';

const ARGS = [
  'two words',
  'a"b',
  '$HOME',
  '`id`',
  'back\\slash\\',
  '100%f',
  "it's;~*",
  'line\nfeed',
  'é東',
];

test.skipIf(!which.sync('gio', { nothrow: true }))(
  "GLib runs an entry's command with its arguments unchanged",
  async ({ temporaryDirectory }) => {
    const path = join(temporaryDirectory, 'crispen.desktop');
    const script = 'console.log(JSON.stringify(process.argv.slice(1)))';
    await writeFile(path, formatAutostartEntry([process.execPath, '-e', script, ...ARGS]));
    expect(JSON.parse(execFileSync('gio', ['launch', path], { encoding: 'utf8' }))).toEqual(ARGS);
  },
);

test('an entry that the desktop has turned off is not enabled', () => {
  const entry = formatAutostartEntry(['crispen-app']);
  expect(
    ['', 'Hidden=true\n', 'X-GNOME-Autostart-enabled=false\n'].map((line) =>
      isAutostartEntryEnabled(entry + line),
    ),
  ).toEqual([true, false, false]);
});
