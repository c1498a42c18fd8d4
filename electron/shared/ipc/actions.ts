/** The user's actions, and their labels in menus, buttons and settings. */
import type { Filter, MagnifierMode } from '../magnifier.ts';

export const CAPTURE_LABELS = {
  region: 'Capture a region',
  window: 'Capture a window or screen',
  repeat: 'Repeat the last region',
  text: 'Copy the text of a region',
} as const;
export type CaptureAction = keyof typeof CAPTURE_LABELS;
export const CAPTURE_ACTIONS = Object.keys(CAPTURE_LABELS) as CaptureAction[];

export const AFTER_CAPTURE_ACTIONS = ['open', 'copy', 'save', 'pin'] as const;

export const MAGNIFIER_LABELS: Record<MagnifierMode, string> = {
  lens: 'Lens',
  freeze: 'Freeze and zoom',
  window: 'Magnifier window',
  dock: 'Dock',
};

export const FILTER_LABELS: Record<Filter, string> = {
  none: 'Original colours',
  invert: 'Invert',
  invertLightness: 'Invert lightness',
  greyscale: 'Greyscale',
  highContrast: 'High contrast',
};

/** These shortcuts are registered only while the lens or the dock is open. */
export const LENS_LABELS = {
  zoomIn: 'Zoom in',
  zoomOut: 'Zoom out',
  larger: 'Larger',
  smaller: 'Smaller',
  shape: 'Lens shape or dock edge',
  raw: 'Sharp or raw pixels',
  filter: 'Next colour filter',
} as const;
export type LensAction = keyof typeof LENS_LABELS;

export const SHORTCUT_LABELS = {
  ...CAPTURE_LABELS,
  lens: MAGNIFIER_LABELS.lens,
  freeze: MAGNIFIER_LABELS.freeze,
  magnifierWindow: MAGNIFIER_LABELS.window,
  dock: MAGNIFIER_LABELS.dock,
  ...LENS_LABELS,
};
export type Shortcut = keyof typeof SHORTCUT_LABELS;
export const SHORTCUTS = Object.keys(SHORTCUT_LABELS) as Shortcut[];

export const MODE_SHORTCUTS = {
  lens: 'lens',
  freeze: 'freeze',
  window: 'magnifierWindow',
  dock: 'dock',
} as const;
