/** The magnifier's modes, and the limits of its zoom and its lens. */
import { clampNumber } from './geometry.ts';

export const MAGNIFIER_MODES = ['lens', 'freeze', 'window', 'dock'] as const;
export type MagnifierMode = (typeof MAGNIFIER_MODES)[number];

/** Returns why mode can't open on Wayland, or undefined if it can. */
export function getWaylandRestriction(mode: MagnifierMode): string | undefined {
  if (mode !== 'lens' && mode !== 'dock') return undefined;
  return `Wayland lets no program follow the pointer or position a window, so there is no ${mode}. Use Freeze or the magnifier window.`;
}

export const MIN_ZOOM = 1.25;
export const MAX_ZOOM = 16;
/** The factor by which one key press or one wheel notch changes the zoom. */
export const ZOOM_STEP = 2 ** (1 / 4);

/** In logical pixels. */
export const LENS_WIDTH_RANGE = { min: 240, max: 1600, step: 80 };

/** In logical pixels, across the dock. */
export const DOCK_SIZE_RANGE = { min: 90, max: 900, step: 30 };

/** Clockwise. */
export const DOCK_EDGES = ['top', 'right', 'bottom', 'left'] as const;
export type DockEdge = (typeof DOCK_EDGES)[number];

export const FILTERS = ['none', 'invert', 'invertLightness', 'greyscale', 'highContrast'] as const;
export type Filter = (typeof FILTERS)[number];

/** Returns the value after current, or the first one after the last. */
export function getNextValue<Value>(values: readonly Value[], current: Value): Value {
  return values[(values.indexOf(current) + 1) % values.length];
}

/** Returns the nearest multiple of step that is above value, or below it if direction is -1. */
export function stepValue(
  value: number,
  direction: 1 | -1,
  { min, max, step }: typeof LENS_WIDTH_RANGE,
): number {
  const stepCount = direction > 0 ? Math.floor(value / step) + 1 : Math.ceil(value / step) - 1;
  return clampNumber(stepCount * step, min, max);
}

export const formatZoom = (zoom: number): string => `${Math.round(100 * zoom)}%`;

/** Returns the side, in source pixels, of the cells that are upscaled and cached. */
export const getCellSide = (zoom: number): number => (zoom > 6 ? 16 : 32);

/** A cell must enlarge to whole pixels, so that its output is the same anywhere on the grid. */
export function snapZoom(zoom: number): number {
  return Math.round(zoom * getCellSide(zoom)) / getCellSide(zoom);
}

export const clampZoom = (zoom: number): number => clampNumber(zoom, MIN_ZOOM, MAX_ZOOM);
