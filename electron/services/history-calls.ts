/** The image service's calls that store, search and read the history. */
import { constants, setPriority } from 'node:os';
import type { HistoryStore } from '../history/history-store.ts';
import type { Rpc } from '../platform/rpc.ts';
import type { HistoryService } from '../shared/ipc/history-service.ts';
import type { ImageServiceHost } from '../shared/ipc/image-service.ts';
import type { Raster } from '../shared/raster.ts';
import type { RecogniserHolder } from './recogniser-holder.ts';
import { createThumbnailPng, toPngUrl } from './thumbnail.ts';
import type { UpscalerHolder } from './upscaler-holder.ts';

const THUMBNAIL_SIDE = 320;

export function createHistoryCalls(
  host: Rpc<ImageServiceHost>,
  upscalers: UpscalerHolder,
  recognisers: RecogniserHolder,
): HistoryService {
  let opening: Promise<HistoryStore> | undefined;

  async function openStore(): Promise<HistoryStore> {
    try {
      const { HistoryStore } = await import('../history/history-store.ts');
      return await HistoryStore.open(await host.getHistoryDirectory(), (raster) =>
        createThumbnailPng(raster, THUMBNAIL_SIDE),
      );
    } catch (error) {
      opening = undefined;
      throw error;
    }
  }
  const getStore = (): Promise<HistoryStore> => (opening ??= openStore());

  async function readCapture(sourceId: number): Promise<Raster> {
    const source = await host.getSource(sourceId);
    if (source.kind !== 'capture') throw new Error(`expected a capture, got a ${source.kind}`);
    return source.raster;
  }

  return {
    getHistoryStatus: async () => (await getStore()).getStatus(),
    searchHistory: async (query) => (await getStore()).searchEntries(query),
    readHistoryThumbnail: async (id) => toPngUrl(await (await getStore()).readThumbnail(id)),
    readHistoryEntry: async (id) => (await getStore()).readEntry(id),
    saveHistoryEntry: async (entry, sourceId, maxByteCount) =>
      (await getStore()).saveEntry(entry, () => readCapture(sourceId), maxByteCount),
    saveHistoryText: async (...args) => (await getStore()).saveText(...args),
    limitHistory: async (maxByteCount) => (await getStore()).limitSize(maxByteCount),
    deleteHistoryEntry: async (id) => (await getStore()).deleteEntry(id),
    clearHistory: async () => (await getStore()).clearEntries(),

    lowerPriority: () => setPriority(constants.priority.PRIORITY_LOW),
    async recogniseHistoryEntry(id, language) {
      const files = await import('../history/entry-file.ts');
      const path = files.getEntryPath(await host.getHistoryDirectory(), id);
      const content = await files.readEntryFile(path);
      const raster = await files.decompressPixels(content);
      const { text } = await upscalers.runWithUpscaler((starting) =>
        recognisers.runWithRecogniser(language, async (recogniser) =>
          recogniser.recogniseText(raster, await starting),
        ),
      );
      return { language, text, pixelChecksum: files.getPixelChecksum(content) };
    },
  };
}
