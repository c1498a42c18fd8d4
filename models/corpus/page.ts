/** Generates random application screens as HTML. Integer sizes give one layout at every scale. */
import type { Size } from '../../electron/shared/geometry.ts';
import { generateBevels } from './bevels.ts';
import {
  generateMonospaceFont,
  generateTextFont,
  SHAPED_LANGUAGES,
  UNSHAPED_LANGUAGES,
  type Font,
} from './fonts.ts';
import {
  generateChart,
  generateDitherPattern,
  generateFilledShapes,
  generateGradient,
  generateRules,
  generateShadows,
} from './graphics.ts';
import { generateDitheredPhoto, generateIcon, generatePhoto } from './images.ts';
import type { Random } from './random.ts';
import { formatCssColour, Theme } from './theme.ts';
import { generateCodeToken, generateIdentifier, generateNumber, generatePhrase } from './words.ts';

type WidgetGenerator = (random: Random, theme: Theme) => string | Promise<string>;

const escapeHtml = (text: string): string =>
  text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
const generateAnyFont = (random: Random): Font =>
  generateTextFont(random, [...UNSHAPED_LANGUAGES, ...SHAPED_LANGUAGES]);

function generateFontStyle(random: Random, { family, size, weight, isItalic }: Font): string {
  const fractionalSize = size + random.pickItem([0, 0, 0, 0, 0.333, 0.667]);
  const lineHeight = Math.round(size * random.nextFloat(1.1, 1.55));
  return `font:${isItalic ? 'italic' : ''} ${weight} ${fractionalSize}px/${lineHeight}px '${family}','Noto Sans';`;
}

function generateBoxStyle(random: Random, theme: Theme, parentTheme: Theme): string {
  const fill = random.nextBoolean(0.12)
    ? generateGradient(random, theme)
    : formatCssColour(theme.background);
  const borderWidth = random.pickItem([0, 1, 1, 1, 1, 2]);
  const shadow = random.pickWeighted([
    ['none', 76],
    [`0 ${random.nextInteger(0, 3)}px ${random.nextInteger(2, 10)}px #0005`, 14],
    // With the border, this makes a two-tone outline.
    [`inset 0 0 0 1px ${formatCssColour(theme.generateRuleColour())}`, 10],
  ]);
  return `background:${fill};color:${formatCssColour(theme.foreground)};border:${borderWidth}px solid ${formatCssColour(parentTheme.generateRuleColour())};
    border-radius:${random.pickItem([0, 0, 0, 2, 3, 4, 6, 8, 20])}px;box-shadow:${shadow};
    padding:${random.nextInteger(0, 5)}px ${random.nextInteger(2, 10)}px;`;
}

function generateSymbol(random: Random): string {
  const [family, firstCodePoint, lastCodePoint] = random.pickWeighted<[string, number, number]>([
    [['FontAwesome', 0xf000, 0xf2e0], 4],
    [['Material Design Icons', 0xf001, 0xf673], 4],
    [['DejaVu Sans', 0x2190, 0x21ff], 1],
    [['DejaVu Sans Mono', 0x2500, 0x25ff], 1],
  ]);
  const size = random.pickItem([12, 13, 14, 16, 16, 18, 20, 24]);
  return `<span style="font:${size}px/${size}px '${family}'">&#${random.nextInteger(firstCodePoint, lastCodePoint)};</span>`;
}

const generateParagraph: WidgetGenerator = (random, theme) => {
  const font = generateAnyFont(random);
  const spans = random.generateArray(1, font.size > 20 ? 1 : 5, () => {
    const style = random.pickWeighted([
      ['', 12],
      ['font-weight:700', 1],
      ['font-style:italic', 1],
      [`color:${formatCssColour(theme.generateAccentColour())};text-decoration:underline 1px`, 2],
      [`background:${formatCssColour(theme.generateRuleColour())}`, 0.5],
    ]);
    return `<span style="${style}">${generatePhrase(random, font.language, 2, 6)}</span>`;
  });
  return `<div dir=auto style="${generateFontStyle(random, font)}color:${formatCssColour(theme.generateTextColour())}">${spans.join(' ')}</div>`;
};

const generateCodeBlock: WidgetGenerator = (random, parentTheme) => {
  const theme = random.nextBoolean(0.5) ? parentTheme : new Theme(random);
  const colours = [
    theme.foreground,
    ...random.generateArray(1, 5, () => theme.generateTextColour()),
  ];
  const generateSpan = (): string =>
    `<span style="color:${formatCssColour(random.pickItem(colours))}">${escapeHtml(generateCodeToken(random))}</span>`;
  const lines = random.generateArray(1, 4, () => random.generateArray(3, 8, generateSpan).join(''));
  return `<pre style="${generateFontStyle(random, generateMonospaceFont(random))}margin:0;padding:2px;
    background:${formatCssColour(theme.background)}">${lines.join('\n')}</pre>`;
};

