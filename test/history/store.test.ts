import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, onTestFinished, vi } from 'vitest';
import { getPixelChecksum, readEntryFile } from '../../electron/history/entry-file.ts';
import { test } from '../support/fixtures.ts';
import { createRedaction, openStore, saveCapture } from '../support/history.ts';
import { createRaster, getMaxDifference } from '../support/images.ts';

const WRITER_PATH = join(import.meta.dirname, 'writer.ts');
const SECRET_RECT = { x: 10, y: 10, width: 20, height: 8 };
const CROP = { x: 5, y: 5, width: 30, height: 20 };

/** Only the pixels in SECRET_RECT depend on secretValue. */
const createCapture = (secretValue) =>
  createRaster(48, 32, (x, y) =>
    x >= 10 && x < 30 && y >= 10 && y < 18 ? [secretValue, x, y] : [x * 5, y * 7, 200],
  );
const raster = createCapture(1);
const listIds = (store, query = '') => store.searchEntries(query).map(({ id }) => id);

/** Returns what a recognition that starts now would give. */
async function createEntryText(directory, id, text) {
  const content = await readEntryFile(join(directory, `${id}.capture`));
  return { language: 'eng', text, pixelChecksum: getPixelChecksum(content) };
}

test('a search finds every word in the text, the name or an annotation, after a restart', async ({
  temporaryDirectory,
}) => {
  const path = join(temporaryDirectory, 'History');
  const store = await openStore(path);
  expect(existsSync(path)).toBe(false);
  const note = { ...createRedaction(CROP), kind: 'text', text: '重要な設定' };
  await saveCapture(store, 'older', raster, { createdAtMs: 1 });
  const text = 'Overview\nthe total of all Café ﬁles (a+b)';
  await store.saveText('older', await createEntryText(path, 'older', text), Infinity);
  // Neither an annotation nor a crop discards the text.
  const editsList = [{ shapes: [] }, { shapes: [], crop: CROP }];
  await saveCapture(store, 'older', raster, { createdAtMs: 1, editsList });
  await saveCapture(store, 'newer', raster, { createdAtMs: 2, editsList: [{ shapes: [note] }] });

  const reopened = await openStore(path);
  const queries = [' ', 'FILES overview', '(a+', 'cafe newer', '設定', 'newer', '.*'];
  expect(queries.map((query) => listIds(reopened, query).join())).toEqual([
    'newer,older',
    'older',
    'older',
    '',
    'newer',
    'newer',
    '',
  ]);
  expect(reopened.searchEntries('cafe')).toMatchObject([
    { excerpt: '…of all Café ﬁles (a+b)', width: 30, height: 20 },
  ]);
  expect(getMaxDifference((await reopened.readEntry('older')).raster, raster)).toBe(0);
  await expect(reopened.readEntry('../History/older')).rejects.toThrow('no longer in the history');
});

test('captures that differ only under the redaction of a crop leave identical files, and undo restores the pixels', async ({
  temporaryDirectory,
}) => {
  vi.setSystemTime(0);
  onTestFinished(() => vi.useRealTimers());
  const files = await Array.fromAsync([1, 255], async (secretValue) => {
    const [path, source] = [join(temporaryDirectory, `${secretValue}`), createCapture(secretValue)];
    const store = await openStore(path);
    await saveCapture(store, 'a', source);
    const secretText = await createEntryText(path, 'a', `secret ${secretValue}`);
    await store.saveText('a', secretText, Infinity);
    expect(listIds(store, 'secret')).toEqual(['a']);

    const editsList = [{ shapes: [] }, { crop: CROP, shapes: [createRedaction(SECRET_RECT)] }];
    await saveCapture(store, 'a', source, { editsList });
    // A recognition that started before the redaction ends after it.
    await store.saveText('a', secretText, Infinity);
    expect(listIds(store, 'secret')).toEqual([]);
    expect(await readdir(path)).toEqual(['a.capture']);
    const file = await readFile(join(path, 'a.capture'));

    await saveCapture(store, 'a', source);
    expect(getMaxDifference((await store.readEntry('a')).raster, source)).toBe(0);
    return file;
  });
  expect(files[0].equals(files[1])).toBe(true);
});

