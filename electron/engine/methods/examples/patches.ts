/**
 * A dictionary stores patches as shapes, normalized for colour and contrast. A low patch is the
 * pixels around a point. A high patch is that point at PASS_SCALE, with a margin of one pixel.
 */

export const PASS_SCALE = 4;
export const HIGH_SIDE = PASS_SCALE + 2;
export const HIGH_PIXEL_COUNT = HIGH_SIDE ** 2;
/** The pixels, and then the fraction of the point's residual colour to keep. */
export const HIGH_LENGTH = HIGH_PIXEL_COUNT + 1;
/** Corner detection needs a window of this side, even with the paper's 3×3 patches. */
export const WINDOW_SIDE = 5;
export const WINDOW_LENGTH = WINDOW_SIDE * WINDOW_SIDE * 3;
export const POINT_OPTIONS = { window: WINDOW_SIDE, flatRange: 2 } as const;
const CENTRE_PIXEL = (WINDOW_SIDE * WINDOW_SIDE) >> 1;
/** A low patch is the window without its corners, weighted by a Gaussian. Sigma is in pixels. */
const [LOW_PIXEL_COUNT, GAUSSIAN_SIGMA] = [21, 1.3];
/** The subpixel fringes of this many pixels follow the pixels of a low patch. */
const [FRINGE_COUNT, FRINGE_WEIGHT] = [7, 3];

/** The window's pixels, nearest to its centre first, so that a search rejects a bad match early. */
const PIXELS_BY_DISTANCE = Array.from({ length: WINDOW_SIDE * WINDOW_SIDE }, (_, pixel) => ({
  pixel,
  squaredDistance: ((pixel % WINDOW_SIDE) - 2) ** 2 + (Math.floor(pixel / WINDOW_SIDE) - 2) ** 2,
})).sort((a, b) => a.squaredDistance - b.squaredDistance);

/** A point's basis converts between colours and shape values. These are the offsets of its RGB fields. */
export const [BASIS_COLOUR, BASIS_AXIS, BASIS_RESIDUAL, BASIS_LENGTH] = [0, 3, 6, 9];

/** Returns the change in shape value for the change in RGB at offset in vectors. */
export function projectVector(
  bases: Float32Array,
  basisOffset: number,
  vectors: Float32Array,
  offset: number,
): number {
  const red = bases[basisOffset + BASIS_AXIS];
  const green = bases[basisOffset + BASIS_AXIS + 1];
  const blue = bases[basisOffset + BASIS_AXIS + 2];
  const dotProduct =
    red * vectors[offset] + green * vectors[offset + 1] + blue * vectors[offset + 2];
  return dotProduct / (red * red + green * green + blue * blue + 1e-12);
}

/** Returns the shape value of the RGB at offset in colours: its coordinate along the axis. */
export function projectColour(
  bases: Float32Array,
  basisOffset: number,
  colours: Float32Array,
  offset: number,
): number {
  return (
    projectVector(bases, basisOffset, colours, offset) -
    projectVector(bases, basisOffset, bases, basisOffset + BASIS_COLOUR)
  );
}

/** Encodes one point at a time into its public fields. With isPaper, a patch is an unweighted 3×3. */
export class PatchEncoder {
  /** The low patch, padded to a multiple of 4. */
  readonly low: Float32Array;
  readonly basis = new Float32Array(BASIS_LENGTH);
  /** The colour of the point. */
  readonly colour = this.basis.subarray(BASIS_COLOUR, BASIS_COLOUR + 3);
  /** The change in colour for one unit of shape. */
  readonly axis = this.basis.subarray(BASIS_AXIS, BASIS_AXIS + 3);
  /** The part of the point's colour that is off the axis: a third colour, or a subpixel fringe. */
  readonly residual = this.basis.subarray(BASIS_RESIDUAL, BASIS_RESIDUAL + 3);
  readonly keyLength: number;
  readonly #pixelOffsets: Int32Array;
  readonly #weights: Float32Array;
  readonly #totalWeight: number;
  readonly #fringeCount: number;
  readonly #deviations: Float32Array;

