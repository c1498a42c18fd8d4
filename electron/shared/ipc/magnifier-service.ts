/** The interface of the magnifier's utility process, and the state of a magnifier's renderer. */
import type { Point, Rect } from '../geometry.ts';
import type { DockEdge, Filter } from '../magnifier.ts';
import type { View } from '../view.ts';
import type { AnnotationStyle } from './edits-schema.ts';
import type { MagnifierSettings } from './magnifier-settings.ts';

export type FrameSourceRequest =
  { kind: 'desktop' } | { kind: 'still'; area: Rect } | { kind: 'window'; id: number };

export interface MagnifierService {
  /** Serves the port that was sent last, until that is closed or either method is called again. */
  serveTiles(request: FrameSourceRequest, refinesAtRest: boolean): Promise<void>;
  stopServing(): void;
  /** Returns where typing has changed area since the previous call. Both are in desktop coordinates. */
  findCaret(area: Rect): Promise<Rect | undefined>;
}

export interface Obstacles {
  /** The desktop rectangles where the magnifier may have been visible. */
  rects: Rect[];
  /** The same for the sides of its outline. */
  outlineRects: Rect[];
  /** Whether a window has already left one of the rectangles. */
  isTransient: boolean;
}

export interface MagnifierServiceHost {
  /** sinceMs is a value of getMonotonicMs. */
  getObstacles(sinceMs: number): Obstacles;
}

/** In the desktop's physical pixels. focus is relative to area. */
export type MagnifierTarget =
  | { kind: 'pointer'; area: Rect; focus: Point; obstacles: Rect[] }
  | { kind: 'region'; area: Rect }
  | { kind: 'window'; id: number };

/** What every live mode draws over its view. */
export interface LiveState {
  /** Relative to the view's area. */
  pointer?: Point;
  pointerStyle: MagnifierSettings['magnifierPointer'];
  /** Each increase starts a ripple. */
  clickCount: number;
  filter: Filter;
  /** Shown briefly whenever id changes. */
  readout?: { id: number; text: string };
}

/** What a magnifier's renderer shows. The pixels arrive separately, on its tile port. */
export type MagnifierState =
  | { mode: 'lens'; live: LiveState; view: View; isRaw: boolean; isRound: boolean }
  | { mode: 'dock'; live: LiveState; view: View; isRaw: boolean; edge: DockEdge }
  /** Without canFollowPointer, there is no target until the user chooses one. */
  | {
      mode: 'window';
      live: LiveState;
      zoom: number;
      target?: MagnifierTarget;
      canFollowPointer: boolean;
    }
  | { mode: 'freeze'; pointer: Point; zoom: number; annotationStyle: AnnotationStyle };

export const MAGNIFIER_CONNECTION_ID = 0;
