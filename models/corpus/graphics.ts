/** Generates the non-text widgets of a page. */
import type { Random } from './random.ts';
import { formatCssColour, generateSaturatedColour, type Theme } from './theme.ts';
import { generateNumber } from './words.ts';

export function generateChart(random: Random, theme: Theme): string {
  const [width, height] = [random.nextInteger(120, 300), random.nextInteger(50, 120)];
  const [gridSpacing, gridColour] = [
    random.nextInteger(12, 30),
    formatCssColour(theme.generateRuleColour()),
  ];
  const elements: string[] = [];
  for (let y = height - 1; y > 8; y -= gridSpacing) {
    elements.push(`<rect x=34 y=${y} width=${width} height=1 fill="${gridColour}"/>
      <text y=${y} font-size=10 fill="${formatCssColour(theme.foreground)}">${generateNumber(random).slice(0, 5)}</text>`);
  }
  const stride = random.nextInteger(6, 30);
  const generateSeries = (): number[][] =>
    Array.from({ length: width / stride }, (_, i) => [
      38 + i * stride,
      random.nextFloat(4, height),
    ]);
  const generateLinePlot = (colour: string): string =>
    `<polyline points="${generateSeries().join(' ')}" fill=none stroke="${colour}"
      stroke-width=${random.pickItem([1, 1, 1.5, 2, 3])} stroke-dasharray="${random.pickItem(['', '', '4 3'])}"/>`;
  const generateBarPlot = (colour: string): string =>
    generateSeries()
      .map(
        ([x, y]) =>
          `<rect x=${x} y=${Math.round(y)} width=${stride >> 1} height=${height} fill="${colour}"/>`,
      )
      .join('');
  const generateScatterPlot = (colour: string): string =>
    generateSeries()
      .map(([x, y]) => `<circle cx=${x} cy=${y} r=${random.nextFloat(1.5, 5)} fill="${colour}"/>`)
      .join('');
  const generateRingPlot = (colour: string): string =>
    `<circle cx=${random.nextInteger(50, width)} cy=${height / 2} r=${height / 3} fill=none stroke="${colour}"
      stroke-width=${random.nextInteger(1, 18)} stroke-dasharray="${random.nextInteger(30, 120)} ${random.nextInteger(0, 30)}"/>`;
  const plots = random.generateArray(1, 3, () =>
    random.pickItem([
      generateLinePlot,
      generateLinePlot,
      generateBarPlot,
      generateScatterPlot,
      generateRingPlot,
    ])(formatCssColour(theme.generateAccentColour())),
  );
  return `<svg width=${width} height=${height}>${elements.join('')}${plots.join('')}</svg>`;
}

/** Most fills are pure primaries, whose edges a network must distinguish from subpixel fringes. */
export function generateFilledShapes(random: Random): string {
  const [width, height] = [random.nextInteger(60, 200), random.nextInteger(24, 60)];
  const generatePoint = (): number[] => [random.nextFloat(0, width), random.nextFloat(0, height)];
  const elements = random.generateArray(2, 6, () => {
    const pickExtremeValue = (): number => random.pickItem([0, 255]);
    const fill = formatCssColour(
      random.nextBoolean(0.6)
        ? [pickExtremeValue(), pickExtremeValue(), pickExtremeValue()]
        : generateSaturatedColour(random),
    );
    const [x, y] = generatePoint();
    return random.nextBoolean(0.5)
      ? `<circle cx=${x} cy=${y} r=${random.nextFloat(3, 20)} fill="${fill}"/>`
      : `<polygon points="${random.generateArray(3, 4, generatePoint).join(' ')}" fill="${fill}"/>`;
  });
  return `<svg width=${width} height=${height}>${elements.join('')}</svg>`;
}

export function generateGradient(random: Random, theme: Theme): string {
  const endColour = random.nextBoolean(0.5)
    ? generateSaturatedColour(random)
    : theme.generateRuleColour();
  const functionPrefix = random.pickItem([
    'linear-gradient(',
    `linear-gradient(${random.nextInteger(0, 359)}deg,`,
    'radial-gradient(',
  ]);
  return `${functionPrefix}${formatCssColour(theme.background)},${formatCssColour(endColour)})`;
}

/** Returns pixel-aligned lines: horizontal, vertical, crossing, doubled and dotted. */
export function generateRules(random: Random, theme: Theme): string {
  const [width, height] = [random.nextInteger(40, 300), random.nextInteger(12, 60)];
  const lines = random.generateArray(1, 7, () => {
    const thickness = random.pickItem([1, 1, 1, 1, 2, 3]);
    const [x, y] = [random.nextInteger(0, width - 1), random.nextInteger(0, height - 1)];
    const path = random.nextBoolean(0.5)
      ? `M${random.pickItem([0, x])} ${y + thickness / 2}H${width}`
      : `M${x + thickness / 2} ${random.pickItem([0, y])}V${height}`;
    const colour = random.nextBoolean(0.25)
      ? generateSaturatedColour(random)
      : theme.generateRuleColour();
    return `<path d="${path}" stroke="${formatCssColour(colour)}" stroke-width=${thickness}
      stroke-dasharray="${random.pickItem(['', '', '', '', '', '1 1', '2 2', '3 1'])}"/>`;
  });
  return `<svg width=${width} height=${height}>${lines.join('')}</svg>`;
}

/** Returns a two-colour ordered dither, as in classic scroll bars and selections. */
export function generateDitherPattern(random: Random, theme: Theme): string {
  const side = random.pickItem([2, 2, 2, 4]);
  const cells = random.pickItem([
    [
      [0, 0],
      [1, 1],
    ],
    [
      [0, 0],
      [side / 2, side / 2],
    ],
    [[0, 0]],
  ]);
  const id = `dither${random.nextInteger(0, 1e9)}`;
  const colour = formatCssColour(theme.generateRuleColour());
  const dots = cells.map(([x, y]) => `<rect x=${x} y=${y} width=1 height=1 fill="${colour}"/>`);
  return `<svg width=${random.nextInteger(12, 90)} height=${random.nextInteger(10, 24)}>
    <pattern id=${id} width=${side} height=${side} patternUnits=userSpaceOnUse>${dots.join('')}</pattern>
    <rect width=100% height=100% fill="url(#${id})"/></svg>`;
}

/** Returns drop shadows and glows, whose edges are blurred at every scale. */
export function generateShadows(random: Random, theme: Theme): string {
  const boxes = random.generateArray(1, 3, () => {
    const blurRadius = random.nextInteger(2, 24);
    const colour = random.nextBoolean(0.75) ? [0, 0, 0] : generateSaturatedColour(random);
    const shadow = `${random.pickItem(['', '', '', 'inset'])} ${random.pickItem([0, 0, 2, 4])}px
      ${random.nextInteger(0, 5)}px ${blurRadius}px rgb(${colour.join(' ')}/${random.nextFloat(0.15, 1)})`;
    return `<div style="width:${random.nextInteger(16, 70)}px;height:${random.nextInteger(10, 30)}px;
      margin:${(blurRadius >> 1) + 2}px;border-radius:${random.pickItem([0, 4, 8, 20])}px;
      background:${formatCssColour(random.pickItem([theme, theme.createNestedTheme()]).background)};box-shadow:${shadow};
      filter:blur(${random.pickItem([0, 0, 0, random.nextFloat(1.5, 5)])}px)"></div>`;
  });
  return `<div class=row>${boxes.join('')}</div>`;
}
