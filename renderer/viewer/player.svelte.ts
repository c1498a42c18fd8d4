/** Selects the frame that the viewer shows. One frame is requested at a time, so a slow one drops those after it. */
import { clampNumber, type Rect } from '../../electron/shared/geometry.ts';
import type { FrameRequest, FrameUpdate } from '../../electron/shared/ipc/frame-protocol.ts';
import { findFrameIndex, getFrameCount, type Timeline } from '../../electron/shared/timeline.ts';
import { callMain } from '../shared/bridge.ts';
import { toImageData } from '../shared/image-data.ts';

/** A frame that plays for longer is upscaled, however much of it has changed. */
const MAX_TRANSIENT_MS = 200;
/** A frame that plays for longer is never left out, though reading it may take a seek. */
const MAX_SKIPPED_MS = 500;

export class Player {
  /** Undefined until the first frame arrives. */
  timeline: Timeline | undefined = $state.raw();
  /** The frame that is shown or on its way. */
  frameIndex = $state(0);
  isPlaying = $state(false);
  /** Changes together with the tile client's source. */
  baseline?: { image: OffscreenCanvas; rect: Rect };
  readonly #documentId: number;
  readonly #loops: boolean;
  #shownIndex: number | undefined = $state();
  #hasAllTiles = $state(false);
  #hasFailed = $state(false);
  #needsTiles = false;
  #frameStep = 1;
  #port?: MessagePort;
  /** The value of performance.now() at the timeline's start. It is set once a seek has finished. */
  #originMs?: number;
  #timer?: ReturnType<typeof setTimeout>;
  /** Increases when a seek follows an error, to request a new port. */
  retryCount = $state(0);

  constructor(documentId: number, loops: boolean) {
    this.#documentId = documentId;
    this.#loops = loops;
  }

  get lastIndex(): number {
    return this.timeline ? getFrameCount(this.timeline) - 1 : 0;
  }

  /** Whether the requested frame is shown with all of its tiles, and stays. */
  get isSettled(): boolean {
    return !this.isPlaying && this.#shownIndex === this.frameIndex && this.#hasAllTiles;
  }

  attachPort(port: MessagePort): void {
    this.#port = port;
    this.#hasAllTiles = this.#hasFailed = false;
    this.#postRequest();
  }

  /** Call when the port has closed with an error. */
  handleError(): void {
    this.pausePlayback();
    this.frameIndex = this.#shownIndex ?? 0;
    this.#hasFailed = true;
  }

  handleUpdate({ sequence, frameIndex, isComplete, baseline }: FrameUpdate): void {
    if (sequence && !this.timeline)
      [this.timeline, this.#frameStep, this.frameIndex] = [
        sequence.timeline,
        sequence.frameStep,
        frameIndex,
      ];
    if (baseline) {
      const { raster, rect } = baseline;
      const image = this.baseline?.image ?? new OffscreenCanvas(raster.width, raster.height);
      image.getContext('2d')!.putImageData(toImageData(raster), 0, 0);
      this.baseline = { image, rect };
    }
    if (frameIndex !== this.#shownIndex)
      void callMain('setShownFrame', this.#documentId, frameIndex);
    [this.#shownIndex, this.#hasAllTiles] = [frameIndex, isComplete];
    this.#advanceClock();
  }

  setNeedsTiles(needsTiles: boolean): void {
    this.#needsTiles = needsTiles;
    this.#postRequest();
  }

  /** Playback continues from there. */
  seekToFrame(index: number): void {
    if (!this.timeline) return;
    this.#originMs = undefined;
    if (this.#hasFailed) this.retryCount++;
    this.#hasFailed = false;
    this.#requestFrame(clampNumber(index, 0, this.lastIndex));
    this.#advanceClock();
  }

  stepFrames(frameCount: number): void {
    this.pausePlayback();
    this.seekToFrame(this.frameIndex + frameCount);
  }

  togglePlayback(): void {
    if (this.isPlaying || !this.timeline) return this.pausePlayback();
    this.isPlaying = true;
    const [index, step] = [this.frameIndex, this.#frameStep];
    // A change of step restarts the decoder, and the clock must wait for that.
    this.seekToFrame(
      index === this.lastIndex ? 0 : step > 1 ? index - (index % step) + step : index,
    );
  }

  pausePlayback(): void {
    clearTimeout(this.#timer);
    this.isPlaying = false;
    this.#postRequest();
  }

  /** Requests the frame that is due, once the last one has arrived. */
  #advanceClock(): void {
    clearTimeout(this.#timer);
    if (!this.isPlaying || this.#shownIndex !== this.frameIndex) return;
    const [timeline, nowMs] = [this.timeline!, performance.now()];
    const durationMs = timeline.at(-1)!;
    this.#originMs ??= nowMs - timeline[this.frameIndex];
    // Rounding must not move the time back into the previous frame.
    const elapsedMs = nowMs - this.#originMs + 0.01;
    const timeMs = this.#loops ? elapsedMs % durationMs : elapsedMs;
    const dueIndex = findFrameIndex(timeline, timeMs);
    const isExact = dueIndex === this.lastIndex || this.#getDelayMs(dueIndex) > MAX_SKIPPED_MS;
    const index =
      isExact || this.#loops
        ? dueIndex
        : Math.max(this.frameIndex, dueIndex - (dueIndex % this.#frameStep));
    if (index !== this.frameIndex) this.#requestFrame(index);
    else if (timeMs >= durationMs) this.pausePlayback();
    else
      this.#timer = setTimeout(
        () => this.#advanceClock(),
        Math.ceil(timeline[dueIndex + 1] - timeMs),
      );
  }

  #getDelayMs(index: number): number {
    return this.timeline![index + 1] - this.timeline![index];
  }

  #requestFrame(index: number): void {
    this.frameIndex = index;
    this.#postRequest();
  }

  #postRequest(): void {
    const { timeline, frameIndex, isPlaying } = this;
    this.#port?.postMessage({
      frameIndex: timeline && frameIndex,
      frameStep: isPlaying ? this.#frameStep : 1,
      isTransient: isPlaying && this.#getDelayMs(frameIndex) < MAX_TRANSIENT_MS,
      needsTiles: this.#needsTiles,
    } satisfies FrameRequest);
  }
}
