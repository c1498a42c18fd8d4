/** Random access to the frames or pages of a file, in 8-bit sRGB. */
import type { Checkpoints } from '../codecs/compositing.ts';
import type { ImageFile } from '../codecs/open-image.ts';
import { getPixelCount } from '../shared/geometry.ts';
import type { Raster } from '../shared/raster.ts';
import { createTimeline, type SequenceKind, type Timeline } from '../shared/timeline.ts';
import { getPlayedDelay } from '../upscaler/frame-timing.ts';

const MAX_CHECKPOINT_BYTES = 100e6;
const MIN_CHECKPOINT_INTERVAL = 8;
/** Reading ahead for less than this is preferred to a seek, however quick the last seek was. */
const MIN_SEEK_MS = 300;

export interface IndexedFrame {
  index: number;
  /** The next frame may overwrite its data. */
  raster: Raster;
}

export interface FrameSequence {
  kind: SequenceKind;
  timeline: Timeline;
  /** Playback shows only the frames whose index is a multiple of this, since no more can be read in time. */
  frameStep: number;
  /**
   * Yields frames of one size, but only one page. After the first, it may leave out those whose index
   * isn't a multiple of step.
   */
  decodeFrom(startIndex: number, step?: number, signal?: AbortSignal): AsyncGenerator<IndexedFrame>;
}

/** A still has one frame, and so has a file whose pages differ in size. */
export function createImageSequence({ pages, animation }: ImageFile): FrameSequence {
  const [{ width, height }] = pages;
  if (!animation) {
    const hasOneSize = pages.every((page) => page.width === width && page.height === height);
    return {
      kind: 'pages',
      frameStep: 1,
      timeline: createTimeline(hasOneSize ? pages.map(() => 1) : [1]),
      async *decodeFrom(index) {
        yield { index, raster: (await pages[index].decodePage({ toSrgb8: true })).raster };
      },
    };
  }
  const totalBytes = 4 * getPixelCount(pages[0]) * animation.delaysMs.length;
  const checkpoints: Checkpoints = {
    interval: Math.max(MIN_CHECKPOINT_INTERVAL, Math.ceil(totalBytes / MAX_CHECKPOINT_BYTES)),
    canvases: [],
  };
  return {
    kind: 'animation',
    frameStep: 1,
    timeline: createTimeline(animation.delaysMs.map(getPlayedDelay)),
    async *decodeFrom(startIndex, _step, signal) {
      let index = startIndex;
      const seek = { startIndex, checkpoints, signal };
      for await (const raster of animation.decodeFrames({ toSrgb8: true }, seek))
        yield { index: index++, raster };
    },
  };
}

/** Keeps one decoder open, and reads ahead or seeks, whichever was measured to be faster. */
export class FrameReader implements AsyncDisposable {
  readonly #sequence: FrameSequence;
  readonly #signal?: AbortSignal;
  #frames?: AsyncGenerator<IndexedFrame>;
  #current?: IndexedFrame;
  #step = 1;
  /** The time to read ahead by one index. */
  #frameMs = 20;
  #seekMs = MIN_SEEK_MS;

  constructor(sequence: FrameSequence, signal?: AbortSignal) {
    this.#sequence = sequence;
    this.#signal = signal;
  }

  /** The raster is valid until the next call. step is the expected distance between indices from now on. */
  async readFrame(index: number, step = 1): Promise<Raster> {
    const gap = index - (this.#current?.index ?? Infinity);
    const shouldSeek =
      gap < 0 ||
      (gap > 0 &&
        (this.#sequence.kind === 'pages' || index % this.#step > 0 || step > this.#step)) ||
      (gap > this.#step && gap * this.#frameMs > this.#seekMs);
    const startMs = performance.now();
    if (shouldSeek) {
      await this[Symbol.asyncDispose]();
      this.#frames = this.#sequence.decodeFrom(index, (this.#step = step), this.#signal);
    }
    while (!this.#current || this.#current.index < index) {
      const next = await this.#frames!.next();
      if (next.done) break;
      this.#current = next.value;
    }
    const elapsedMs = performance.now() - startMs;
    if (shouldSeek) this.#seekMs = Math.max(MIN_SEEK_MS, elapsedMs);
    else if (gap > 0) this.#frameMs = (this.#frameMs + elapsedMs / gap) / 2;
    if (!this.#current) throw new Error(`frame ${index + 1} can't be decoded`);
    return this.#current.raster;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#current = undefined;
    await this.#frames?.return(undefined);
  }
}
