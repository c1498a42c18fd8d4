/**
 * Finds 1 px rules, and two-tone borders made of two. Scaling their pixels as squares is exact,
 * whereas a network only approximates them.
 *
 * In this file, colours holds the packed colours of a padded tile. alongStep and acrossStep are the
 * differences in index between adjacent pixels, parallel and perpendicular to a rule.
 */
import { intersectRects, type Rect } from '../../shared/geometry.ts';
import type { RasterRegion } from '../../shared/raster.ts';
import { getOutputRect, isIntegerMapping, type ScaleMapping } from '../../shared/scale-mapping.ts';
import { resampleByArea } from './area-resample.ts';
import { upscaleNearest } from './nearest.ts';
import { isColourBetween, type PaddedTile } from './padded-tile.ts';

/** A rule extends this many pixels in both directions, which a glyph's stem at text size doesn't. */
export const RULE_MARGIN = 8;
/** The pixels drawn around a corner or a crossing. Its arms must span the rest of RULE_MARGIN. */
const JUNCTION_RADIUS = 2;

type RuleSegment = [position: number, length: number, thickness: number];

/** Returns whether the pixel at index is foreground, with two background pixels on each side. */
function isLineSection(
  colours: Float64Array,
  index: number,
  acrossStep: number,
  foreground: number,
  background: number,
): boolean {
  for (let distance = 1; distance <= 2; distance++) {
    const offset = distance * acrossStep;
    if (colours[index - offset] !== background || colours[index + offset] !== background)
      return false;
  }
  return colours[index] === foreground;
}

/** Returns whether isLineSection holds for the length pixels that follow index. */
function isLineRun(
  colours: Float64Array,
  index: number,
  alongStep: number,
  acrossStep: number,
  foreground: number,
  background: number,
  length: number,
): boolean {
  for (let i = 1; i <= length; i++) {
    if (!isLineSection(colours, index + i * alongStep, acrossStep, foreground, background))
      return false;
  }
  return true;
}

/** Returns whether a perpendicular line starts at index. */
function hasCrossingLine(
  colours: Float64Array,
  index: number,
  acrossStep: number,
  leadingColour: number,
  trailingColour: number,
): boolean {
  const foreground = colours[index];
  const hasLine = (step: number): boolean =>
    colours[index + step] === foreground && colours[index + 2 * step] === foreground;
  return (
    foreground !== leadingColour &&
    foreground !== trailingColour &&
    (hasLine(acrossStep) || hasLine(-acrossStep))
  );
}

/** Returns the thickness in pixels of the rule that starts at index: 1, 2, or 0 if there is none. */
function measureThickness(colours: Float64Array, index: number, acrossStep: number): number {
  const leading = colours[index - acrossStep];
  const first = colours[index];
  if (first === leading || colours[index - 2 * acrossStep] !== leading) return 0;
  const second = colours[index + acrossStep];
  const trailing = colours[index + 2 * acrossStep];
  // An intermediate colour is an antialiased edge, whose subpixel position the network recovers.
  if (second === trailing) return isColourBetween(first, leading, trailing) ? 0 : 1;
  if (first === second || colours[index + 3 * acrossStep] !== trailing) return 0;
  if (isColourBetween(first, leading, trailing) || isColourBetween(second, leading, trailing))
    return 0;
  // Two shades on one background may be an antialiased 1 px line that straddles two pixels.
  return leading === trailing && !isColourBetween(leading, first, second) ? 0 : 2;
}

/** Returns the number of steps from index, up to maxCount, with the same cross-section as index. */
function countEqualSections(
  colours: Float64Array,
  index: number,
  alongStep: number,
  acrossStep: number,
  thickness: number,
  maxCount: number,
): number {
  for (let count = 0; count < maxCount; count++) {
    const otherIndex = index + (count + 1) * alongStep;
    for (
      let offset = -2 * acrossStep;
      offset <= (thickness + 1) * acrossStep;
      offset += acrossStep
    ) {
      if (colours[index + offset] !== colours[otherIndex + offset]) return count;
    }
  }
  return maxCount;
}

