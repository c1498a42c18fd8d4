import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  containsRect,
  createRectAtOrigin,
  expandRect,
  intersectRects,
} from '../../electron/shared/geometry.ts';
import { snapZoom } from '../../electron/shared/magnifier.ts';
import {
  excludeObstacles,
  fitLensSize,
  LENS_GAP_PX,
  placeLens,
} from '../../electron/shared/placement.ts';
import { createView, getSourceRect } from '../../electron/shared/view.ts';

const createIntegerArbitrary = (min, max) => fc.integer({ min, max });
const fraction = fc.double({ min: 0, max: 1, noNaN: true });
const rect = fc.record({
  x: createIntegerArbitrary(0, 60),
  y: createIntegerArbitrary(0, 60),
  width: createIntegerArbitrary(1, 40),
  height: createIntegerArbitrary(1, 40),
});
const RUN_OPTIONS = { seed: 5, numRuns: 3000 };

test('a lens is on its screen, shows the pointer, and does not overlap its source rectangle', async () => {
  const screen = fc.record({
    x: createIntegerArbitrary(-2000, 2000),
    y: createIntegerArbitrary(-99, 99),
    width: createIntegerArbitrary(640, 3840),
    height: createIntegerArbitrary(480, 2160),
  });
  const requestedSize = fc.record({
    width: createIntegerArbitrary(200, 3200),
    height: createIntegerArbitrary(130, 2560),
  });
  const side = fc.constantFrom('below', 'right', 'above', 'left');
  await fc.assert(
    fc.property(
      screen,
      requestedSize,
      fraction,
      fraction,
      fraction,
      side,
      (area, size, zoomFraction, xFraction, yFraction, previousSide) => {
        const zoom = snapZoom(1.25 + 14.75 * zoomFraction ** 3);
        const pointer = {
          x: Math.floor(xFraction * (area.width - 1)),
          y: Math.floor(yFraction * (area.height - 1)),
        };
        const view = createView(area, zoom, fitLensSize(size, zoom, area), pointer);
        const lens = placeLens(view, previousSide).rect;
        expect(containsRect(createRectAtOrigin(area), lens)).toBe(true);
        expect(containsRect(getSourceRect(view), { ...pointer, width: 1, height: 1 })).toBe(true);
        expect(
          intersectRects(expandRect(getSourceRect(view), LENS_GAP_PX, area), lens),
        ).toBeUndefined();
      },
    ),
    RUN_OPTIONS,
  );
});

test('excludeObstacles keeps the required rectangle and no obstacle, or fails if they overlap', async () => {
  await fc.assert(
    fc.property(rect, fc.array(rect, { maxLength: 4 }), (requiredRect, obstacles) => {
      const clearRect = excludeObstacles(
        createRectAtOrigin({ width: 100, height: 100 }),
        requiredRect,
        obstacles,
      );
      const overlapsObstacle = (candidate) =>
        obstacles.some((obstacle) => intersectRects(obstacle, candidate));
      expect(
        clearRect
          ? containsRect(clearRect, requiredRect) && !overlapsObstacle(clearRect)
          : overlapsObstacle(requiredRect),
      ).toBe(true);
    }),
    RUN_OPTIONS,
  );
});
