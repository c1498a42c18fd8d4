/** Converts between sRGB and the colour spaces that tags define, as Chromium does. */
import { clampNumber } from '../shared/geometry.ts';
import { createBlankRaster, getMaxSampleValue, type Raster } from '../shared/raster.ts';

/** 3×3, row by row. */
type Matrix = number[];

export interface ColourSpace {
  /** x and y of white, red, green and blue. */
  chromaticities: number[];
  /** From 0..1 to linear light, where 1 is the reference white. */
  toLinear: (value: number) => number;
  dynamicRange: 'sdr' | 'pq' | 'hlg';
}

const D65 = [0.3127, 0.329];
const SRGB = [...D65, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06];
const BT2020 = [...D65, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046];
const SMPTE170 = [...D65, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07];
const P3_PRIMARIES = [0.68, 0.32, 0.265, 0.69, 0.15, 0.06];
/** Indexed by the code points of ITU-T H.273. */
const CHROMATICITIES: Partial<Record<number, number[]>> = {
  4: [0.31, 0.316, 0.67, 0.33, 0.21, 0.71, 0.14, 0.08],
  5: [...D65, 0.64, 0.33, 0.29, 0.6, 0.15, 0.06],
  6: SMPTE170,
  7: SMPTE170,
  8: [0.31, 0.316, 0.681, 0.319, 0.243, 0.692, 0.145, 0.049],
  9: BT2020,
  11: [0.314, 0.351, ...P3_PRIMARIES],
  12: [...D65, ...P3_PRIMARIES],
  22: [...D65, 0.63, 0.34, 0.295, 0.605, 0.155, 0.077],
};
const BRADFORD = [0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296];
const [PQ, HLG] = [16, 18];
const REFERENCE_WHITE_NITS = 203;
/** The signal level, from 0 to 1. */
const HLG_REFERENCE_WHITE = 0.75;
/** The assumed peak luminance of an HDR file, relative to the reference white. */
const HDR_PEAK = 1000 / REFERENCE_WHITE_NITS;

const decodeSrgb = (value: number): number =>
  value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
const encodeSrgb = (value: number): number =>
  value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055;

function decodePq(value: number): number {
  const power = value ** (32 / 2523);
  const nits =
    10_000 *
    (Math.max(0, power - 107 / 128) / (2413 / 128 - (2392 / 128) * power)) ** (8192 / 1305);
  return nits / REFERENCE_WHITE_NITS;
}

