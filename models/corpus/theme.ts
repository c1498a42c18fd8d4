import type { Random } from './random.ts';

export type Colour = [red: number, green: number, blue: number];

export const formatCssColour = (colour: Colour): string => `rgb(${colour.join(',')})`;

const createColour = (getChannelValue: (index: number) => number): Colour =>
  [0, 1, 2].map((i) => Math.round(Math.min(255, Math.max(0, getChannelValue(i))))) as Colour;

const mixColours = (a: Colour, b: Colour, fraction: number): Colour =>
  createColour((i) => a[i] + (b[i] - a[i]) * fraction);

const computeLuma = ([red, green, blue]: Colour): number =>
  0.299 * red + 0.587 * green + 0.114 * blue;

export function generateSaturatedColour(random: Random): Colour {
  return createColour(() =>
    random.nextBoolean(0.25) ? random.pickItem([0, 255]) : random.nextInteger(0, 255),
  );
}

function generateTintedGrey(random: Random, sampleValue: number): Colour {
  const maxDeviation = random.pickItem([0, 0, 6, 18]);
  return createColour(() => sampleValue + random.nextFloat(-maxDeviation, maxDeviation));
}

/** A background colour, and generators of the colours that are drawn on it. */
export class Theme {
  readonly background: Colour;
  readonly foreground: Colour;
  readonly #random: Random;

  constructor(random: Random, background?: Colour) {
    this.#random = random;
    this.background =
      background ??
      random.pickWeighted<Colour>([
        [[255, 255, 255], 30],
        [generateTintedGrey(random, random.nextInteger(215, 252)), 24],
        [generateTintedGrey(random, random.nextInteger(8, 60)), 28],
        [[0, 0, 0], 4],
        [generateSaturatedColour(random), 14],
      ]);
    const contrastLoss = random.nextBoolean(0.35) ? 0 : random.nextInteger(0, 70);
    this.foreground = generateTintedGrey(
      random,
      computeLuma(this.background) > 128 ? contrastLoss : 255 - contrastLoss,
    );
  }

  /** Returns a colour of any hue whose luma differs from the background's by at least 50. */
  generateAccentColour(): Colour {
    let colour = generateSaturatedColour(this.#random);
    while (Math.abs(computeLuma(colour) - computeLuma(this.background)) < 50)
      colour = mixColours(colour, this.foreground, 0.3);
    return colour;
  }

  generateTextColour(): Colour {
    return this.#random.pickWeighted([
      [this.foreground, 58],
      [mixColours(this.background, this.foreground, this.#random.nextFloat(0.3, 0.8)), 17],
      [this.generateAccentColour(), 25],
    ]);
  }

  /** Returns a colour whose contrast is log-uniform, from 2% to 100%. */
  generateRuleColour(): Colour {
    const targetColour = this.#random.nextBoolean(0.75)
      ? this.foreground
      : generateSaturatedColour(this.#random);
    return mixColours(
      this.background,
      targetColour,
      Math.min(1, 2 ** this.#random.nextFloat(-5.5, 0.5)),
    );
  }

  /** Returns the background, darkened or lightened, for one side of a bevel. */
  generateShade(direction: 'darker' | 'lighter'): Colour {
    const sampleValue = direction === 'darker' ? 0 : 255;
    const fraction = Math.min(1, this.#random.nextFloat(0.08, 1.1));
    return mixColours(this.background, [sampleValue, sampleValue, sampleValue], fraction);
  }

  /** Returns the theme of a panel, button or selection inside this theme. */
  createNestedTheme(): Theme {
    const random = this.#random;
    if (random.nextBoolean(0.35)) return new Theme(random, generateSaturatedColour(random));
    const targetColour = random.nextBoolean(0.6)
      ? this.foreground
      : generateSaturatedColour(random);
    return new Theme(
      random,
      mixColours(this.background, targetColour, random.nextFloat(0.02, 0.2)),
    );
  }
}
