/** The process that store.test.ts kills, or runs on a full disk: writer.ts loop|full DIRECTORY */
import { readdir, writeFile } from 'node:fs/promises';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { createRedaction, openStore, saveCapture } from '../support/history.ts';

const [mode, directory] = process.argv.slice(2);
const store = await openStore(directory);
const createNoise = (side) => ({
  width: side,
  height: side,
  channels: 3,
  data: randomBytes(side * side * 3),
});

if (mode === 'loop') {
  const raster = createNoise(600);
  for (let width = 1; ; width++) {
    const padding = { width: (width % 400) + 1, background: 'transparent', hasShadow: false };
    await saveCapture(store, 'a', raster, { editsList: [{ shapes: [], padding }] });
    if (width === 1) console.log('saved');
  }
}

const raster = createNoise(60);
for (const id of ['a', 'b']) await saveCapture(store, id, raster);
await writeFile(join(directory, 'filler'), Buffer.alloc(1e6)).catch(() => undefined);
const redaction = createRedaction({ x: 0, y: 0, width: 60, height: 10 });
const results = [];
for (const [id, shapes] of [
  ['c', []],
  ['a', [{ ...redaction, kind: 'arrow' }]],
  ['b', [redaction]],
]) {
  // With this limit, a successful write of the new entry would evict an old one.
  const options = { editsList: [{ shapes }], maxByteCount: store.getStatus().byteCount + 1000 };
  results.push(await saveCapture(store, id, raster, options).catch(({ message }) => message));
}
const names = (await readdir(directory)).sort();
const reopened = await openStore(directory);
const entries = await Array.fromAsync(['a', 'b'], async (id) => {
  const { images, raster } = await reopened.readEntry(id);
  return {
    shapeCount: images[0].edits.shapes.length,
    isRedacted: !raster.data.slice(0, 1800).some(Boolean),
  };
});
console.log(JSON.stringify({ results, entries, names }));
