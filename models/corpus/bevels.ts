/** Borders of adjacent 1 px lines in different colours: raised, sunken, etched and two-tone. */
import type { Rect } from '../../electron/shared/geometry.ts';
import type { Random } from './random.ts';
import { formatCssColour, type Colour, type Theme } from './theme.ts';

/** Returns the SVG elements of a box. Each ring has one colour at the top left and one opposite. */
export function generateBevelledBox(random: Random, theme: Theme, bounds: Rect): string {
  const innerTheme = random.nextBoolean(0.35) ? theme : theme.createNestedTheme();
  const generateRing = (): [topLeft: Colour, bottomRight: Colour] => {
    const [dark, light] = [innerTheme.generateShade('darker'), innerTheme.generateShade('lighter')];
    const ruleColour = random.pickItem([theme, innerTheme]).generateRuleColour();
    return random.pickItem<[Colour, Colour]>([
      [light, dark],
      [dark, light],
      [dark, dark],
      [ruleColour, ruleColour],
    ]);
  };
  const rings = random.generateArray(2, random.pickItem([2, 2, 2, 3]), generateRing);
  const drawRect = (topLeftInset: number, bottomRightInset: number, colour: Colour): string =>
    `<rect x="${bounds.x + topLeftInset}" y="${bounds.y + topLeftInset}" width="${bounds.width - topLeftInset - bottomRightInset}"
      height="${bounds.height - topLeftInset - bottomRightInset}" fill="${formatCssColour(colour)}"/>`;
  const elements = rings.map(
    ([topLeft, bottomRight], inset) =>
      drawRect(inset, inset, bottomRight) + drawRect(inset, inset + 1, topLeft),
  );
  return elements.join('') + drawRect(rings.length, rings.length, innerTheme.background);
}

export function generateBevels(random: Random, theme: Theme): string {
  const boxes = random.generateArray(1, 3, () => {
    const [width, height] = [random.nextInteger(16, 110), random.nextInteger(14, 36)];
    const box = generateBevelledBox(random, theme, { x: 0, y: 0, width, height });
    return `<svg width=${width} height=${height}>${box}</svg>`;
  });
  return `<div class=row style="gap:${random.nextInteger(2, 8)}px">${boxes.join('')}</div>`;
}
