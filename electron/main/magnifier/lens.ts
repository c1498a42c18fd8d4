/** A click-through window beside the pointer that shows the pointer's surroundings. */
import type { Rectangle } from 'electron';
import { toLogicalRect } from '../../capture/coordinates.ts';
import { IS_MAC } from '../../platform/os.ts';
import { createRectAtOrigin, getSize, type Size } from '../../shared/geometry.ts';
import { LENS_WIDTH_RANGE, stepValue } from '../../shared/magnifier.ts';
import { fitLensSize, placeLens, type Side } from '../../shared/placement.ts';
import type { AppContext } from '../app/context.ts';
import { openLiveOverlay } from './live-overlay.ts';
import type { MagnifierSession } from './session.ts';

/** Relative to lensWidth. A round lens then has about the area of the rectangular one. */
const ROUND_DIAMETER_RATIO = 0.8;
const ASPECT_RATIO = 16 / 9;

/** Returns one rectangle for each row of a disc. Unlike transparency, a shape needs no compositor. */
function createDiscShape(diameter: number): Rectangle[] {
  return Array.from({ length: diameter }, (_, y) => {
    const x = Math.round(diameter / 2 - Math.sqrt((y + 0.5) * (diameter - y - 0.5)));
    return { x, y, width: diameter - 2 * x, height: 1 };
  });
}

export async function openLens(context: AppContext, session: MagnifierSession): Promise<void> {
  const { settings } = context;
  const options = IS_MAC ? { transparent: true, backgroundColor: '#00000000' } : {};
  const overlay = await openLiveOverlay(context, session, 'lens', options);
  const { input, window } = overlay;
  window.setIgnoreMouseEvents(true);
  let shapeKey = '';
  let side: Side | undefined;

  /** In physical pixels. The lens is smaller than lensWidth if that doesn't fit the screen. */
  function getLensSize(lensWidth = settings.current.lensWidth): Size {
    const { bounds, display } = input.pointer.screen;
    const isRound = settings.current.lensShape === 'round';
    const width = lensWidth * display.scaleFactor * (isRound ? ROUND_DIAMETER_RATIO : 1);
    const requested = { width, height: isRound ? width : width / ASPECT_RATIO };
    return fitLensSize(requested, overlay.getZoom(), bounds);
  }

  function changeSize(direction: 1 | -1): { size: Size; isAtLimit: boolean } {
    const size = getLensSize();
    // Skips the widths that this screen reduces to the same size. Rounding makes those differ by a pixel.
    for (let lensWidth = settings.current.lensWidth; ;) {
      const nextWidth = stepValue(lensWidth, direction, LENS_WIDTH_RANGE);
      if (nextWidth === lensWidth) return { size, isAtLimit: true };
      lensWidth = nextWidth;
      if (Math.abs(getLensSize(lensWidth).width - size.width) <= 1) continue;
      settings.changeSettings({ lensWidth });
      return { size: getLensSize(), isAtLimit: false };
    }
  }

  function changeShape(): void {
    const isRound = settings.current.lensShape === 'round';
    settings.changeSettings({ lensShape: isRound ? 'rectangular' : 'round' });
  }

  function updateWindow(): void {
    const { bounds: area, display } = input.pointer.screen;
    const isRound = settings.current.lensShape === 'round';
    const state = overlay.createState(area, getLensSize());
    const { rect, side: nextSide } = placeLens(state.view, side);
    side = nextSide;
    const bounds = toLogicalRect(rect, display);
    // Rounding to logical pixels can move each edge by this much.
    const tolerance = Math.ceil(display.scaleFactor);
    const obstacle = {
      x: area.x + rect.x - tolerance,
      y: area.y + rect.y - tolerance,
      width: rect.width + 3 * tolerance,
      height: rect.height + 3 * tolerance,
    };
    session.boundsHistory.recordBounds('magnifier', [obstacle]);
    session.sendState({ mode: 'lens', ...state, isRound });
    window.setBounds(bounds);
    const nextShapeKey = JSON.stringify([isRound, getSize(bounds)]);
    if (nextShapeKey !== shapeKey && !IS_MAC)
      window.setShape(isRound ? createDiscShape(bounds.width) : [createRectAtOrigin(bounds)]);
    shapeKey = nextShapeKey;
  }

  await overlay.runMode({ updateWindow, changeSize, changeShape });
}
