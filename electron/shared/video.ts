/** The speed of a video's conversion so far, and the time that the rest takes at that speed. */
export interface VideoRate {
  framesPerSecond: number;
  remainingSeconds: number;
}
