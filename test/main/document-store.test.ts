import { expect, test } from 'vitest';
import { appendCrop, DocumentStore } from '../../electron/main/documents/document-store.ts';

const RECT = { x: 10, y: 20, width: 30, height: 40 };

function createStore() {
  const state = {};
  const releasedSourceIds = [];
  const store = new DocumentStore(
    (change) => Object.assign(state, change),
    (sourceId) => releasedSourceIds.push(sourceId),
  );

  /** Returns the id. The store reads only the length of a source, so no bytes are allocated. */
  function addSource(source, path) {
    const sourceId = store.createSourceId();
    store.addDocument({
      name: 'a',
      width: 100,
      height: 80,
      sourceId,
      source,
      edits: { shapes: [] },
      path,
    });
    return state.selectedId;
  }

  return {
    store,
    state,
    releasedSourceIds,
    addFile: (length = 1) => addSource({ kind: 'file', bytes: { length } }, '/a.png'),
    addCapture: (length = 1) => addSource({ kind: 'capture', raster: { data: { length } } }),
    addCrop(id) {
      const parent = store.findDocument(id);
      return store.addDocument({
        ...appendCrop(parent, RECT),
        parent: { id, edits: parent.edits },
      });
    },
    markExported: (id) => store.markExported(id, store.findDocument(id).edits),
    /** Oldest first. */
    listIds: () => state.documents.map(({ id }) => id).reverse(),
  };
}

test('past 50 documents, the oldest are evicted, except an unsaved one until it is exported', () => {
  const { markExported, addFile, addCapture, listIds } = createStore();
  const captureId = addCapture();
  const fileIds = Array.from({ length: 52 }, () => addFile());
  expect(listIds()).toEqual([captureId, ...fileIds.slice(2)]);

  markExported(captureId);
  const lastId = addFile();
  expect(listIds()).toEqual([...fileIds.slice(3), lastId]);
});

test('past 1 GB of sources, the oldest documents are evicted, except unsaved ones', () => {
  const { addFile, addCapture, listIds, releasedSourceIds, store } = createStore();
  const ids = [addCapture(300e6), addFile(300e6), addFile(300e6), addCapture(400e6)];
  const { sourceId } = store.findDocument(ids[1]);
  expect(listIds()).toEqual(ids);

  const lastId = addFile(1);
  expect(listIds()).toEqual([ids[0], ids[2], ids[3], lastId]);
  expect(releasedSourceIds).toEqual([sourceId]);
});

test('the newest document stays, even if it alone exceeds the byte limit', () => {
  const { addFile, listIds } = createStore();
  addFile();
  const largeId = addFile(2e9);
  expect(listIds()).toEqual([largeId]);
});

test('crops share one source, which is counted once and released with its last document', () => {
  const { store, addFile, addCrop, listIds, releasedSourceIds } = createStore();
  const parentId = addFile(600e6);
  const { sourceId, source } = store.findDocument(parentId);
  const cropIds = [addCrop(parentId), addCrop(parentId)];
  expect(listIds()).toEqual([parentId, ...cropIds]);

  store.closeDocument(parentId);
  store.closeDocument(cropIds[0]);
  expect(store.getSource(sourceId)).toBe(source);
  expect(releasedSourceIds).toEqual([]);

  store.closeDocument(cropIds[1]);
  store.closeDocument(cropIds[1]);
  expect(releasedSourceIds).toEqual([sourceId]);
  expect(() => store.getSource(sourceId)).toThrow('the image has been closed');
});

test('an exported crop marks its ancestors as saved, but not its siblings or its own crops', () => {
  const { store, addCapture, addCrop, markExported } = createStore();
  const captureId = addCapture();
  const cropId = addCrop(addCrop(captureId));
  const unsavedIds = [addCrop(captureId), addCrop(cropId)];
  expect(store.unsavedCount).toBe(5);

  markExported(cropId);
  expect(store.unsavedCount).toBe(2);
  for (const id of unsavedIds) store.removeDocument(id);
  expect(store.unsavedCount).toBe(0);
});

