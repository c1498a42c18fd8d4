/** Which windows are on the screen, front to back. They are listed only while that matters. */
import type { Rectangle } from 'electron';
import { listWindowAreas } from '../../capture/windows.ts';
import { IS_MAC } from '../../platform/os.ts';
import { containsRect, type Rect } from '../../shared/geometry.ts';
import type { WindowArea } from '../../shared/ipc/capture-service.ts';
import { subtractRect } from '../../shared/placement.ts';

/** No process has this id, so that the app's own windows are listed too. */
const NO_PID = -1;

export class WindowStack {
  readonly #convertToPhysical: (rect: Rectangle) => Rect;
  readonly #onChange: () => void;
  #windows: WindowArea[] = [];
  #timer?: NodeJS.Timeout;
  #intervalMs?: number;

  constructor(convertToPhysical: (rect: Rectangle) => Rect, onChange: () => void) {
    // Only macOS lists windows in logical pixels.
    this.#convertToPhysical = IS_MAC ? convertToPhysical : (rect) => rect;
    this.#onChange = onChange;
  }

  /** Without intervalMs, the list is empty. */
  setRefreshInterval(intervalMs?: number): void {
    if (intervalMs === this.#intervalMs) return;
    this.#intervalMs = intervalMs;
    clearTimeout(this.#timer);
    [this.#timer, this.#windows] = [undefined, []];
    if (intervalMs) this.#scheduleRefresh(0);
  }

  /** Returns the parts of bounds that no window in front of the one with title covers. */
  listUncoveredRects(title: string, bounds: Rect): Rect[] {
    const index = this.#windows.findIndex((window) => window.title === title);
    return this.#windows
      .slice(0, Math.max(0, index))
      .map(({ outerBounds }) => this.#convertToPhysical(outerBounds))
      .reduce((rects, cover) => rects.flatMap((rect) => subtractRect(rect, cover)), [bounds]);
  }

  /** Returns the bounds of the content of the window with id, if that is the frontmost at pixel. */
  getBoundsAt(id: number, pixel: Rect): Rect | undefined {
    const window = this.#windows.find(({ outerBounds }) =>
      containsRect(this.#convertToPhysical(outerBounds), pixel),
    );
    return window?.id === id ? this.#convertToPhysical(window.contentBounds) : undefined;
  }

  #scheduleRefresh(delayMs: number): void {
    const timer = (this.#timer = setTimeout(() => void this.#refreshWindows(timer), delayMs));
  }

  async #refreshWindows(timer: NodeJS.Timeout): Promise<void> {
    // Without a list, the magnifier counts as uncovered, which is safe.
    const windows = await listWindowAreas(NO_PID).catch(() => []);
    if (timer !== this.#timer) return;
    this.#scheduleRefresh(this.#intervalMs!);
    if (JSON.stringify(windows) === JSON.stringify(this.#windows)) return;
    this.#windows = windows;
    this.#onChange();
  }
}
