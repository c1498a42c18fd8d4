import type { Size } from '../shared/geometry.ts';
import type { Raster, Samples } from '../shared/raster.ts';
import { movePixels, type PixelMove, type RasterUpdate } from '../shared/raster-update.ts';

/** The rows for Y, U and V in limited range, with 16 fractional bits. */
const MATRICES = {
  bt601: Int32Array.of(16829, 33039, 6416, -9714, -19070, 28784, 28784, -24103, -4681),
  bt709: Int32Array.of(11966, 40254, 4064, -6596, -22188, 28784, 28784, -26145, -2639),
};
/** The offsets include half a unit, for rounding. Chroma is a sum of four pixels. */
const [LUMA_OFFSET, CHROMA_OFFSET] = [16.5 * 2 ** 16, 128.5 * 2 ** 18];

/** 4:2:0 needs even sides. */
export function padToEvenSize({ width, height }: Size): Size {
  return { width: width + (width % 2), height: height + (height % 2) };
}

/** Converts one row of 2×2 blocks, from the column left to the column right, which are both even. */
function convertBlockRow(
  rgb: Samples,
  width: number,
  height: number,
  matrix: Int32Array,
  yuv: Uint8Array,
  top: number,
  left: number,
  right: number,
): void {
  const [yRed, yGreen, yBlue, uRed, uGreen, uBlue, vRed, vGreen, vBlue] = matrix;
  const stride = width + (width & 1);
  const lumaLength = stride * (height + (height & 1));
  const lowerRowStep = top + 1 < height ? 3 * width : 0;
  let chromaIndex = lumaLength + (top >> 1) * (stride >> 1) + (left >> 1);
  for (let x = left; x < right; x += 2, chromaIndex++) {
    let redSum = 0;
    let greenSum = 0;
    let blueSum = 0;
    for (let column = x; column < x + 2; column++) {
      const upper = 3 * (top * width + Math.min(column, width - 1));
      const lower = upper + lowerRowStep;
      yuv[top * stride + column] =
        (yRed * rgb[upper] + yGreen * rgb[upper + 1] + yBlue * rgb[upper + 2] + LUMA_OFFSET) >> 16;
      yuv[(top + 1) * stride + column] =
        (yRed * rgb[lower] + yGreen * rgb[lower + 1] + yBlue * rgb[lower + 2] + LUMA_OFFSET) >> 16;
      redSum += rgb[upper] + rgb[lower];
      greenSum += rgb[upper + 1] + rgb[lower + 1];
      blueSum += rgb[upper + 2] + rgb[lower + 2];
    }
    yuv[chromaIndex] = (uRed * redSum + uGreen * greenSum + uBlue * blueSum + CHROMA_OFFSET) >> 18;
    yuv[chromaIndex + (lumaLength >> 2)] =
      (vRed * redSum + vGreen * greenSum + vBlue * blueSum + CHROMA_OFFSET) >> 18;
  }
}

/**
 * A planar 4:2:0 copy of an 8-bit RGB raster, with an odd side padded by its last pixels. ffmpeg
 * would convert every pixel of every frame, whereas this converts only those that change.
 */
export class YuvFrame {
  readonly data: Uint8Array;
  readonly #matrix: Int32Array;

  constructor(rasterSize: Size, matrixName: keyof typeof MATRICES) {
    this.#matrix = MATRICES[matrixName];
    const { width, height } = padToEvenSize(rasterSize);
    this.data = new Uint8Array(1.5 * width * height);
  }

  /** raster must differ from the previous call's only by update. */
  applyUpdate(raster: Raster, { move, writtenRects }: RasterUpdate): void {
    const isMoved = move && this.#moveBlocks(raster, move);
    for (const { x, y, width, height } of [...((!isMoved && move?.rects) || []), ...writtenRects]) {
      const [left, right] = [x & ~1, (x + width + 1) & ~1];
      for (let top = y & ~1; top < y + height; top += 2) {
        convertBlockRow(
          raster.data,
          raster.width,
          raster.height,
          this.#matrix,
          this.data,
          top,
          left,
          right,
        );
      }
    }
  }

  /** Returns false, and moves nothing, unless move consists of whole 2×2 blocks. */
  #moveBlocks(rasterSize: Size, move: PixelMove): boolean {
    const offset = { x: move.offset.x / 2, y: move.offset.y / 2 };
    const rects = move.rects.map(({ x, y, width, height }) => ({
      x: x / 2,
      y: y / 2,
      width: width / 2,
      height: height / 2,
    }));
    if (![offset, ...rects].every((values) => Object.values(values).every(Number.isInteger)))
      return false;
    const { width, height } = padToEvenSize(rasterSize);
    movePixels(this.data, width, 1, move);
    for (const start of [width * height, 1.25 * width * height]) {
      movePixels(this.data.subarray(start), width / 2, 1, { rects, offset });
    }
    return true;
  }
}