test('the size limit deletes the least recently changed entries, and no unreadable one', async ({
  temporaryDirectory: path,
}) => {
  onTestFinished(() => vi.useRealTimers());
  const firstStore = await openStore(path);
  for (const [index, id] of ['a', 'b', 'c', 'a'].entries()) {
    vi.setSystemTime(index);
    await saveCapture(firstStore, id, raster, { createdAtMs: id.charCodeAt(0) - 97 });
  }
  const file = await readFile(join(path, 'a.capture'));
  const replaceText = (text, replacement) =>
    Buffer.from(file.toString('latin1').replace(text, replacement), 'latin1');
  const unreadableFiles = {
    'newer.capture': replaceText('history 1', 'history 2'),
    'changed.capture': replaceText('Capture a', 'Capture z'),
    'truncated.capture': file.subarray(0, -1),
    'empty.capture': Buffer.alloc(0),
  };
  for (const [name, bytes] of Object.entries({ ...unreadableFiles, 'notes.txt': 'text' }))
    await writeFile(join(path, name), bytes);

  const store = await openStore(path);
  expect(store.getStatus()).toMatchObject({ byteCount: 3 * file.length, unreadableCount: 4 });
  await expect(saveCapture(store, 'd', raster, { maxByteCount: 100 })).rejects.toThrow(
    "the history's size limit is 100 B",
  );
  expect(listIds(store)).toEqual(['c', 'b', 'a']);
  await saveCapture(store, 'd', raster, { maxByteCount: 3 * file.length });
  expect(listIds(store)).toEqual(['d', 'c', 'a']);
  await store.limitSize(0);
  expect(listIds(store)).toEqual([]);
  for (const [name, bytes] of Object.entries(unreadableFiles))
    expect(await readFile(join(path, name))).toEqual(bytes);

  await store.clearEntries();
  expect(await readdir(path)).toEqual(['notes.txt']);
});

test.skipIf(process.platform !== 'linux')(
  'SIGKILL during a write leaves the entry whole, and every file is private from its creation',
  async ({ temporaryDirectory }) => {
    const path = join(temporaryDirectory, 'History');
    const args = ['-c', 'umask 0; exec "$@"', '-', process.execPath, WRITER_PATH, 'loop', path];
    const writer = spawn('sh', args, { stdio: ['ignore', 'pipe', 'inherit'] });
    onTestFinished(() => writer.kill('SIGKILL'));
    await once(writer.stdout, 'data');
    const isWriting = () => readdirSync(path).length === 2;
    const isStopped = async () => /\) T /.test(await readFile(`/proc/${writer.pid}/stat`, 'utf8'));
    for (; ; writer.kill('SIGCONT')) {
      while (!isWriting()) await setImmediate();
      writer.kill('SIGSTOP');
      while (!(await isStopped())) await setImmediate();
      if (isWriting()) break;
    }
    writer.kill('SIGKILL');
    expect(await once(writer, 'exit')).toEqual([null, 'SIGKILL']);

    const modes = ['', ...readdirSync(path)].map((name) => statSync(join(path, name)).mode & 0o777);
    expect(modes).toEqual([0o700, 0o600, 0o600]);
    expect((await (await openStore(path)).readEntry('a')).raster.width).toBe(600);
    expect(await readdir(path)).toEqual(['a.capture']);
  },
);

test.skipIf(process.platform !== 'linux')(
  'a full disk gives its cause and keeps the entries, and a redaction is still applied',
  async ({ temporaryDirectory }) => {
    const script = 'mount -t tmpfs -o size=128k tmpfs "$0" && exec "$@" "$0"';
    const { stdout } = await promisify(execFile)('unshare', [
      ...['--map-root-user', '--mount', 'sh', '-c', script, temporaryDirectory],
      ...[process.execPath, WRITER_PATH, 'full'],
    ]);
    const message = "can't write to the history: no space left on device";
    expect(JSON.parse(stdout)).toEqual({
      results: [message, message, null],
      entries: [
        { shapeCount: 0, isRedacted: false },
        { shapeCount: 1, isRedacted: true },
      ],
      names: ['a.capture', 'b.capture', 'filler'],
    });
  },
);
