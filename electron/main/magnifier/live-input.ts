/** What the lens, the dock and the window share: the pointer, typing, the outline and the settings. */
import type { BrowserWindow } from 'electron';
import { IS_WAYLAND } from '../../platform/os.ts';
import { containsRect, translateRect, type Point, type Rect } from '../../shared/geometry.ts';
import { FILTER_LABELS } from '../../shared/ipc/actions.ts';
import type { LiveState } from '../../shared/ipc/magnifier-service.ts';
import type { Filter } from '../../shared/magnifier.ts';
import type { AppContext } from '../app/context.ts';
import {
  getDesktopPixel,
  openDisplayLayout,
  type DisplayLayout,
  type PointerPosition,
} from './display-layout.ts';
import type { MagnifierSession } from './session.ts';
import { SourceOutline } from './source-outline.ts';
import { followTyping } from './typing-follower.ts';

export class LiveInput {
  layout!: DisplayLayout;
  pointer!: PointerPosition;
  /** In desktop coordinates: the pointer's centre, or where typing has since moved the view. */
  focus!: Point;
  readonly #context: AppContext;
  readonly #session: MagnifierSession;
  readonly #outline: SourceOutline;
  #window?: BrowserWindow;
  #source?: { area: Rect; rect: Rect; isFixed: boolean };
  #pointerMoveTimeMs = 0;
  #clickCount = 0;
  #readout: LiveState['readout'];
  #onChange = (): void => undefined;

  private constructor(context: AppContext, session: MagnifierSession) {
    this.#context = context;
    this.#session = session;
    this.#outline = new SourceOutline(session.boundsHistory);
  }

  static async open(
    context: AppContext,
    session: MagnifierSession,
    onWheel?: (direction: number) => void,
  ): Promise<LiveInput> {
    const input = new LiveInput(context, session);
    const onClick = (): void => {
      // A click may come before the first position.
      if (!input.pointer) return;
      input.#setPointer(input.pointer);
      if (context.settings.current.showClicks) input.#clickCount++;
      input.#onChange();
    };
    input.layout = await openDisplayLayout(session.signal, { onClick, onWheel });
    input.#setPointer(await input.layout.getPointerPosition());
    return input;
  }

  /** Returns the focus relative to area. */
  getFocusIn(area: Rect): Point {
    return { x: this.focus.x - area.x, y: this.focus.y - area.y };
  }

  /** area is the desktop rectangle that the view is of. Without it, no pointer is drawn. */
  getLiveState(area?: Rect): LiveState {
    const { magnifierPointer: pointerStyle, magnifierFilter: filter } =
      this.#context.settings.current;
    const pixel = getDesktopPixel(this.pointer);
    const hasPointer = area && !IS_WAYLAND && containsRect(area, pixel);
    return {
      pointer: hasPointer ? { x: pixel.x - area.x, y: pixel.y - area.y } : undefined,
      pointerStyle,
      clickCount: this.#clickCount,
      filter,
      readout: this.#readout,
    };
  }

  /** Takes effect with the next state. */
  setReadout(text: string): void {
    this.#readout = { id: (this.#readout?.id ?? 0) + 1, text };
  }

  setFilter(magnifierFilter: Filter): void {
    this.setReadout(FILTER_LABELS[magnifierFilter]);
    this.#context.settings.changeSettings({ magnifierFilter });
  }

  /** rect is relative to area. A fixed source follows no typing. Without a source, nothing is outlined. */
  setSource(source?: { area: Rect; rect: Rect }, isFixed = false): void {
    this.#source = source && {
      area: source.area,
      rect: translateRect(source.rect, source.area),
      isFixed,
    };
    this.#updateOutline();
  }

  /** Calls onChange whenever the state may have changed, until the session ends. */
  async trackInput(window: BrowserWindow, onChange: () => void): Promise<void> {
    const [{ state, settings }, { signal }] = [this.#context, this.#session];
    this.#window = window;
    this.#onChange = () => void (signal.aborted || onChange());
    const updateOutline = (): void => this.#updateOutline();
    window.on('show', updateOutline).on('hide', updateOutline);
    const unsubscribe = state.subscribeToState((change) => {
      if (!('settings' in change)) return;
      this.#onChange();
      updateOutline();
    });
    signal.addEventListener('abort', () => {
      unsubscribe();
      this.#outline[Symbol.dispose]();
    });
    this.#onChange();
    // Wayland doesn't give the pointer's position.
    if (IS_WAYLAND) return;
    await Promise.all([
      this.layout.trackPointer((position) => {
        this.#setPointer(position);
        this.#onChange();
      }),
      followTyping(this.#session, {
        getSource: () =>
          settings.current.followTyping && !this.#source?.isFixed ? this.#source : undefined,
        getPointerMoveTimeMs: () => this.#pointerMoveTimeMs,
        setFocus: (focus) => {
          this.focus = focus;
          this.#onChange();
        },
      }),
    ]);
  }

  #setPointer(position: PointerPosition): void {
    const { x, y } = getDesktopPixel(position);
    [this.pointer, this.focus] = [position, { x: x + 0.5, y: y + 0.5 }];
    this.#pointerMoveTimeMs = performance.now();
  }

  #updateOutline(): void {
    if (this.#session.signal.aborted) return;
    const source = this.#source;
    const screen =
      source && this.layout.screens.find(({ bounds }) => containsRect(bounds, source.rect));
    const { outlineSource } = this.#context.settings.current;
    if (!screen || !outlineSource || IS_WAYLAND || !this.#window?.isVisible())
      return this.#outline.setSource(undefined);
    // A dock's area ends at the dock, which the outline then leaves uncovered.
    const bounds = source.isFixed ? screen.bounds : source.area;
    this.#outline.setSource({ rect: source.rect, bounds, screen });
  }
}
