/** Erases what Tesseract would misread as characters. */
import type { TextPage } from './page.ts';

const MIN_RULE_LENGTH = 48;
/** No glyph has a stroke this long. */
const MIN_THICK_RULE_LENGTH = 200;
const MIN_BOX_HEIGHT = 14;
const MAX_CORNER_RADIUS = 3;
/** A rule has no ink this far from it, on either side. A large glyph's stroke has. */
const RULE_CLEARANCE = 2;
const MAX_FAINT_VALUE = 240;
const MIN_CURSOR_WIDTH = 5;
/** The height over the width. A full stop is squarer, and a bold I is narrower. */
const CURSOR_ASPECT_RANGE = { min: 1.5, max: 2.6 };

interface Axis {
  count: number;
  /** The difference between the indices of adjacent pixels. */
  stride: number;
}

/** Returns the pixel indices of each run of ink along an axis that could be a rule. */
function findRuleRuns(isInk: Uint8Array, along: Axis, across: Axis, minLength: number): number[][] {
  const runs: number[][] = [];
  const clearance = RULE_CLEARANCE * across.stride;
  for (let lineIndex = 0; lineIndex < across.count; lineIndex++) {
    let [length, thinCount] = [0, 0];
    let index = lineIndex * across.stride;
    for (let position = 0; position <= along.count; position++, index += along.stride) {
      if (position < along.count && isInk[index]) {
        length++;
        if (!isInk[index - clearance] && !isInk[index + clearance]) thinCount++;
        continue;
      }
      if (length >= MIN_THICK_RULE_LENGTH || (length >= minLength && thinCount > length / 2)) {
        const start = index - length * along.stride;
        runs.push(Array.from({ length }, (_, step) => start + step * along.stride));
      }
      length = thinCount = 0;
    }
  }
  return runs;
}

function erasePixels({ raster, isInk }: TextPage, start: number, count: number): void {
  isInk.fill(0, start, start + count);
  raster.data.fill(255, start * 3, (start + count) * 3);
}

/** Erases long rules, and the short sides of the boxes that they form. */
export function eraseRules(page: TextPage): void {
  const { raster, isInk } = page;
  const { width, height } = raster;
  const [xAxis, yAxis] = [
    { count: width, stride: 1 },
    { count: height, stride: width },
  ];
  const horizontalIndices = findRuleRuns(isInk, xAxis, yAxis, MIN_RULE_LENGTH).flat();
  const isHorizontalRule = new Uint8Array(isInk.length);
  for (const index of horizontalIndices) isHorizontalRule[index] = 1;
  function isAtCorner(index: number, direction: 1 | -1): boolean {
    for (let step = 0; step <= MAX_CORNER_RADIUS; step++) {
      const centre = index + direction * step * width;
      if (isHorizontalRule[centre - step - 1] || isHorizontalRule[centre + step + 1]) return true;
    }
    return false;
  }
  /** A light rule may count as ink on one fill and not on the next. */
  function countFaintPixels(index: number, step: number): number {
    let count = 0;
    const isFaint = (other: number): boolean => raster.data[other * 3 + 1] < MAX_FAINT_VALUE;
    const isThin = (other: number): boolean =>
      isFaint(other) && !isInk[other - RULE_CLEARANCE] && !isInk[other + RULE_CLEARANCE];
    while (count < MIN_RULE_LENGTH && isThin(index + (count + 1) * step)) count++;
    return count;
  }
  const measureLength = (run: number[]): number =>
    run.length + countFaintPixels(run[0], -width) + countFaintPixels(run.at(-1)!, width);
  const verticalIndices = findRuleRuns(isInk, yAxis, xAxis, MIN_BOX_HEIGHT)
    .filter(
      (run) =>
        measureLength(run) >= MIN_RULE_LENGTH ||
        (isAtCorner(run[0], -1) && isAtCorner(run.at(-1)!, 1)),
    )
    .flat();
  for (const index of [...horizontalIndices, ...verticalIndices]) erasePixels(page, index, 1);
}

/** Erases each filled rectangle that is shaped like a terminal's cursor. */
export function eraseCursors(page: TextPage): void {
  const {
    raster: { width: stride },
    isInk,
  } = page;
  const isFilledRow = (start: number, width: number): boolean =>
    !isInk[start - 1] && isInk.indexOf(0, start) === start + width;
  for (let start = isInk.indexOf(1); start >= 0; start = isInk.indexOf(1, start + 1)) {
    if (isInk[start - 1] || isInk[start - stride]) continue;
    const width = isInk.indexOf(0, start) - start;
    if (width < MIN_CURSOR_WIDTH) continue;
    let height = 1;
    while (isFilledRow(start + height * stride, width)) height++;
    const { min, max } = CURSOR_ASPECT_RANGE;
    const hasInkBelow = isInk
      .subarray(start + height * stride)
      .subarray(0, width)
      .includes(1);
    if (hasInkBelow || height < min * width || height > max * width) continue;
    for (let row = 0; row < height; row++) erasePixels(page, start + row * stride, width);
  }
}
