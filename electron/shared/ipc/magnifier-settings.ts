/** The fields of settings.json for the magnifiers. */
import * as z from 'zod/mini';
import {
  DOCK_EDGES,
  DOCK_SIZE_RANGE,
  FILTERS,
  LENS_WIDTH_RANGE,
  MAX_ZOOM,
  MIN_ZOOM,
} from '../magnifier.ts';

export const MAGNIFIER_SETTINGS = {
  /** The zoom that each magnifier opens with. */
  magnifierZoom: z.number().check(z.gte(MIN_ZOOM), z.lte(MAX_ZOOM)),
  /** In logical pixels. */
  lensWidth: z.int().check(z.gte(LENS_WIDTH_RANGE.min), z.lte(LENS_WIDTH_RANGE.max)),
  lensShape: z.enum(['rectangular', 'round']),
  dockEdge: z.enum(DOCK_EDGES),
  /** In logical pixels. */
  dockSize: z.int().check(z.gte(DOCK_SIZE_RANGE.min), z.lte(DOCK_SIZE_RANGE.max)),
  magnifierFilter: z.enum(FILTERS),
  magnifierPointer: z.enum(['arrow', 'highlighted', 'hidden']),
  showClicks: z.boolean(),
  outlineSource: z.boolean(),
  followTyping: z.boolean(),
  refineAtRest: z.boolean(),
};
export type MagnifierSettings = z.infer<z.ZodMiniObject<typeof MAGNIFIER_SETTINGS>>;

export const DEFAULT_MAGNIFIER_SETTINGS: MagnifierSettings = {
  magnifierZoom: 2,
  lensWidth: 640,
  lensShape: 'rectangular',
  dockEdge: 'top',
  dockSize: 270,
  magnifierFilter: 'none',
  magnifierPointer: 'arrow',
  showClicks: false,
  outlineSource: false,
  followTyping: true,
  refineAtRest: true,
};
