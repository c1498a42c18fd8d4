/** The image service's calls that read screens and windows. */
import type { Rect, Size } from '../geometry.ts';
import type { CaptureSource } from './app-state.ts';
import type { DocumentPreview, DocumentSource } from './document-service.ts';
import type { JobId } from './service-types.ts';

/** The connection id of the port that carries a frozen frame to its overlay. */
export const FRAME_CONNECTION_ID = 0;

export interface FrozenScreen {
  id: number;
  /** In the desktop's physical pixels. */
  bounds: Rect;
  /** In the compositor's coordinates, on Wayland only. */
  logicalBounds?: Rect;
  frameSize: Size;
}

/** In the desktop's physical pixels, or in points on macOS. */
export interface WindowArea {
  id: number;
  title: string;
  /** What a capture of the window contains. */
  contentBounds: Rect;
  /** Includes the title bar and borders. */
  outerBounds: Rect;
}

/** What a click in a region overlay captures. The rectangles are in the frozen frame's pixels. */
export interface WindowTarget {
  title: string;
  rect: Rect;
  hitRect: Rect;
  /** Set if the frame doesn't show the whole window, which must then be captured itself. */
  windowId?: number;
}

/** A rectangle of a frame that freezeScreens has kept. */
export interface FrozenTarget extends Pick<WindowTarget, 'rect' | 'windowId'> {
  kind: 'frozen';
  screenId: number;
}

export type CaptureTarget =
  | Pick<CaptureSource, 'kind' | 'id'>
  /** rect is in the desktop's physical pixels. */
  | { kind: 'region'; rect: Rect }
  | FrozenTarget;

export interface CaptureService {
  listScreenSources(): Promise<CaptureSource[]>;
  /** Emits the list of windows, and emits it again as each thumbnail is added. It omits those of appPid. */
  listWindowSources(jobId: JobId<CaptureSource[]>, appPid: number): Promise<void>;
  /** Gives the windows on the screen, front to back, except those of appPid. */
  listWindowAreas(appPid: number): Promise<WindowArea[]>;
  /** Captures every screen, or only that with screenId, and keeps their frames until they are released. */
  freezeScreens(screenId?: number): Promise<FrozenScreen[]>;
  /** Posts an RGBA frame on the port that was sent last. */
  sendFrozenFrame(screenId: number): Promise<void>;
  releaseFrozenScreens(): void;
  openCapture(
    sourceId: number,
    target: CaptureTarget,
  ): Promise<{ source: DocumentSource; preview: DocumentPreview }>;
}
