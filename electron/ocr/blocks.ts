/** Cuts a page at its blank rows and columns, into blocks that can be recognised in parallel. */
import { createRectAtOrigin, getBoundingRect, type Rect } from '../shared/geometry.ts';
import type { TextPage } from './page.ts';

/** Fewer blank rows may separate a letter from its accent. */
const MIN_ROW_GAP = 2;
/** A lower strip is the remainder of a rule. */
const MIN_LINE_HEIGHT = 4;
/** In a single line, narrower gaps are spaces. Several lines rarely have aligned spaces. */
const MIN_CELL_GAP = 24;
const MIN_COLUMN_GAP = 12;
/** A higher strip may hold columns whose lines don't align. */
const MAX_SINGLE_LINE_HEIGHT = 24;
/** Adjacent lines are kept together up to this height, since Tesseract compares their sizes. */
const MAX_MERGED_HEIGHT = 96;
/** Bounds the memory of an upscaled block. */
const MAX_BLOCK_HEIGHT = 300;

/** Returns the parts of rect, along axis, that have ink and are at least minGap pixels apart. */
export function splitAtGaps(
  { raster, isInk }: TextPage,
  rect: Rect,
  axis: 'x' | 'y',
  minGap: number,
): Rect[] {
  const side = axis === 'x' ? 'width' : 'height';
  const hasInk = new Uint8Array(rect[side]);
  for (let y = 0; y < rect.height; y++) {
    const rowStart = (rect.y + y) * raster.width + rect.x;
    for (let x = 0; x < rect.width; x++) hasInk[axis === 'x' ? x : y] |= isInk[rowStart + x];
  }
  const parts: Rect[] = [];
  for (let offset = hasInk.indexOf(1); offset >= 0; offset = hasInk.indexOf(1, offset + 1)) {
    const [position, last] = [rect[axis] + offset, parts.at(-1)];
    if (last && position - last[axis] - last[side] < minGap) last[side] = position + 1 - last[axis];
    else parts.push({ ...rect, [axis]: position, [side]: 1 });
  }
  return parts;
}

/** Returns the longest vertical run of ink, which exceeds the spaces of the largest text. */
function measureLongestStem({ raster, isInk }: TextPage, { x, y, width, height }: Rect): number {
  const lengths = new Uint32Array(width);
  let maxLength = 0;
  for (let row = y; row < y + height; row++) {
    for (let column = 0; column < width; column++) {
      lengths[column] = isInk[row * raster.width + x + column] * (lengths[column] + 1);
      maxLength = Math.max(maxLength, lengths[column]);
    }
  }
  return maxLength;
}

/** Splits rect in two, at the row of its middle half that has the least ink. */
function splitAtSparsestRow({ raster, isInk }: TextPage, rect: Rect): Rect[] {
  let sparsest = { offset: 0, inkCount: Infinity };
  for (let offset = rect.height >> 2; offset < 0.75 * rect.height; offset++) {
    const start = (rect.y + offset) * raster.width + rect.x;
    const inkCount = isInk.subarray(start, start + rect.width).reduce((sum, ink) => sum + ink, 0);
    if (inkCount < sparsest.inkCount) sparsest = { offset, inkCount };
  }
  const { offset } = sparsest;
  return [
    { ...rect, height: offset },
    { ...rect, y: rect.y + offset, height: rect.height - offset },
  ];
}

/** Returns blocks from top to bottom. Each is a row of rectangles, with the same y and height. */
export function findTextBlocks(
  page: TextPage,
  rect: Rect = createRectAtOrigin(page.raster),
): Rect[][] {
  const blocks: Rect[][] = [];
  let mergeable: Rect | undefined;
  for (const strip of splitAtGaps(page, rect, 'y', MIN_ROW_GAP)) {
    if (strip.height < MIN_LINE_HEIGHT) continue;
    const isSingleLine = strip.height <= MAX_SINGLE_LINE_HEIGHT;
    const minGap = isSingleLine
      ? MIN_CELL_GAP
      : Math.max(MIN_COLUMN_GAP, measureLongestStem(page, strip));
    const columns = splitAtGaps(page, strip, 'x', minGap);
    if (columns.length > 1) {
      if (isSingleLine) blocks.push(columns);
      else blocks.push(...columns.flatMap((column) => findTextBlocks(page, column)));
      mergeable = undefined;
      continue;
    }
    if (strip.height > MAX_BLOCK_HEIGHT) {
      blocks.push(
        ...splitAtSparsestRow(page, columns[0]).flatMap((part) => findTextBlocks(page, part)),
      );
      mergeable = undefined;
      continue;
    }
    const merged = mergeable && getBoundingRect(mergeable, columns[0]);
    if (merged && merged.height <= MAX_MERGED_HEIGHT)
      blocks[blocks.length - 1] = [(mergeable = merged)];
    else blocks.push([(mergeable = columns[0])]);
  }
  return blocks;
}
