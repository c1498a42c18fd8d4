/** What a tile port also carries for a document that has several frames, or a baseline. */
import type { Rect } from '../geometry.ts';
import type { Raster } from '../raster.ts';
import type { Timeline } from '../timeline.ts';
import type { TileUpdate } from './tile-protocol.ts';

/** The renderer posts this besides its View. A request replaces the ones that haven't started. */
export interface FrameRequest {
  /** Undefined keeps the current frame. */
  frameIndex: number | undefined;
  /** 1, or during playback the sequence's frameStep. */
  frameStep: number;
  /** Whether the next frame follows at once, so that a large change isn't worth upscaling. */
  isTransient: boolean;
  /** If false, the last View no longer applies. */
  needsTiles: boolean;
}

/** The frame of the file that a batch's output was made from. */
export interface Baseline {
  raster: Raster;
  /** Where it lies, in the document's pixels. It extends past a crop. */
  rect: Rect;
}

/** It has no source if the frame's pixels are those of the previous one. */
export interface FrameUpdate extends TileUpdate {
  frameIndex: number;
  /** Whether every tile of the view is that of this frame. */
  isComplete: boolean;
  baseline?: Baseline;
  /** Set in a port's first update. */
  sequence?: {
    timeline: Timeline;
    /** The frames whose index is a multiple of this can be read in real time. */
    frameStep: number;
  };
}
