import { toTargetSize, type SizeOptions, type TargetSize } from '../shared/target-size.ts';

export interface MultiSizeOptions extends Omit<SizeOptions, 'scale'> {
  /** A scale, or several, which give each input several outputs. */
  scale?: number | number[];
}

export function toTargetSizes(options: MultiSizeOptions): TargetSize[] {
  return [options.scale].flat().map((scale) => toTargetSize({ ...options, scale }));
}
