/** Lays out text at one font size. It is then scaled, so that its lines are the same at every zoom. */
import type { Size } from '../../electron/shared/geometry.ts';

export const LAYOUT_FONT_SIZE = 64;
export const LINE_HEIGHT = 1.25;
/** The font size for a thickness of 1. */
export const FONT_SIZE_RATIO = 5;

const RIGHT_TO_LEFT_PATTERN =
  /^\P{L}*(?=\p{L})[\p{scx=Arabic}\p{scx=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

export const getFont = (size: number): string =>
  `600 ${size}px/${LINE_HEIGHT} system-ui, sans-serif`;

/** As with dir=auto, which a canvas lacks, the first letter decides. */
export const getTextDirection = (text: string): 'ltr' | 'rtl' =>
  RIGHT_TO_LEFT_PATTERN.test(text) ? 'rtl' : 'ltr';

export const LAYOUT_STYLE = {
  font: getFont(LAYOUT_FONT_SIZE),
  textRendering: 'geometricPrecision',
};

/** For measuring and hit tests. */
export const scratchContext = new OffscreenCanvas(1, 1).getContext('2d')!;

export interface TextLayout extends Size {
  lines: { text: string; baseline: number }[];
}

/** The lengths are for LAYOUT_FONT_SIZE. Each baseline is where CSS would put it. */
export function layOutText(text: string): TextLayout {
  Object.assign(scratchContext, LAYOUT_STYLE);
  const lines = text.split('\n');
  const metrics = lines.map((line) => scratchContext.measureText(line));
  const [{ fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent }] = metrics;
  const lineHeight = LINE_HEIGHT * LAYOUT_FONT_SIZE;
  return {
    width: Math.max(...metrics.map(({ width }) => width)),
    height: lines.length * lineHeight,
    lines: lines.map((line, index) => ({
      text: line,
      baseline: (index + 0.5) * lineHeight + (ascent - descent) / 2,
    })),
  };
}