const generateTable: WidgetGenerator = (random, theme) => {
  const font = generateAnyFont(random);
  const columnCount = random.nextInteger(3, 6);
  const border = `1px solid ${formatCssColour(theme.generateRuleColour())}`;
  const cellStyle = `border-bottom:${border};${random.nextBoolean(0.7) ? `border-right:${border};` : ''}
    padding:${random.nextInteger(0, 3)}px ${random.nextInteger(2, 8)}px;text-align:${random.pickItem(['left', 'right'])}`;
  const stripeTheme = theme.createNestedTheme();
  const rows = random.generateArray(2, 5, (rowIndex) => {
    const { background, foreground } =
      rowIndex % 2 === 0 && random.nextBoolean(0.5) ? stripeTheme : theme;
    const cells = random.generateArray(columnCount, columnCount, () => {
      const text = random.pickItem([
        '',
        generateNumber(random),
        generateNumber(random),
        generateIdentifier(random),
        generatePhrase(random, font.language, 1, 2),
      ]);
      return `<td style="${cellStyle}">${text}</td>`;
    });
    return `<tr style="background:${formatCssColour(background)};color:${formatCssColour(foreground)}">${cells.join('')}</tr>`;
  });
  return `<table style="${generateFontStyle(random, font)}border-spacing:0;white-space:nowrap">${rows.join('')}</table>`;
};

const generateToolbar: WidgetGenerator = (random, parentTheme) => {
  const theme = random.nextBoolean(0.6) ? parentTheme : parentTheme.createNestedTheme();
  const font = generateAnyFont(random);
  const hasButtonBoxes = random.nextBoolean(0.5);
  const items = random.generateArray(3, 7, () => {
    const icon = random.pickItem([generateIcon, generateSymbol, generateSymbol, () => ''])(random);
    const label = random.nextBoolean(0.8) ? generatePhrase(random, font.language, 1, 1) : '';
    const buttonStyle = hasButtonBoxes
      ? generateBoxStyle(random, random.pickItem([theme, theme.createNestedTheme()]), theme)
      : '';
    return `<div class=row style="gap:4px;${buttonStyle}">${icon}${label}</div>`;
  });
  return `<div class=row style="${generateFontStyle(random, font)}gap:${random.nextInteger(2, 12)}px;padding:2px;
    background:${formatCssColour(theme.background)};color:${formatCssColour(theme.generateTextColour())}">${items.join('')}</div>`;
};

const generateForm: WidgetGenerator = (random, theme) => {
  const controls = random.generateArray(2, 6, () =>
    random.pickItem([
      `<input type=${random.pickItem(['checkbox', 'radio'])} ${random.pickItem(['', 'checked'])}>`,
      `<input type=range value=${random.nextInteger(0, 100)} style="width:70px">`,
      `<input value="${generatePhrase(random, 'en', 1, 2)}" style="font:inherit;width:90px">`,
      `<select style="font:inherit"><option>${generatePhrase(random, 'en', 1, 1)}</select>`,
      `<button style="font:inherit">${generatePhrase(random, 'en', 1, 1)}</button>`,
      generatePhrase(random, 'en', 1, 2),
    ]),
  );
  return `<div class=row style="${generateFontStyle(random, generateTextFont(random, [['en', 1]]))}gap:6px;
    accent-color:${random.pickItem(['auto', formatCssColour(theme.generateAccentColour())])}">${controls.join('')}</div>`;
};

const generateIconRow: WidgetGenerator = (random) =>
  `<div class=row style="gap:${random.nextInteger(2, 8)}px">${random.generateArray(3, 9, () => generateIcon(random)).join('')}</div>`;

const generateCard: WidgetGenerator = async (random, parentTheme) => {
  const theme = parentTheme.createNestedTheme();
  return `<div style="${generateBoxStyle(random, theme, parentTheme)}">${await generateWidget(random, theme)}</div>`;
};

function generateWidget(random: Random, theme: Theme): string | Promise<string> {
  return random.pickWeighted<WidgetGenerator>([
    [generateParagraph, 30],
    [generateCodeBlock, 11],
    [generateTable, 9],
    [generateToolbar, 15],
    [generateForm, 5],
    [generateCard, 9],
    [generateIconRow, 3],
    [generateChart, 4],
    [generateFilledShapes, 2.5],
    [generateRules, 9],
    [generateBevels, 3],
    [generateShadows, 3],
    [generateDitherPattern, 1.5],
    [generatePhoto, 3],
    [generateDitheredPhoto, 1],
  ])(random, theme);
}

export async function generatePage(random: Random, { width, height }: Size): Promise<string> {
  const theme = new Theme(random);
  const widgets: string[] = [];
  while (widgets.length < height / 20) widgets.push(await generateWidget(random, theme));
  return `<!doctype html><meta charset=utf-8><style>
    html{overflow:hidden;background:${formatCssColour(theme.background)};color:${formatCssColour(theme.foreground)}}
    body{margin:${random.nextInteger(0, 6)}px;width:${width + 40}px;font:12px 'Noto Sans';display:flex;
      flex-wrap:wrap;align-items:flex-start;gap:${random.nextInteger(1, 7)}px}
    .row{display:flex;align-items:flex-start;white-space:nowrap}
    svg,img{display:block;flex:none}</style>${widgets.join('')}`;
}