  constructor(isPaper: boolean) {
    const pixels = PIXELS_BY_DISTANCE.slice(0, isPaper ? 9 : LOW_PIXEL_COUNT);
    this.#pixelOffsets = Int32Array.from(pixels, ({ pixel }) => 3 * pixel);
    this.#weights = Float32Array.from(pixels, ({ squaredDistance }) =>
      isPaper ? 1 : Math.exp(-squaredDistance / (2 * GAUSSIAN_SIGMA ** 2)),
    );
    this.#totalWeight = this.#weights.reduce((sum, weight) => sum + weight * weight, 0);
    this.keyLength = 2 * pixels.length;
    this.#fringeCount = isPaper ? 0 : FRINGE_COUNT;
    this.#deviations = new Float32Array(3 * pixels.length);
    this.low = new Float32Array(4 * Math.ceil((pixels.length + this.#fringeCount) / 4));
  }

  encodePoint(windows: Float32Array, point: number): void {
    const { low, axis } = this;
    const [weights, deviations] = [this.#weights, this.#deviations];
    const pixelCount = weights.length;
    this.#estimateAxis(windows, point * WINDOW_LENGTH);
    let [sumOfSquares, sumOfCubes] = [0, 0];
    for (let i = 0; i < pixelCount; i++) {
      const shape =
        axis[0] * deviations[3 * i] +
        axis[1] * deviations[3 * i + 1] +
        axis[2] * deviations[3 * i + 2];
      low[i] = shape;
      sumOfSquares += shape * shape;
      sumOfCubes += shape * shape * shape;
    }
    for (let c = 0; c < 3; c++) this.residual[c] = deviations[c] - axis[c] * low[0];
    // Subpixel rendering samples red and blue a third of a pixel to either side of green.
    for (let i = 0; i < this.#fringeCount; i++) {
      const red = axis[0] * (deviations[3 * i] - axis[0] * low[i]);
      const blue = axis[2] * (deviations[3 * i + 2] - axis[2] * low[i]);
      low[pixelCount + i] = FRINGE_WEIGHT * (red - blue);
    }
    // The sign gives light on dark the same shape as dark on light.
    const norm = (sumOfCubes < 0 ? -1 : 1) * (Math.sqrt(sumOfSquares) + 1e-6);
    for (let i = 0; i < pixelCount + this.#fringeCount; i++) low[i] /= norm;
    for (let c = 0; c < 3; c++) axis[c] *= norm;
  }

  /** Writes the pixels that encodePoint reads to key, with 16 bits for a sample. */
  writeKey(windows: Float32Array, point: number, key: Int32Array): void {
    const pixelOffsets = this.#pixelOffsets;
    for (let i = 0; i < pixelOffsets.length; i++) {
      const offset = point * WINDOW_LENGTH + pixelOffsets[i];
      key[2 * i] = ((windows[offset] * 0xffff + 0.5) << 16) | (windows[offset + 1] * 0xffff + 0.5);
      key[2 * i + 1] = windows[offset + 2] * 0xffff + 0.5;
    }
  }

  /** Uses each channel's standard deviation, because subpixel fringes would bias a regression. */
  #estimateAxis(windows: Float32Array, start: number): void {
    const { axis } = this;
    const [pixelOffsets, weights, deviations] = [
      this.#pixelOffsets,
      this.#weights,
      this.#deviations,
    ];
    let dominantChannel = 0;
    for (let c = 0; c < 3; c++) {
      let weightedSum = 0;
      for (let i = 0; i < weights.length; i++) {
        weightedSum += weights[i] * weights[i] * windows[start + pixelOffsets[i] + c];
      }
      const mean = weightedSum / this.#totalWeight;
      let sumOfSquares = 0;
      for (let i = 0; i < weights.length; i++) {
        const deviation = weights[i] * (windows[start + pixelOffsets[i] + c] - mean);
        deviations[3 * i + c] = deviation;
        sumOfSquares += deviation * deviation;
      }
      this.colour[c] = windows[start + 3 * CENTRE_PIXEL + c];
      axis[c] = Math.sqrt(sumOfSquares);
      if (axis[c] > axis[dominantChannel]) dominantChannel = c;
    }
    const norm = Math.sqrt(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]) + 1e-12;
    for (let c = 0; c < 3; c++) {
      let covariance = 0;
      for (let i = 0; i < deviations.length; i += 3) {
        covariance += deviations[i + c] * deviations[i + dominantChannel];
      }
      axis[c] /= covariance < 0 ? -norm : norm;
    }
  }
}
