/** The kinds of annotation, and their limits. */
export const SHAPE_KINDS = [
  'arrow',
  'line',
  'rectangle',
  'ellipse',
  'highlighter',
  'pen',
  'text',
  'step',
  'redaction',
] as const;
export type ShapeKind = (typeof SHAPE_KINDS)[number];

export const MAX_SHAPE_COUNT = 5000;
export const MAX_TEXT_LENGTH = 2000;
/** In source pixels. */
export const MAX_PADDING = 400;
