/** Renders pairs of rules and panels. The ground truth is a nearest-neighbour upscale. */
import sharp from 'sharp';
import { generateBevelledBox } from './bevels.ts';
import { getPairPath, listPairIndices, type CorpusOptions } from './pairs.ts';
import { Random } from './random.ts';
import { formatCssColour, generateSaturatedColour, Theme } from './theme.ts';

const DEFAULT_PAIR_COUNT = 400;
/** In input pixels. Must be at least PADDED_SIDE in models/training/samples.py. */
const CANVAS_SIDE = 84;
const SCALE = 8;

function generateRect(random: Random, theme: Theme): string {
  const colour = formatCssColour(
    random.pickItem([
      theme.foreground,
      theme.generateRuleColour(),
      generateSaturatedColour(random),
    ]),
  );
  const generateLengthSpan = (): [number, number] =>
    random.nextBoolean(0.7)
      ? [0, CANVAS_SIDE]
      : [random.nextInteger(0, CANVAS_SIDE / 2), random.nextInteger(CANVAS_SIDE / 3, CANVAS_SIDE)];
  const thicknessSpan = [
    random.nextInteger(2, CANVAS_SIDE - 2),
    random.pickItem([1, 1, 1, 1, 1, 2, 3, CANVAS_SIDE]),
  ];
  const [[x, width], [y, height]] = random.nextBoolean(0.5)
    ? [generateLengthSpan(), thicknessSpan]
    : [thicknessSpan, generateLengthSpan()];
  return `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${colour}"/>`;
}

/** Returns the lines of a table in one colour, with crossings, and with corners if it is closed. */
function generateGrid(random: Random, theme: Theme): string {
  const [columnPositions, rowPositions] = [0, 1].map(() => {
    const [start, spacing] = [random.nextInteger(1, 12), random.nextInteger(5, 24)];
    return Array.from(
      { length: Math.ceil((CANVAS_SIDE - start) / spacing) },
      (_, i) => start + i * spacing,
    );
  });
  const isClosed = random.nextBoolean(0.5);
  const getExtent = (lines: number[]): number[] =>
    isClosed ? [lines[0], lines.at(-1)! + 1] : [0, CANVAS_SIDE];
  const [[left, right], [top, bottom]] = [getExtent(columnPositions), getExtent(rowPositions)];
  const lines = [
    ...columnPositions.map((x) => `M${x + 0.5} ${top}V${bottom}`),
    ...rowPositions.map((y) => `M${left} ${y + 0.5}H${right}`),
  ];
  const colour = formatCssColour(
    random.pickItem([theme.foreground, theme.generateRuleColour(), theme.generateTextColour()]),
  );
  return `<path d="${lines.join('')}" stroke="${colour}"/>`;
}

/** Some boxes extend past the canvas, which leaves long straight two-tone borders. */
function generateBevelledBoxes(random: Random, theme: Theme): string {
  const boxes = random.generateArray(2, 5, () => {
    const [x, y] = [
      random.nextInteger(-10, CANVAS_SIDE - 20),
      random.nextInteger(-10, CANVAS_SIDE - 20),
    ];
    const [width, height] = [
      random.nextInteger(10, CANVAS_SIDE),
      random.nextInteger(10, CANVAS_SIDE),
    ];
    return generateBevelledBox(random, theme, { x, y, width, height });
  });
  return boxes.join('');
}

export async function drawRulePairs(options: CorpusOptions): Promise<void> {
  for (const index of listPairIndices(options, DEFAULT_PAIR_COUNT)) {
    const random = new Random(options.seed, 'rules', index);
    const theme = new Theme(random);
    const shapes = random.pickWeighted([
      [generateGrid, 20],
      [generateBevelledBoxes, 45],
      [() => random.generateArray(3, 9, () => generateRect(random, theme)).join(''), 35],
    ])(random, theme);
    for (const scale of [1, SCALE]) {
      const svg = `<svg width="${CANVAS_SIDE * scale}" height="${CANVAS_SIDE * scale}" viewBox="0 0 ${CANVAS_SIDE} ${CANVAS_SIDE}">${shapes}</svg>`;
      await sharp(Buffer.from(svg))
        .flatten({ background: formatCssColour(theme.background) })
        .toFile(getPairPath(options, 'rules', index, scale));
    }
  }
}
