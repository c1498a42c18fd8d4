import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { computeStrut } from '../../electron/capture/x11/strut.ts';
import { getDockArea, placeDock } from '../../electron/shared/dock-layout.ts';
import { containsRect, intersectRects, padRect } from '../../electron/shared/geometry.ts';
import { DOCK_EDGES } from '../../electron/shared/magnifier.ts';

const screen = { x: 1920, y: -40, width: 200, height: 120 };

test('a dock can show every pixel of its screen but its own, also beside a taskbar', () => {
  const pixelArbitrary = fc.record({
    x: fc.integer({ min: 1920, max: 2119 }),
    y: fc.integer({ min: -40, max: 79 }),
  });
  fc.assert(
    fc.property(
      fc.constantFrom(...DOCK_EDGES),
      fc.nat(10),
      fc.integer({ min: 1, max: 300 }),
      pixelArbitrary,
      (edge, taskbarSize, size, { x, y }) => {
        const isHorizontal = edge === 'top' || edge === 'bottom';
        const inset = padRect(screen, -taskbarSize);
        const workArea = isHorizontal
          ? { ...screen, y: inset.y, height: inset.height }
          : { ...screen, x: inset.x, width: inset.width };
        const dock = placeDock(workArea, edge, size);
        const area = getDockArea(screen, edge, dock, { x: x + 0.5, y: y + 0.5 });
        const pixel = { x, y, width: 1, height: 1 };
        expect(containsRect(workArea, dock) && containsRect(screen, area)).toBe(true);
        expect(intersectRects(area, dock)).toBeUndefined();
        expect(containsRect(area, pixel)).toBe(!containsRect(dock, pixel));
      },
    ),
    { seed: 3, numRuns: 2000 },
  );
});

test("a strut is measured from the desktop's edge, and is omitted between two screens", () => {
  const desktop = { x: 0, y: 0, width: 3200, height: 1080 };
  const screens = [
    { ...desktop, width: 1920 },
    { x: 1920, y: 0, width: 1280, height: 720 },
  ];
  const computeValues = (edge) =>
    computeStrut(desktop, screens, edge, placeDock(screens[1], edge, 100));
  expect(computeValues('bottom')).toEqual([0, 0, 0, 460, 0, 0, 0, 0, 0, 0, 1920, 3199]);
  expect(computeValues('right')).toEqual([0, 100, 0, 0, 0, 0, 0, 719, 0, 0, 0, 0]);
  expect(computeValues('left')).toEqual(Array(12).fill(0));
});