/** Returns scene light in 0..1, to which computeToneGain applies the display's system gamma. */
function decodeHlg(value: number): number {
  return value <= 0.5
    ? value ** 2 / 3
    : (Math.exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

/** Chromium shows these as an exponent of 2.4 in a PNG, but as sRGB's curve in an AVIF. */
export const VIDEO_TRANSFERS = [1, 6, 14, 15];

const TRANSFERS: Partial<Record<number, ColourSpace['toLinear']>> = {
  ...Object.fromEntries(VIDEO_TRANSFERS.map((code) => [code, (value: number) => value ** 2.4])),
  4: (value) => value ** 2.2,
  5: (value) => value ** 2.8,
  8: (value) => value,
  [PQ]: decodePq,
  [HLG]: decodeHlg,
};

/** Returns undefined for sRGB, and for code points that browsers show as sRGB. */
export function createCicpSpace(primaries: number, transfer: number): ColourSpace | undefined {
  if (!CHROMATICITIES[primaries] && !TRANSFERS[transfer]) return undefined;
  return {
    chromaticities: CHROMATICITIES[primaries] ?? SRGB,
    toLinear: TRANSFERS[transfer] ?? decodeSrgb,
    dynamicRange: transfer === PQ ? 'pq' : transfer === HLG ? 'hlg' : 'sdr',
  };
}

/** Returns undefined for an exponent near 2.2 without chromaticities, which stands for sRGB. */
export function createGammaSpace(
  exponent: number,
  chromaticities?: number[],
): ColourSpace | undefined {
  if (!chromaticities && Math.abs(2.2 / exponent - 1) < 0.05) return undefined;
  const isUsable = chromaticities && createRgbToCones(chromaticities).every(Number.isFinite);
  return {
    chromaticities: isUsable ? chromaticities : SRGB,
    toLinear: (value) => value ** exponent,
    dynamicRange: 'sdr',
  };
}

const createMatrix = (getEntry: (row: number, column: number) => number): Matrix =>
  Array.from({ length: 9 }, (_, i) => getEntry(Math.floor(i / 3), i % 3));
const transformVector = (matrix: Matrix, [x, y, z]: number[]): number[] =>
  [0, 3, 6].map((i) => matrix[i] * x + matrix[i + 1] * y + matrix[i + 2] * z);
const multiplyMatrices = (a: Matrix, b: Matrix): Matrix =>
  createMatrix((row, column) => transformVector(a, [b[column], b[3 + column], b[6 + column]])[row]);

function invertMatrix(matrix: Matrix): Matrix {
  const getEntry = (row: number, column: number): number => matrix[(row % 3) * 3 + (column % 3)];
  const adjugate = createMatrix(
    (i, j) =>
      getEntry(j + 1, i + 1) * getEntry(j + 2, i + 2) -
      getEntry(j + 1, i + 2) * getEntry(j + 2, i + 1),
  );
  const [determinant] = multiplyMatrices(matrix, adjugate);
  return adjugate.map((entry) => entry / determinant);
}

/** To Bradford cone responses relative to the white point, which adapts one white to another. */
function createRgbToCones(chromaticities: number[]): Matrix {
  const [whitePoint, ...primaries] = [0, 2, 4, 6].map((i) => {
    const [x, y] = chromaticities.slice(i);
    return [x, y, 1 - x - y];
  });
  const columns = createMatrix((row, column) => primaries[column][row]);
  const gains = transformVector(invertMatrix(columns), whitePoint);
  const toCones = multiplyMatrices(
    BRADFORD,
    columns.map((entry, i) => entry * gains[i % 3]),
  );
  const whiteCones = transformVector(BRADFORD, whitePoint);
  return toCones.map((entry, i) => entry / whiteCones[Math.floor(i / 3)]);
}

const createConversion = (from: number[], to: number[]): Matrix =>
  multiplyMatrices(invertMatrix(createRgbToCones(to)), createRgbToCones(from));

/**
 * The default tone curve of SMPTE ST 2094-50, for a display without headroom: half of the light up
 * to the reference white, and then a quadratic Bézier curve that reaches 1 at HDR_PEAK.
 */
function mapTone(light: number): number {
  if (light <= 1) return light / 2;
  if (light >= HDR_PEAK) return 1;
  const [controlX, controlY] = [1.65, 0.825];
  const [a, b] = [1 - 2 * controlX + HDR_PEAK, 2 * (controlX - 1)];
  const t = (Math.sqrt(b * b + 4 * a * (light - 1)) - b) / (2 * a);
  return 0.5 * (1 - t) ** 2 + 2 * t * (1 - t) * controlY + t * t;
}

/** Returns the gain that brings a BT.2020 colour of an HDR image into the SDR range. */
function computeToneGain(red: number, green: number, blue: number, isHlg: boolean): number {
  const gain = isHlg ? HDR_PEAK * (0.2627 * red + 0.678 * green + 0.0593 * blue) ** 0.2 : 1;
  const brightest = Math.max(red, green, blue);
  return brightest > 0 ? mapTone(gain * brightest) / brightest : 0;
}

/** Colours outside sRGB are clipped. The output has 16 bits a sample if is16Bit. */
export function convertToSrgb(raster: Raster, space: ColourSpace, is16Bit: boolean): Raster {
  const { data: source, channels } = raster;
  const output = createBlankRaster(
    raster,
    channels,
    is16Bit ? new Uint16Array() : new Uint8Array(),
  );
  const [target, sourceMax, targetMax] = [
    output.data,
    getMaxSampleValue(source),
    getMaxSampleValue(output.data),
  ];
  const [toSrgb, toBt2020] = [SRGB, BT2020].map((to) => createConversion(space.chromaticities, to));
  const linear = new Float32Array(sourceMax + 1).map((_, i) => space.toLinear(i / sourceMax));
  const { dynamicRange } = space;
  for (let i = 0; i < source.length; i += channels) {
    const [r, g, b] = [linear[source[i]], linear[source[i + 1]], linear[source[i + 2]]];
    const gain =
      dynamicRange === 'sdr'
        ? 1
        : computeToneGain(
            toBt2020[0] * r + toBt2020[1] * g + toBt2020[2] * b,
            toBt2020[3] * r + toBt2020[4] * g + toBt2020[5] * b,
            toBt2020[6] * r + toBt2020[7] * g + toBt2020[8] * b,
            dynamicRange === 'hlg',
          );
    for (let c = 0; c < 3; c++) {
      const value = gain * (toSrgb[3 * c] * r + toSrgb[3 * c + 1] * g + toSrgb[3 * c + 2] * b);
      target[i + c] = encodeSrgb(clampNumber(value, 0, 1)) * targetMax + 0.5;
    }
    if (channels === 4) target[i + 3] = (source[i + 3] * targetMax) / sourceMax + 0.5;
  }
  return output;
}

/** Takes and returns 8 bits a sample. In an HDR space, white becomes the reference white. */
export function convertFromSrgb(
  raster: Raster,
  { chromaticities, toLinear, dynamicRange }: ColourSpace,
): Raster {
  const whiteLevel = dynamicRange === 'hlg' ? toLinear(HLG_REFERENCE_WHITE) : 1;
  const matrix = createConversion(SRGB, chromaticities).map((entry) => entry * whiteLevel);
  const linear = new Float32Array(256).map((_, i) => decodeSrgb(i / 255));
  /** The least light that rounds to each sample value. */
  const thresholds = linear.map((_, i) => toLinear(Math.max(0, i - 0.5) / 255));
  const data = raster.data.slice();
  for (let i = 0; i < data.length; i += raster.channels) {
    const [r, g, b] = [linear[data[i]], linear[data[i + 1]], linear[data[i + 2]]];
    for (let c = 0; c < 3; c++) {
      const light = matrix[3 * c] * r + matrix[3 * c + 1] * g + matrix[3 * c + 2] * b;
      let value = 0;
      for (let step = 128; step > 0; step >>= 1)
        if (thresholds[value + step] <= light) value += step;
      data[i + c] = value;
    }
  }
  return { ...raster, data };
}
