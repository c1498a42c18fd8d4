/** Opens and fills a history without the app. */
import { join } from 'node:path';
import { HistoryStore } from '../../electron/history/history-store.ts';
import { createThumbnailPng } from '../../electron/services/thumbnail.ts';

export const getHistoryPath = (directory) => join(directory, '.home', 'Crispen', 'History');

export const openStore = (path) =>
  HistoryStore.open(path, (raster) => createThumbnailPng(raster, 320));

export const createRedaction = ({ x, y, width, height }) => ({
  kind: 'redaction',
  points: [
    { x, y },
    { x: x + width, y: y + height },
  ],
  colour: '#000000',
  thickness: 1,
});

/** editsList has the edits of the capture, and then those of each crop. */
export function saveCapture(store, id, raster, { editsList = [{ shapes: [] }], ...options } = {}) {
  const { maxByteCount = Infinity, createdAtMs = Date.now() } = options;
  const images = editsList.map((edits) => ({ name: `Capture ${id}`, edits }));
  return store.saveEntry({ id, createdAtMs, images }, async () => raster, maxByteCount);
}
