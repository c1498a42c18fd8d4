/** An output's size as the user requests it: by a scale, a width, a height, or a box to fit in. */
import { getPixelCount, type Size } from './geometry.ts';
import {
  getOutputSize,
  isValidScale,
  MAX_OUTPUT_PIXEL_COUNT,
  MAX_SCALE,
  MIN_SCALE,
  scaleSize,
} from './scale-mapping.ts';

export const DEFAULT_SCALE = 2;

type Dimension = 'scale' | 'width' | 'height';
export type TargetSize = { by: Dimension; value: number } | ({ by: 'fit' } & Size);

/** At most one of scale, width, height and fit may be set. */
export interface SizeOptions {
  /** From 1 to 36, fractions included. Default: 2, or 1 with restore. */
  scale?: number;
  /** The output's width in pixels. */
  width?: number;
  /** The output's height in pixels. */
  height?: number;
  /** The output is as large as fits in this box. */
  fit?: Size;
  /** Runs the model even at scale 1, to clean a compressed or blurred image. */
  restore?: boolean;
}

export function toTargetSize(options: SizeOptions): TargetSize {
  const names = (['scale', 'width', 'height', 'fit'] as const).filter(
    (name) => options[name] !== undefined,
  );
  if (names.length > 1) {
    throw new TypeError(`expected one of scale, width, height and fit, got ${names.join(' and ')}`);
  }
  const [by = 'scale'] = names;
  if (by === 'fit') return { by, width: options.fit!.width, height: options.fit!.height };
  const value = options[by] ?? (options.restore ? 1 : DEFAULT_SCALE);
  if (typeof value !== 'number')
    throw new TypeError(`expected ${by} to be a number, got ${typeof value}`);
  return { by, value };
}

export function toSizeOptions(target: TargetSize): SizeOptions {
  return target.by === 'fit' ? { fit: target } : { [target.by]: target.value };
}

const getValueAtScale1 = (by: Dimension, inputSize: Size): number =>
  by === 'scale' ? 1 : inputSize[by];

/** Reduces a box to the side that limits the scale. */
function getLimitingDimension(
  target: TargetSize,
  inputSize: Size,
): { by: Dimension; value: number } {
  if (target.by !== 'fit') return target;
  const by =
    target.width / inputSize.width <= target.height / inputSize.height ? 'width' : 'height';
  return { by, value: target[by] };
}

export function getTargetScale(target: TargetSize, inputSize: Size): number {
  const { by, value } = getLimitingDimension(target, inputSize);
  return value / getValueAtScale1(by, inputSize);
}

/** Returns the scale as it appears in an output's name. */
export function getDisplayedScale(target: TargetSize, inputSize: Size): number {
  return target.by === 'scale'
    ? target.value
    : Number(getTargetScale(target, inputSize).toFixed(2));
}

/** Throws if target exceeds a limit. The message uses the target's unit. */
export function getTargetOutputSize(target: TargetSize, inputSize: Size): Size {
  const scale = getTargetScale(target, inputSize);
  if (isValidScale(scale)) return getOutputSize(inputSize, scale);
  const { by, value } = getLimitingDimension(target, inputSize);
  const unit = getValueAtScale1(by, inputSize);
  const message = `expected a ${by} from ${MIN_SCALE * unit} to ${MAX_SCALE * unit}, got ${value}`;
  const isDownscale = by !== 'scale' && scale < MIN_SCALE;
  throw new RangeError(isDownscale ? `${message}: an image is never downscaled` : message);
}

/** Returns a sentence for the app that says how to correct target, or undefined if it is valid. */
export function describeSizeError(target: TargetSize, inputSize: Size): string | undefined {
  const scale = getTargetScale(target, inputSize);
  if (isValidScale(scale)) {
    return getPixelCount(scaleSize(inputSize, scale)) > MAX_OUTPUT_PIXEL_COUNT
      ? `Choose a smaller size. The limit is ${MAX_OUTPUT_PIXEL_COUNT / 1e6} megapixels.`
      : undefined;
  }
  const { by } = getLimitingDimension(target, inputSize);
  const unit = getValueAtScale1(by, inputSize);
  return `Enter a ${by} from ${MIN_SCALE * unit} to ${MAX_SCALE * unit}.`;
}
