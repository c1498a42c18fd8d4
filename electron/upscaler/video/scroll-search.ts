/** Finds how far content has scrolled between two frames that have codec noise. */
import type { CellGrid } from '../../engine/cell-grid.ts';
import type { Point, Rect } from '../../shared/geometry.ts';
import type { Raster, Samples } from '../../shared/raster.ts';

/** A block is about as wide as a word, so that it matches in few positions. */
const BLOCK_CELL_COUNT = 4;
const MAX_BLOCK_COUNT = 24;
const MIN_VOTE_COUNT = 3;
/** The mean difference, in levels, up to which two blocks match. */
const MAX_MEAN_DIFFERENCE = 6;

/** Returns the sum of the green channel's absolute differences, or Infinity once it exceeds limit. */
function sumDifferences(
  a: Samples,
  b: Samples,
  start: number,
  distance: number,
  width: number,
  height: number,
  stride: number,
  limit: number,
): number {
  let sum = 0;
  for (let rowStart = start + 1; rowStart < start + height * stride; rowStart += stride) {
    for (let i = rowStart; i < rowStart + 3 * width; i += 3)
      sum += Math.abs(a[i] - b[i - distance]);
    if (sum > limit) return Infinity;
  }
  return sum;
}

/** Returns the offsets along either axis at which block matches far better than where it is. */
function findMatchingOffsets(
  earlier: Raster,
  frame: Raster,
  { x, y, width, height }: Rect,
): Point[] {
  const stride = 3 * frame.width;
  const measureOffset = (distance: number, limit: number): number =>
    sumDifferences(
      frame.data,
      earlier.data,
      y * stride + 3 * x,
      distance,
      width,
      height,
      stride,
      limit,
    );
  let limit = Math.min(MAX_MEAN_DIFFERENCE * width * height, measureOffset(0, Infinity) / 3);
  const matches: (Point & { sum: number })[] = [];
  const testOffset = (offsetX: number, offsetY: number): void => {
    const sum = measureOffset(offsetY * stride + 3 * offsetX, limit);
    if (sum > limit) return;
    matches.push({ x: offsetX, y: offsetY, sum });
    // Repeated content matches about equally well in several positions, and each gets a vote.
    limit = Math.min(limit, 1.5 * sum + width);
  };
  for (let top = 0; top + height <= frame.height; top++) testOffset(0, y - top);
  for (let left = 0; left + width <= frame.width; left++) testOffset(x - left, 0);
  return matches.filter(({ sum }) => sum <= limit);
}

function isFlatBlock({ data, width: frameWidth }: Raster, { x, y, width, height }: Rect): boolean {
  const [stride, limit] = [3 * frameWidth, width * height];
  const start = (y + 1) * stride + 3 * x;
  return sumDifferences(data, data, start, stride, width, height - 1, stride, limit) <= limit;
}

/** Returns the offset that a sample of the changed cells votes for, or undefined if too few agree. */
export function findScrollOffset(
  earlier: Raster,
  frame: Raster,
  changed: CellGrid,
): Point | undefined {
  const blocks = changed
    .listRuns()
    .flatMap((run) =>
      Array.from({ length: Math.floor(run.width / BLOCK_CELL_COUNT) }, (_, i) =>
        changed.toPixelRect({ ...run, x: run.x + i * BLOCK_CELL_COUNT, width: BLOCK_CELL_COUNT }),
      ),
    )
    .filter((block) => !isFlatBlock(frame, block));
  const sampleCount = Math.min(blocks.length, MAX_BLOCK_COUNT);
  const votes = Array.from({ length: sampleCount }, (_, i) =>
    findMatchingOffsets(
      earlier,
      frame,
      blocks[Math.floor(((i + 0.5) * blocks.length) / sampleCount)],
    ),
  ).flat();
  const [winner] = [...Map.groupBy(votes, ({ x, y }) => `${x},${y}`).values()].sort(
    (a, b) => b.length - a.length,
  );
  return winner?.length >= MIN_VOTE_COUNT ? { x: winner[0].x, y: winner[0].y } : undefined;
}
