/** The colour filters of the live modes. The compositor applies them to the upscaled view. */
import type { Rect } from '../../electron/shared/geometry.ts';
import type { Filter } from '../../electron/shared/magnifier.ts';
import type { Tile } from '../tiles/tile-client.svelte.ts';

const CSS_FILTERS = {
  none: undefined,
  invert: 'invert(1)',
  invertLightness: 'invert(1) hue-rotate(180deg)',
  greyscale: 'grayscale(1)',
};
/** One curve around mid-grey would fade light grey text into white, so each background has its own. */
const CONTRAST_FILTERS = {
  light: 'brightness(0.74) contrast(2.6)',
  dark: 'brightness(1.5) contrast(1.7)',
};
const SAMPLES_PER_SIDE = 16;
/** The fraction of a view that must be of the other kind to change the curve, so that it doesn't flicker. */
const SWITCH_FRACTION = 0.65;

export type Background = keyof typeof CONTRAST_FILTERS;

export function getCssFilter(filter: Filter, background: Background): string | undefined {
  return filter === 'highContrast' ? CONTRAST_FILTERS[background] : CSS_FILTERS[filter];
}

/** rect is inside source. */
export function detectBackground(
  source: Tile<ImageData>,
  rect: Rect,
  previous: Background,
): Background {
  const { data } = source.image;
  let darkCount = 0;
  for (let index = 0; index < SAMPLES_PER_SIDE ** 2; index++) {
    const x = rect.x + Math.floor(((index % SAMPLES_PER_SIDE) / SAMPLES_PER_SIDE) * rect.width);
    const y = rect.y + Math.floor((index / SAMPLES_PER_SIDE ** 2) * rect.height);
    const offset = 4 * ((y - source.y) * source.width + x - source.x);
    if (data[offset] + 2 * data[offset + 1] + data[offset + 2] < 512) darkCount++;
  }
  const darkFraction = darkCount / SAMPLES_PER_SIDE ** 2;
  if (darkFraction > SWITCH_FRACTION) return 'dark';
  return 1 - darkFraction > SWITCH_FRACTION ? 'light' : previous;
}
