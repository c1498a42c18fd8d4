/**
 * Points are the pixels that aren't flat, and the only input of the network.
 * models/training/points.py must find the same points.
 */
import { expandRect, type Rect, type Size } from '../../shared/geometry.ts';
import { getMaxSampleValue, type RasterRegion, type Samples } from '../../shared/raster.ts';
import { PaddedTile } from './padded-tile.ts';
import { createScratch } from './scratch.ts';

/** The keys are those of manifest.json. */
export interface PointOptions {
  /** The side of the square of pixels that describes a point. */
  window: number;
  /** The radius of the receptive field, in steps from a point to a neighbouring point. */
  depth: number;
  /** The maximum range of each channel in a flat pixel's 3×3 neighbourhood, out of 255. */
  flatRange: number;
}

/**
 * The points of a rectangle and its margin. Point 0 is the null point. Those inside the rectangle
 * follow it, and then those of the margin.
 */
export interface PointGraph {
  /** The number of points inside the rectangle. */
  innerCount: number;
  /** The 3×3 neighbours of each point, in raster order. */
  neighbours: Int32Array;
  /** The image positions of points 1, 2, 3… */
  xs: Int32Array;
  ys: Int32Array;
}

/** A PointGraph with the window of each point. xs and ys leave out the margin. */
export interface Points extends Omit<PointGraph, 'innerCount'> {
  rowCount: number;
  /** Valid until the thread's next call of gatherWindows. */
  windows: Float32Array;
}

const getWindowBuffer = createScratch(Float32Array);
const getIndexGrid = createScratch(Int32Array);

/** Returns whether a channel's range exceeds flatRange in the 3×3 pixels at x, y of a padded tile. */
function exceedsFlatRange(
  data: Samples,
  rowOffsets: Int32Array,
  columnOffsets: Int32Array,
  x: number,
  y: number,
  flatRange: number,
): boolean {
  // Most points differ this much between two corners.
  const first = rowOffsets[y - 1] + columnOffsets[x - 1];
  const last = rowOffsets[y + 1] + columnOffsets[x + 1];
  if (Math.abs(data[first + 1] - data[last + 1]) > flatRange) return true;
  for (let c = 0; c < 3; c++) {
    let min = 0xffff;
    let max = 0;
    for (let row = y - 1; row <= y + 1; row++) {
      for (let column = x - 1; column <= x + 1; column++) {
        const sample = data[rowOffsets[row] + columnOffsets[column] + c];
        min = Math.min(min, sample);
        max = Math.max(max, sample);
      }
    }
    if (max - min > flatRange) return true;
  }
  return false;
}

/** Sets maskRow to 1 at each point. It corresponds to row y of paddedTile, from column left. */
function markPointsInRow(
  paddedTile: PaddedTile,
  left: number,
  y: number,
  flatRange: number,
  maskRow: Uint8Array,
  data: Samples,
): void {
  const { colours, width: stride, rowOffsets, columnOffsets } = paddedTile;
  // Most of a screen is uniform, and testing for equality is far faster than measuring a range.
  let uniformColumnCount = 0;
  for (let x = -1, i = y * stride + left - 1; x <= maskRow.length; x++, i++) {
    const colour = colours[i];
    if (colour !== colours[i - stride] || colour !== colours[i + stride]) uniformColumnCount = 0;
    else uniformColumnCount = x >= 0 && colour === colours[i - 1] ? uniformColumnCount + 1 : 1;
    if (x <= 0) continue;
    const isPoint =
      uniformColumnCount < 3 &&
      exceedsFlatRange(data, rowOffsets, columnOffsets, left + x - 1, y, flatRange);
    maskRow[x - 1] = isPoint ? 1 : 0;
  }
}

function countPointsInRun(mask: Uint8Array, start: number, length: number): number {
  let count = 0;
  for (let i = start; i < start + length; i++) count += mask[i];
  return count;
}

/** Assigns the indices after lastIndex to the points of a run that have none. Returns the last. */
function assignPointIndices(
  mask: Uint8Array,
  maskStart: number,
  length: number,
  gridStart: number,
  indexGrid: Int32Array,
  gridOffsets: Int32Array,
  lastIndex: number,
): number {
  for (let i = 0; i < length; i++) {
    if (mask[maskStart + i] === 0 || indexGrid[gridStart + i] !== 0) continue;
    gridOffsets[lastIndex] = gridStart + i;
    indexGrid[gridStart + i] = ++lastIndex;
  }
  return lastIndex;
}

/** Returns the indices of the 3×3 neighbours of each point, after those of the null point. */
function gatherNeighbours(
  gridOffsets: Int32Array,
  indexGrid: Int32Array,
  stride: number,
): Int32Array {
  const neighbours = new Int32Array((gridOffsets.length + 1) * 9);
  for (let point = 0, i = 9; point < gridOffsets.length; point++) {
    const centre = gridOffsets[point];
    for (let offset = centre - stride; offset <= centre + stride; offset += stride) {
      neighbours[i++] = indexGrid[offset - 1];
      neighbours[i++] = indexGrid[offset];
      neighbours[i++] = indexGrid[offset + 1];
    }
  }
  return neighbours;
}

function getPositions(
  offsets: Int32Array,
  stride: number,
  left: number,
  top: number,
): Int32Array[] {
  const [xs, ys] = [new Int32Array(offsets.length), new Int32Array(offsets.length)];
  for (let i = 0; i < offsets.length; i++) {
    const row = (offsets[i] / stride) | 0;
    xs[i] = left + offsets[i] - row * stride;
    ys[i] = top + row;
  }
  return [xs, ys];
}

