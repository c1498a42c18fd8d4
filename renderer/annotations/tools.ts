import type { ShapeKind } from '../../electron/shared/annotations.ts';

export type Tool = ShapeKind | 'select';

/** In the toolbar's order. The keys avoid those of the viewer and of the frozen screen. */
export const TOOLS: Record<Tool, { label: string; key: string }> = {
  select: { label: 'Select', key: 'V' },
  arrow: { label: 'Arrow', key: 'A' },
  line: { label: 'Line', key: 'L' },
  rectangle: { label: 'Rectangle', key: 'R' },
  ellipse: { label: 'Ellipse', key: 'E' },
  highlighter: { label: 'Highlighter', key: 'M' },
  pen: { label: 'Pen', key: 'D' },
  text: { label: 'Text label', key: 'T' },
  step: { label: 'Numbered step', key: 'N' },
  redaction: { label: 'Redact', key: 'B' },
};

export const TOOL_NAMES = Object.keys(TOOLS) as Tool[];
