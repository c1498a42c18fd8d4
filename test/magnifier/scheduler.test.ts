/** The tile pipeline of a live screen, in this process: the sampler, the scheduler and both models. */
import { expect, vi } from 'vitest';
import { FrameSampler } from '../../electron/magnifier/frame-sampler.ts';
import { containsRect, intersectRects, padRect } from '../../electron/shared/geometry.ts';
import { subtractRect } from '../../electron/shared/placement.ts';
import { copyRect, cropRaster, fillRect, toRasterRegion } from '../../electron/shared/raster.ts';
import { getSourceRect } from '../../electron/shared/view.ts';
import { TileCache } from '../../electron/tiles/tile-cache.ts';
import { TileScheduler } from '../../electron/tiles/tile-scheduler.ts';
import { renderTextPage } from '../benchmarks/inputs.ts';
import { test } from '../support/fixtures.ts';
import { getMaxDifference } from '../support/images.ts';
import { createCentredView, upscalePart } from '../support/magnifier.ts';

const AREA = { x: 0, y: 0, width: 260, height: 240 };
const page = cropRaster(toRasterRegion(await renderTextPage(AREA.width, 1000)), undefined, 4);
const cropScreen = (top) => ({ ...cropRaster(page, { ...AREA, y: top }), y: 0 });

test.for([2, 2.375])(
  'at ×%d, a view shows fast tiles, fades to refined ones, and follows scrolling, slides and edits behind an outline',
  async (zoom, { fastEngine, engine, onTestFinished }) => {
    const view = createCentredView(AREA, zoom, { width: 160, height: 120 }, { x: 130, y: 120 });
    let [screen, outlineRects] = [cropScreen(0), []];
    const source = {
      isWhole: false,
      getIntervalMs: () => 20,
      async readPixels(rect) {
        const pixels = cropRaster(screen);
        for (const side of outlineRects) fillRect(pixels, side, [255, 0, 255, 255]);
        return cropRaster(pixels, rect);
      },
    };
    const createCache = (model) => new TileCache((...args) => model.upscaleTile(...args));
    const [tiles, receivedTiles] = [new Map(), []];
    const sampler = new FrameSampler(source, engine.model.margin, async () => ({
      rects: [],
      outlineRects,
      isTransient: false,
    }));
    const scheduler = new TileScheduler(sampler, createCache(fastEngine), (update) => {
      for (const [key, tile] of update.tiles) {
        if (tile) receivedTiles.push(tile);
        if (tile) tiles.set(key, tile);
        else tiles.delete(key);
      }
      for (const [key, corner] of update.moves ?? [])
        tiles.set(key, { ...tiles.get(key), ...corner });
    });
    const controller = new AbortController();
    const running = scheduler.runLoop(controller.signal);
    onTestFinished(() => (controller.abort(), running));
    scheduler.setView(view);

    async function expectOutput(model) {
      const expected = cropRaster(await upscalePart(model, screen, zoom, view), view);
      const measureDifference = () => {
        const canvas = { ...expected, data: new Uint8Array(expected.data.length) };
        for (const tile of tiles.values())
          if (intersectRects(tile, view)) copyRect(tile, canvas, intersectRects(tile, view));
        return getMaxDifference(canvas, expected);
      };
      await expect.poll(measureDifference, { interval: 10 }).toBeLessThanOrEqual(1);
    }
    await expectOutput(fastEngine);
    scheduler.setRefinementCache(createCache(engine));
    await expectOutput(engine);
    expect(receivedTiles.filter(({ isRefined }) => isRefined).every(({ fadesIn }) => fadesIn)).toBe(
      true,
    );

    for (const top of [8, 19, 3, 600]) {
      screen = cropScreen(top);
      await expectOutput(engine);
    }
    const inner = padRect(getSourceRect(view), 13);
    outlineRects = subtractRect(padRect(inner, 4), inner);
    screen = cropRaster(screen);
    fillRect(screen, { x: 128, y: 115, width: 2, height: 14 }, [0, 0, 0, 255]);
    await expectOutput(engine);
    expect(sampler.frame.pixels.width).toBeGreaterThan(inner.width + 8);
    screen = cropScreen(300);
    await expectOutput(engine);
    expect(containsRect(inner, sampler.frame.pixels)).toBe(true);

    const readPixels = vi.spyOn(source, 'readPixels');
    async function countTilesDuringReads() {
      receivedTiles.length = 0;
      readPixels.mockClear();
      await expect.poll(() => readPixels.mock.calls.length).toBeGreaterThan(5);
      return receivedTiles.length;
    }
    await expect.poll(countTilesDuringReads).toBe(0);
  },
);