/** Copies the window whose top left corner is at x, y of a padded tile, multiplied by gain. */
function copyWindow(
  data: Samples,
  rowOffsets: Int32Array,
  columnOffsets: Int32Array,
  x: number,
  y: number,
  side: number,
  gain: number,
  target: Float32Array,
  targetOffset: number,
): void {
  for (let row = y; row < y + side; row++) {
    for (let column = x; column < x + side; column++, targetOffset += 3) {
      const sourceOffset = rowOffsets[row] + columnOffsets[column];
      target[targetOffset] = data[sourceOffset] * gain;
      target[targetOffset + 1] = data[sourceOffset + 1] * gain;
      target[targetOffset + 2] = data[sourceOffset + 2] * gain;
    }
  }
}

/** Returns the margin, in pixels, that contains every window that a tile's output depends on. */
export const getPointMargin = ({ depth, window }: PointOptions): number => depth + (window >> 1);

/** Records which pixels are points, in a tile and within options.depth of it. */
export class PointMap {
  readonly #options: PointOptions;
  readonly #paddedTile: PaddedTile;
  readonly #maskRect: Rect;
  readonly #mask: Uint8Array;

  /** The margin of paddedTile must be at least getPointMargin(options). */
  constructor(paddedTile: PaddedTile, options: PointOptions) {
    const { data } = paddedTile.source;
    const maskRect = expandRect(paddedTile.tile, options.depth, paddedTile.imageSize);
    const { width, height } = maskRect;
    const [left, top] = [maskRect.x - paddedTile.x, maskRect.y - paddedTile.y];
    const flatRange = (options.flatRange * getMaxSampleValue(data)) / 255;
    const mask = new Uint8Array(width * height);
    for (let y = 0; y < height; y++) {
      const maskRow = mask.subarray(y * width, (y + 1) * width);
      markPointsInRow(paddedTile, left, top + y, flatRange, maskRow, data);
    }
    this.#options = options;
    this.#paddedTile = paddedTile;
    this.#maskRect = maskRect;
    this.#mask = mask;
  }

  static fromTile(
    source: RasterRegion,
    tile: Rect,
    imageSize: Size,
    options: PointOptions,
  ): PointMap {
    return new PointMap(new PaddedTile(source, tile, imageSize, getPointMargin(options)), options);
  }

  countPoints({ x, y, width, height }: Rect): number {
    const stride = this.#maskRect.width;
    const start = (y - this.#maskRect.y) * stride + x - this.#maskRect.x;
    let count = 0;
    for (let row = 0; row < height; row++) {
      count += countPointsInRun(this.#mask, start + row * stride, width);
    }
    return count;
  }

  /** rect must be inside the tile. */
  gatherPoints(rect: Rect): Points {
    const { innerCount, neighbours, xs, ys } = this.gatherGraph(rect);
    return {
      rowCount: xs.length + 1,
      windows: this.gatherWindows(xs, ys),
      neighbours,
      xs: xs.subarray(0, innerCount),
      ys: ys.subarray(0, innerCount),
    };
  }

  /** rect must be inside the tile. */
  gatherGraph(rect: Rect): PointGraph {
    const maskRect = this.#maskRect;
    const paddedRect = expandRect(rect, this.#options.depth, this.#paddedTile.imageSize);
    // indexGrid holds the point index of each pixel of paddedRect, inside a border of null points.
    const [left, top, stride] = [paddedRect.x - 1, paddedRect.y - 1, paddedRect.width + 2];
    const indexGrid = getIndexGrid(stride * (paddedRect.height + 2)).fill(0);
    const gridOffsets = new Int32Array(this.countPoints(paddedRect));
    let lastIndex = 0;
    const [innerCount] = [rect, paddedRect].map(({ x, y, width, height }) => {
      const maskStart = (y - maskRect.y) * maskRect.width + x - maskRect.x;
      const gridStart = (y - top) * stride + x - left;
      for (let row = 0; row < height; row++) {
        lastIndex = assignPointIndices(
          this.#mask,
          maskStart + row * maskRect.width,
          width,
          gridStart + row * stride,
          indexGrid,
          gridOffsets,
          lastIndex,
        );
      }
      return lastIndex;
    });
    const [xs, ys] = getPositions(gridOffsets, stride, left, top);
    return { innerCount, neighbours: gatherNeighbours(gridOffsets, indexGrid, stride), xs, ys };
  }

  /** Returns the null point's window, and then that of each position. It is valid until the next call. */
  gatherWindows(xs: Int32Array, ys: Int32Array): Float32Array {
    const { source, rowOffsets, columnOffsets, x, y } = this.#paddedTile;
    const [side, { data }] = [this.#options.window, source];
    const [left, top, windowLength] = [x + (side >> 1), y + (side >> 1), side * side * 3];
    const gain = 1 / getMaxSampleValue(data);
    const windows = getWindowBuffer((xs.length + 1) * windowLength).fill(0, 0, windowLength);
    for (let i = 0; i < xs.length; i++) {
      copyWindow(
        data,
        rowOffsets,
        columnOffsets,
        xs[i] - left,
        ys[i] - top,
        side,
        gain,
        windows,
        (i + 1) * windowLength,
      );
    }
    return windows;
  }
}