test('removing the selected document selects the next older one, or else the next newer one', () => {
  const { store, state, addFile } = createStore();
  const ids = Array.from({ length: 6 }, () => addFile());
  store.selectDocument(ids[2]);
  const selectedIds = [5, 2, 1, 0, 3, 4].map((index) => {
    store.removeDocument(ids[index]);
    return state.selectedId;
  });
  expect(selectedIds).toEqual([ids[2], ids[1], ids[0], ids[3], ids[4], undefined]);
  expect(() => store.getVisibleDocument()).toThrow('there is no image');
});

test('the crop box applies to the visible document only while its own document is selected', () => {
  const { store, addFile } = createStore();
  const [otherId, id] = [addFile(), addFile()];
  const uncropped = { name: 'a', width: 100, height: 80, edits: { shapes: [] } };
  const edits = { crop: RECT };
  const cropped = { id, name: 'a cropped', width: 30, height: 40, edits };
  store.setCropBox(id, RECT);
  expect(store.getVisibleDocument()).toMatchObject(cropped);
  expect(store.findDocument(id)).toMatchObject(uncropped);

  store.selectDocument(otherId);
  expect(store.getVisibleDocument()).toMatchObject({ ...uncropped, id: otherId });

  store.selectDocument(id);
  store.setCropBox(otherId, undefined);
  expect(store.getVisibleDocument()).toMatchObject(cropped);
  store.setCropBox(id, undefined);
  expect(store.getVisibleDocument()).toMatchObject({ ...uncropped, id });
});

test('undo and redo cover edits, crops and removals, and leave the edits of other documents alone', () => {
  const { store, state, addFile, addCrop, listIds } = createStore();
  const [otherId, id] = [addFile(), addFile()];
  const getSnapshot = () => [listIds(), state.selectedId, state.selectedEdits, store.unsavedCount];
  store.editDocument(otherId, { shapes: ['other'] });
  const snapshots = [getSnapshot()];
  for (const applyChange of [
    () => store.editDocument(id, { shapes: ['arrow'] }),
    () => addCrop(id),
    () => store.editDocument(state.selectedId, { shapes: [], padding: { width: 4 } }),
    () => addCrop(state.selectedId),
    () => store.removeDocument(state.selectedId),
  ]) {
    applyChange();
    snapshots.push(getSnapshot());
  }
  expect(snapshots[4][2]).toEqual({
    shapes: [],
    padding: { width: 4 },
    crop: { ...RECT, x: 20, y: 40 },
  });

  for (const expected of snapshots.toReversed().slice(1)) {
    store.undoChange();
    expect(getSnapshot()).toEqual(expected);
  }
  expect(state).toMatchObject({ canUndo: false, canRedo: true });
  for (const expected of snapshots.slice(1)) {
    store.redoChange();
    expect(getSnapshot()).toEqual(expected);
  }
  expect(state).toMatchObject({ canUndo: true, canRedo: false });
});

test('an edit makes a document unsaved, even if an earlier export finishes after it', () => {
  const { store, addFile, markExported } = createStore();
  const id = addFile();
  const exportedEdits = store.findDocument(id).edits;
  store.editDocument(id, { shapes: ['arrow'] });
  store.markExported(id, exportedEdits);
  expect(store.unsavedCount).toBe(1);
  markExported(id);
  expect(store.unsavedCount).toBe(0);
});

test('a removed document is evicted before an open one, and then undo leaves it out', () => {
  const { store, state, addFile, addCapture, listIds, releasedSourceIds } = createStore();
  const ids = [addFile(400e6), addCapture(400e6)];
  store.removeDocument(ids[1]);
  expect([state.canUndo, releasedSourceIds]).toEqual([true, []]);
  const lastId = addFile(400e6);
  expect([listIds(), state.canUndo, releasedSourceIds.length]).toEqual([
    [ids[0], lastId],
    false,
    1,
  ]);
});
