import { execFileSync } from 'node:child_process';
import type { Random } from './random.ts';
import type { Language } from './words.ts';

const splitNames = (names: string): string[] => names.split(/,\s*/);

/** Common desktop fonts, and free fonts with similar outlines. */
const COMMON_FAMILIES =
  splitNames(`Open Sans, Noto Sans, Liberation Sans, DejaVu Sans, Roboto, Inter, Carlito,
  Lato, Cantarell, Tahoma, Nimbus Sans`);
const OTHER_SANS_FAMILIES =
  splitNames(`Cabin, Clear Sans, FreeSans, Go, Karla, Manrope, Oxygen-Sans, PT Sans,
  Roboto Condensed, DejaVu Sans Condensed, URW Gothic, Comic Neue, NanumGothic, Noto Sans CJK JP`);
const SERIF_FAMILIES =
  splitNames(`Liberation Serif, DejaVu Serif, Noto Serif, Caladea, PT Serif, Charis SIL,
  Roboto Slab, P052, C059, Nimbus Roman`);
const MONOSPACE_FAMILIES =
  splitNames(`DejaVu Sans Mono, Liberation Mono, Noto Sans Mono, Fira Code, JetBrains Mono, Hack,
  Inconsolata, Anonymous Pro, Go Mono, PT Mono, Oxygen Mono, mononoki, Nimbus Mono PS, FreeMono`);
const EUROPEAN_FAMILIES =
  splitNames(`Open Sans, Noto Sans, Liberation Sans, DejaVu Sans, Roboto, Inter, Carlito,
  Liberation Serif, Noto Serif, DejaVu Sans Mono`);

const FAMILIES_BY_LANGUAGE: Record<Exclude<Language, 'en'>, string[]> = {
  de: COMMON_FAMILIES,
  vi: EUROPEAN_FAMILIES,
  ru: EUROPEAN_FAMILIES,
  el: EUROPEAN_FAMILIES,
  'zh-cn': splitNames('Noto Sans CJK SC, Noto Sans CJK SC, Noto Serif CJK SC, WenQuanYi Micro Hei'),
  ja: splitNames('Noto Sans CJK JP, Noto Serif CJK JP, IPAPGothic'),
  ko: splitNames('Noto Sans CJK KR, NanumGothic, NanumBarunGothic'),
  ar: splitNames('Noto Sans Arabic, Noto Naskh Arabic, Noto Kufi Arabic, DejaVu Sans'),
  he: splitNames('Noto Sans Hebrew, Liberation Sans, DejaVu Sans'),
  hi: splitNames('Noto Sans Devanagari'),
  th: splitNames('Noto Sans Thai, Noto Looped Thai'),
};

/** Languages that need no shaping engine, with their sampling weights. */
export const UNSHAPED_LANGUAGES: [Language, number][] = [
  ['en', 78],
  ['de', 2],
  ['vi', 1],
  ['ru', 5],
  ['el', 1],
  ['zh-cn', 5],
  ['ja', 3],
  ['ko', 2],
];
export const SHAPED_LANGUAGES: [Language, number][] = [
  ['ar', 4],
  ['he', 1],
  ['hi', 1],
  ['th', 1],
];

export interface Font {
  family: string;
  /** In pixels. */
  size: number;
  /** A CSS font-weight, from 300 to 700. */
  weight: number;
  isItalic: boolean;
  language: Language;
}

function generateFont(random: Random, family: string, language: Language): Font {
  const size = random.pickWeighted([
    [random.nextInteger(11, 15), 58],
    [random.nextInteger(8, 18), 28],
    [random.nextInteger(5, 8), 4],
    [random.nextInteger(18, 32), 8],
    [random.nextInteger(32, 64), 1.5],
  ]);
  const weight = random.pickWeighted([
    [400, 70],
    [700, 17],
    [600, 5],
    [500, 4],
    [300, 4],
  ]);
  return { family, size, weight, isItalic: random.nextBoolean(0.08), language };
}

export function generateMonospaceFont(random: Random): Font {
  return generateFont(
    random,
    random.pickItem(random.nextBoolean(0.35) ? MONOSPACE_FAMILIES.slice(0, 3) : MONOSPACE_FAMILIES),
    'en',
  );
}

export function generateTextFont(random: Random, languages: [Language, number][]): Font {
  const language = random.pickWeighted(languages);
  const families =
    language === 'en'
      ? random.pickWeighted([
          [COMMON_FAMILIES, 62],
          [OTHER_SANS_FAMILIES, 16],
          [SERIF_FAMILIES, 15],
          [MONOSPACE_FAMILIES, 7],
        ])
      : FAMILIES_BY_LANGUAGE[language];
  return generateFont(random, random.pickItem(families), language);
}

const FONTCONFIG_WEIGHTS: Record<number, number> = {
  300: 50,
  400: 80,
  500: 100,
  600: 180,
  700: 200,
};
const faceCache = new Map<string, [path: string, faceIndex: number]>();

/** Returns the path of the font's file, and the index of its face in that file. */
export function findFontFile(
  { family, weight, isItalic }: Font,
  fontconfigPath: string,
): [string, number] {
  const pattern = `${family.replace('-', '\\-')}:weight=${FONTCONFIG_WEIGHTS[weight]}:slant=${isItalic ? 100 : 0}`;
  let face = faceCache.get(pattern);
  if (!face) {
    const [path, index, families] = execFileSync(
      'fc-match',
      ['--format=%{file}\n%{index}\n%{family}', pattern],
      { encoding: 'utf8', env: { ...process.env, FONTCONFIG_FILE: fontconfigPath } },
    ).split('\n');
    if (!families.split(',').includes(family)) {
      throw new Error(
        `font family "${family}" not found: install the packages in models/corpus/debian-packages.txt`,
      );
    }
    face = [path, Number(index)];
    faceCache.set(pattern, face);
  }
  return face;
}