/** Returns the segments to draw in one row or column. Positions are relative to the tile's edge. */
function findRuleSegments(
  colours: Float64Array,
  start: number,
  length: number,
  alongStep: number,
  acrossStep: number,
): RuleSegment[] {
  const segments: RuleSegment[] = [];
  const end = length + 2 * RULE_MARGIN;
  // Every rule that is long enough contains one of these pixels.
  for (let i = RULE_MARGIN; i < end; i += RULE_MARGIN + 1) {
    const index = start + i * alongStep;
    const thickness = measureThickness(colours, index, acrossStep);
    if (thickness === 0) continue;
    const leadingColour = colours[index - acrossStep];
    const trailingColour = colours[index + thickness * acrossStep];
    const ruleStart = i - countEqualSections(colours, index, -alongStep, acrossStep, thickness, i);
    i += countEqualSections(colours, index, alongStep, acrossStep, thickness, end - 1 - i);
    const excessLength = i - ruleStart + 1 - RULE_MARGIN;
    if (excessLength > RULE_MARGIN)
      segments.push([ruleStart, excessLength - RULE_MARGIN, thickness]);
    if (excessLength <= 0) continue;
    // Next to a crossing line, a rule needs RULE_MARGIN in only one direction.
    const endLength = Math.min(excessLength, RULE_MARGIN);
    const isCrossedAt = (position: number): boolean =>
      [0, thickness - 1].some((line) => {
        const crossingIndex = start + position * alongStep + line * acrossStep;
        return hasCrossingLine(colours, crossingIndex, acrossStep, leadingColour, trailingColour);
      });
    if (ruleStart > 0 && isCrossedAt(ruleStart - 1)) {
      segments.push([ruleStart - RULE_MARGIN, endLength, thickness]);
    }
    if (i < end - 1 && isCrossedAt(i + 1)) {
      segments.push([i + 1 - endLength - RULE_MARGIN, endLength, thickness]);
    }
  }
  return segments;
}

/** Returns rectangles that each cover a rule and one pixel on each side of it. */
function findRules({ colours, width: stride, tile, x: left, y: top }: PaddedTile): Rect[] {
  const tileStart = (tile.y - top) * stride + tile.x - left;
  const rects: Rect[] = [];
  for (let y = -2; y <= tile.height; y++) {
    const start = tileStart + y * stride - RULE_MARGIN;
    for (const [x, width, thickness] of findRuleSegments(colours, start, tile.width, 1, stride)) {
      rects.push({ x: tile.x + x, y: tile.y + y - 1, width, height: thickness + 2 });
    }
  }
  for (let x = -2; x <= tile.width; x++) {
    const start = tileStart + x - RULE_MARGIN * stride;
    for (const [y, height, thickness] of findRuleSegments(colours, start, tile.height, stride, 1)) {
      rects.push({ x: tile.x + x - 1, y: tile.y + y, width: thickness + 2, height });
    }
  }
  return rects;
}

/** Returns whether an isolated rule extends from index, in one or both directions of an axis. */
function hasJunctionArm(
  colours: Float64Array,
  index: number,
  alongStep: number,
  acrossStep: number,
  background: number,
): boolean {
  const foreground = colours[index];
  if (colours[index - alongStep] !== foreground && colours[index + alongStep] !== foreground)
    return false;
  for (let step = -alongStep; step <= alongStep; step += 2 * alongStep) {
    const isArm = colours[index + step] === foreground;
    const length = isArm ? RULE_MARGIN - JUNCTION_RADIUS : JUNCTION_RADIUS;
    const lineColour = isArm ? foreground : background;
    if (!isLineRun(colours, index, step, acrossStep, lineColour, background, length)) return false;
  }
  return true;
}

/** Returns the columns at which rules with the same foreground and background meet or cross. */
function findJunctionsInRow(
  colours: Float64Array,
  start: number,
  length: number,
  stride: number,
): number[] {
  const columns: number[] = [];
  for (let i = start; i < start + length; i++) {
    const background = colours[i - stride - 1];
    if (colours[i] === background || colours[i + stride + 1] !== background) continue;
    if (
      hasJunctionArm(colours, i, 1, stride, background) &&
      hasJunctionArm(colours, i, stride, 1, background)
    ) {
      columns.push(i - start);
    }
  }
  return columns;
}

/** Returns a square around each corner or crossing of rules. */
function findJunctions({ colours, width: stride, tile, x: left, y: top }: PaddedTile): Rect[] {
  const [radius, side] = [JUNCTION_RADIUS, 2 * JUNCTION_RADIUS + 1];
  const [x, y, width] = [tile.x - radius, tile.y - radius, tile.width + 2 * radius];
  return Array.from({ length: tile.height + 2 * radius }, (_, row) =>
    findJunctionsInRow(colours, (y + row - top) * stride + x - left, width, stride).map(
      (column) => ({
        x: x + column - radius,
        y: y + row - radius,
        width: side,
        height: side,
      }),
    ),
  ).flat();
}

/** The margin of paddedTile must be at least RULE_MARGIN. */
export function drawRules(
  paddedTile: PaddedTile,
  target: RasterRegion,
  mapping: ScaleMapping,
): void {
  const isIntegerScale = isIntegerMapping(mapping);
  for (const rect of [...findRules(paddedTile), ...findJunctions(paddedTile)]) {
    const clippedRect = intersectRects(rect, paddedTile.tile);
    if (!clippedRect) continue;
    // At an integer scale both give the same pixels, and nearest neighbour is faster.
    if (isIntegerScale) upscaleNearest(paddedTile.source, target, clippedRect, mapping);
    else resampleByArea(paddedTile.source, target, getOutputRect(clippedRect, mapping), mapping);
  }
}
