/** Lays out pages of hinted desktop text, which draw_hinted.py renders as pairs. */
import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { writeFontconfig } from './fontconfig.ts';
import {
  findFontFile,
  generateMonospaceFont,
  generateTextFont,
  UNSHAPED_LANGUAGES,
  type Font,
} from './fonts.ts';
import { getCanvas, getPairPath, listPairIndices, type CorpusOptions } from './pairs.ts';
import { Random } from './random.ts';
import { Theme, type Colour } from './theme.ts';
import { generateCodeToken, generateIdentifier, generateNumber, generatePhrase } from './words.ts';

/** `identifiers` has only small random strings, in which no character predicts another. */
export type TextSource = 'hinted' | 'identifiers';

const DEFAULT_PAIR_COUNTS: Record<TextSource, number> = { hinted: 600, identifiers: 200 };
/** In pixels. Smaller text simulates downscaled text, so it is not hinted. */
const MIN_HINTED_SIZE = 8;
const UNHINTED_SETTINGS = { smoothing: 'grey', hinting: 'none' };

/** glyphs.py defines the hinting and smoothing modes. */
function chooseRasteriserSettings(random: Random): { hinting: string; smoothing: string } {
  const smoothing = random.pickWeighted([
    ['grey', 36],
    ['lcd', 30],
    ['lcd-light', 8],
    ['cleartype', 14],
    ['aliased', 12],
  ]);
  if (smoothing === 'aliased') return { smoothing, hinting: random.pickItem(['mono', 'classic']) };
  const hinting = random.pickWeighted([
    ['light', 32],
    ['full', 34],
    ['auto', 14],
    ['classic', 12],
    ['none', 8],
  ]);
  return { smoothing, hinting };
}

/** Returns the font of a line, whether it is hinted, and the generator of its text runs. */
function chooseLineStyle(
  random: Random,
  sourceName: TextSource,
): { font: Font; isHinted: boolean; generateText: () => string } {
  if (sourceName === 'identifiers') {
    const generateToken = (): string =>
      random.nextBoolean(0.2) ? generateNumber(random) : generateIdentifier(random);
    const font = random.nextBoolean(0.15)
      ? generateMonospaceFont(random)
      : generateTextFont(random, [['en', 1]]);
    return {
      font: { ...font, size: random.nextInteger(5, 12) },
      isHinted: random.nextBoolean(0.5),
      generateText: () => random.generateArray(24, 24, generateToken).join(' '),
    };
  }
  const isCode = random.nextBoolean(0.17);
  const font = isCode
    ? generateMonospaceFont(random)
    : generateTextFont(random, UNSHAPED_LANGUAGES);
  const generateText = (): string =>
    isCode
      ? random.generateArray(14, 14, () => generateCodeToken(random)).join('')
      : generatePhrase(random, font.language, 16, 16);
  return { font, isHinted: true, generateText };
}

/** Returns a `Page` of draw_hinted.py, which defines the keys. */
function layOutPage(
  options: CorpusOptions,
  sourceName: TextSource,
  index: number,
  fontconfigPath: string,
): object {
  const random = new Random(options.seed, sourceName, index);
  const { width, height, scale } = getCanvas(index);
  const pageTheme = new Theme(random);
  const boxes: { rect: number[]; colour: Colour }[] = [];
  const textRuns: object[] = [];
  for (let top = random.nextInteger(0, 4); top < height;) {
    const { font, isHinted, generateText } = chooseLineStyle(random, sourceName);
    const lineHeight = Math.round(font.size * random.nextFloat(1.15, 1.6));
    const theme = random.nextBoolean(0.15) ? pageTheme.createNestedTheme() : pageTheme;
    const ruleColour = random.nextBoolean(0.2) ? theme.generateRuleColour() : undefined;
    const rasteriserSettings =
      isHinted && font.size >= MIN_HINTED_SIZE
        ? chooseRasteriserSettings(random)
        : UNHINTED_SETTINGS;
    const baseline = top + Math.round(lineHeight / 2 + font.size * 0.35);
    boxes.push({ rect: [0, top, width, lineHeight], colour: theme.background });
    if (ruleColour) {
      const y = random.pickItem([top + lineHeight - 1, top + lineHeight - 1, baseline + 1]);
      boxes.push({ rect: [0, y, width, 1], colour: ruleColour });
    }
    for (let left = random.nextInteger(0, 6); left < width;) {
      const cellWidth = ruleColour ? random.nextInteger(40, 160) : width;
      if (ruleColour)
        boxes.push({ rect: [left + cellWidth - 1, top, 1, lineHeight], colour: ruleColour });
      textRuns.push({
        text: generateText(),
        font_face: findFontFile(font, fontconfigPath),
        font_size: font.size,
        origin: [left + 2, baseline],
        max_width: cellWidth - 4,
        colour: theme.generateTextColour(),
        ...rasteriserSettings,
        is_bgr: random.nextBoolean(0.06),
        has_subpixel_positions: random.nextBoolean(
          ['light', 'none'].includes(rasteriserSettings.hinting) ? 0.5 : 0.15,
        ),
        gamma: random.pickWeighted([
          [1, 55],
          [1.2, 10],
          [1.4, 17],
          [1.8, 12],
          [2.2, 6],
        ]),
      });
      left += cellWidth;
    }
    top += lineHeight;
  }
  const outputPaths = [1, scale].map((imageScale) =>
    getPairPath(options, sourceName, index, imageScale),
  );
  return {
    output_paths: outputPaths,
    width,
    height,
    scale,
    background: pageTheme.background,
    boxes,
    text_runs: textRuns,
  };
}

export async function drawHintedPairs(
  options: CorpusOptions,
  sourceName: TextSource,
  pythonPath: string,
): Promise<void> {
  // Only FreeType gets Wine's Tahoma: Chromium draws its embedded bitmaps, which match no outline.
  const fontconfigPath = writeFontconfig(options.temporaryDirectory, 'none', [
    '/usr/share/wine/fonts',
  ]);
  const pages = listPairIndices(options, DEFAULT_PAIR_COUNTS[sourceName]).map((index) =>
    layOutPage(options, sourceName, index, fontconfigPath),
  );
  const pagesPath = join(options.temporaryDirectory, `${sourceName}.json`);
  await writeFile(pagesPath, JSON.stringify(pages));
  await promisify(execFile)(pythonPath, ['-m', 'models.corpus.draw_hinted', pagesPath]);
}
