/** The magnifier's utility process. It is separate from the image service, so that no batch delays a lens. */
import { availableParallelism } from 'node:os';
import { CaretFinder } from '../magnifier/caret-finder.ts';
import { FrameSampler, type GetObstacles } from '../magnifier/frame-sampler.ts';
import { openFrameSource } from '../magnifier/frame-source.ts';
import type { Rect } from '../shared/geometry.ts';
import type { MagnifierService, MagnifierServiceHost } from '../shared/ipc/magnifier-service.ts';
import { DEFAULT_MODEL, FAST_MODEL } from '../shared/shipped-models.ts';
import { TileCache } from '../tiles/tile-cache.ts';
import { createUpscaler } from '../upscaler/upscaler.ts';
import { connectToMain, type TilePort } from './main-connection.ts';

/** A live source's tiles are soon outdated, and a magnifier may stay open all day. */
const LIVE_CACHE_BYTES = 24e6;

connectToMain<MagnifierServiceHost>(({ host, takePort }): MagnifierService => {
  // Strips are too small to repay the transfer to a GPU.
  const loading = Promise.all(
    [FAST_MODEL, DEFAULT_MODEL].map((model) => createUpscaler({ model, device: 'cpu' })),
  );
  // serveTiles reports a failure.
  loading.then(([fast]) => fast.start()).catch(() => undefined);
  const getObstacles: GetObstacles = (sinceMs) => host.getObstacles(sinceMs);
  let currentPort: TilePort | undefined;
  let caretFinder: CaretFinder | undefined;

  function stopServing(): void {
    currentPort?.[Symbol.dispose]();
    caretFinder = undefined;
  }

  return {
    stopServing,
    findCaret: async (area) => caretFinder?.findCaret(area),
    async serveTiles(request, refinesAtRest) {
      stopServing();
      using port = (currentPort = takePort());
      let onDamage: ((rect: Rect) => void) | undefined = undefined;
      try {
        const source = await openFrameSource(request, port.signal, (rect) => onDamage?.(rect));
        const [fast, quality] = await loading;
        port.signal.throwIfAborted();
        const margin = Math.max(fast.model.margin, refinesAtRest ? quality.model.margin : 0);
        const sampler = new FrameSampler(source, margin, getObstacles);
        const limits = request.kind === 'still' ? {} : { maxByteCount: LIVE_CACHE_BYTES };
        const scheduler = port.createScheduler(
          sampler,
          (...args) => fast.upscaleTile(...args),
          limits,
        );
        // The threads of the quality model start with its first tile, after the view is sharp.
        if (refinesAtRest) {
          // No strip is queued, so that motion gets the cores back soon.
          const refinementLimits = { ...limits, maxStripCount: availableParallelism() };
          scheduler.setRefinementCache(
            new TileCache((...args) => quality.upscaleTile(...args), refinementLimits),
          );
        }
        if (!source.isWhole)
          caretFinder = new CaretFinder((rect) => source.readPixels(rect), getObstacles);
        onDamage = (rect) => {
          caretFinder?.recordDamage(rect);
          if (sampler.recordDamage(rect)) scheduler.checkSource();
        };
        await scheduler.runLoop(port.signal);
      } catch (error) {
        if (!port.signal.aborted) throw error;
      }
    },
  };
});
