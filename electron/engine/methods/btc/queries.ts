/** The positions, inside each input pixel, at which the decoder is evaluated. */
import { getFirstOutputPixel } from '../../../shared/scale-mapping.ts';

/** One axis of a tile. Its tables depend only on image positions, so tiles leave no seams. */
export class QueryAxis {
  readonly start: number;
  /** The first output pixel of each input pixel from start, and of the pixel after the tile. */
  readonly outputStarts: Int32Array;
  readonly #offsets: Float32Array;
  readonly #queryCount: number;

  /**
   * Gives each pixel queryCount offsets from its centre, in half pixels and clamped to ±maxOffset.
   * At a fractional scale some pixels have fewer output pixels, and their last offset is unused.
   */
  constructor(
    start: number,
    length: number,
    inputLength: number,
    outputLength: number,
    queryCount: number,
    maxOffset: number,
  ) {
    this.start = start;
    this.#queryCount = queryCount;
    this.outputStarts = new Int32Array(length + 1).map((_, i) =>
      getFirstOutputPixel(start + i, inputLength, outputLength),
    );
    this.#offsets = new Float32Array(length * queryCount).map((_, i) => {
      const pixel = Math.floor(i / queryCount);
      const centre =
        ((this.outputStarts[pixel] + (i % queryCount) + 0.5) * inputLength) / outputLength;
      return Math.min(maxOffset, Math.max(-maxOffset, 2 * (centre - start - pixel) - 1));
    });
  }

  /** Writes the offsets of pixels at the start of each row of target, [queryCount, batchSize]. */
  writeOffsets(pixels: Int32Array, target: Float32Array): void {
    const [offsets, queryCount, start] = [this.#offsets, this.#queryCount, this.start];
    for (let query = 0; query < queryCount; query++) {
      let targetIndex = (query * target.length) / queryCount;
      for (let i = 0; i < pixels.length; i++) {
        target[targetIndex++] = offsets[(pixels[i] - start) * queryCount + query];
      }
    }
  }
}
