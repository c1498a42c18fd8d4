import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { listWindowTargets } from '../../electron/capture/window-targets.ts';
import { containsRect, createRectAtOrigin, translateRect } from '../../electron/shared/geometry.ts';
import { dragHandle, HANDLES, moveRegion } from '../../renderer/capture/region-geometry.ts';

test('a region stays within its frame and is never empty, whatever is dragged', async () => {
  const frame = { width: 12, height: 9 };
  const step = fc.record({
    handle: fc.constantFrom(undefined, ...HANDLES),
    x: fc.nat(frame.width),
    y: fc.nat(frame.height),
  });
  const checkProperty = (steps) => {
    let region = { x: 2, y: 2, width: 5, height: 4 };
    for (const { handle, x, y } of steps) {
      region = handle
        ? dragHandle(region, handle, { x, y })
        : moveRegion(region, { x: x - 6, y: y - 4 }, frame);
      expect(containsRect(createRectAtOrigin(frame), region)).toBe(true);
    }
  };
  await fc.assert(fc.property(fc.array(step), checkProperty), { seed: 1 });
});

test('only a window that is covered or partly on another screen is captured by its id', () => {
  const screen = { x: -1000, y: 200, width: 1000, height: 800 };
  const createArea = (id, x, y) => ({
    id,
    title: `${id}`,
    contentBounds: { x, y, width: 100, height: 100 },
    outerBounds: { x, y: y - 20, width: 100, height: 120 },
  });
  // Only the title bar of the first covers the second.
  const areas = [
    createArea(1, -900, 400),
    createArea(2, -900, 290),
    createArea(3, -40, 300),
    createArea(4, 200, 300),
  ];
  expect(listWindowTargets(areas, screen, (rect) => translateRect(rect, screen, -1))).toMatchObject(
    [
      {
        rect: { x: 100, y: 200, width: 100, height: 100 },
        hitRect: { y: 180 },
        windowId: undefined,
      },
      { rect: { x: 100, y: 90, width: 100, height: 100 }, windowId: 2 },
      { rect: { x: 960, y: 100, width: 40, height: 100 }, windowId: 3 },
    ],
  );
});
