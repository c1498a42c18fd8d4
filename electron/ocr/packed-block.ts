import {
  expandRect,
  getBoundingRect,
  intersectRects,
  translateRect,
  type Rect,
} from '../shared/geometry.ts';
import { copyRect, createBlankRaster, type Raster } from '../shared/raster.ts';
import { splitAtGaps } from './blocks.ts';
import type { TextPage } from './page.ts';

/** The pixels around a rectangle of ink that hold its faint edges. */
const EDGE_MARGIN = 1;
/** The white pixels around each rectangle of a packed block. */
const BORDER = 8;

export interface PackedBlock {
  raster: Raster;
  /** Maps a rectangle of raster to the bounds of its ink on the page. Gives undefined if it has none. */
  findInkRect(rect: Rect): Rect | undefined;
}

/** Copies block's rectangles close together, since Tesseract takes as long for a gap as for text. */
export function packBlock(page: TextPage, block: Rect[]): PackedBlock {
  let width = 0;
  const pieces = block.map((rect) => {
    const source = expandRect(rect, EDGE_MARGIN, page.raster);
    const x = width + BORDER;
    width = x + source.width + BORDER;
    return { source, origin: { x: source.x - x, y: source.y - BORDER } };
  });
  const raster = createBlankRaster(
    { width, height: pieces[0].source.height + 2 * BORDER },
    3,
    page.raster.data,
  );
  raster.data.fill(255);
  for (const { source, origin } of pieces) copyRect(page.raster, { ...raster, ...origin }, source);
  function findInkRect(rect: Rect): Rect | undefined {
    const inkRects = pieces
      .flatMap(({ source, origin }) => intersectRects(translateRect(rect, origin), source) ?? [])
      .flatMap((part) => splitAtGaps(page, part, 'x', Infinity))
      .flatMap((part) => splitAtGaps(page, part, 'y', Infinity));
    return inkRects.length > 0 ? inkRects.reduce(getBoundingRect) : undefined;
  }
  return { raster, findInkRect };
}
