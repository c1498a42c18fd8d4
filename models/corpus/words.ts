import { readFileSync } from 'node:fs';
import type { Random } from './random.ts';

export type Language =
  'en' | 'vi' | 'de' | 'ru' | 'el' | 'zh-cn' | 'ja' | 'ko' | 'ar' | 'he' | 'hi' | 'th';

const SHORT_WORDS =
  'a an as at be by for from has if in is it no not of on or the this to up use was we with you OK File Edit View Help New All'.split(
    ' ',
  );
const PUNCTUATION = '(){}[]<>=+-*/\\|&%$#@!?:;,."\'_~^`';
const IDEOGRAPH_RANGE = [0x4e00, 0x9fa5];
const DIGITS = '0123456789';
const LOWERCASE = 'abcdefghijklmnopqrstuvwxyz';
const UPPERCASE = LOWERCASE.toUpperCase();

/** Returns the words in the names of regions and languages, from Node's locale data. */
function listLocalisedNames(language: Language): string[] {
  const letters = LOWERCASE.split('');
  const codes = letters.flatMap((first) => letters.map((second) => first + second));
  return (['region', 'language'] as const).flatMap((type) => {
    const names = new Intl.DisplayNames(language, { type, fallback: 'none' });
    return codes.flatMap(
      (code) => names.of(type === 'region' ? code.toUpperCase() : code)?.split(' ') ?? [],
    );
  });
}

const vocabularyCache = new Map<Language, string[]>();

function getVocabulary(language: Language): string[] {
  const words =
    vocabularyCache.get(language) ??
    (language === 'en'
      ? readFileSync('/usr/share/dict/american-english', 'utf8').match(/^\p{L}{2,10}$/gmu)!
      : listLocalisedNames(language));
  vocabularyCache.set(language, words);
  return words;
}

export function generateNumber(random: Random): string {
  const generateDigits = (maxCount: number): string =>
    random.generateArray(1, maxCount, () => random.nextInteger(0, 9)).join('');
  const separator = random.pickItem(['', '', '.', ',', ':', '/', '-']);
  const unit = random.pickItem(['', '', '', '', '%', ' KB', 'px']);
  return (
    random.pickItem(['', '', '', '$', '-', '0x']) +
    generateDigits(4) +
    separator +
    generateDigits(3) +
    unit
  );
}

/** Returns statistically independent characters, as in a hash or a serial number. */
export function generateIdentifier(random: Random): string {
  const alphabet = random.pickWeighted([
    [DIGITS, 4],
    [`${DIGITS}abcdef`, 1],
    [DIGITS + UPPERCASE, 2],
    [DIGITS + LOWERCASE + UPPERCASE, 2],
    [LOWERCASE, 1],
  ]);
  return random.generateArray(2, 10, () => random.pickItem(alphabet)).join('');
}

function generateWord(random: Random, language: Language): string {
  if (random.nextBoolean(0.1)) return generateNumber(random);
  if (random.nextBoolean(0.14)) return generateIdentifier(random);
  if (language === 'en' && random.nextBoolean(0.3)) return random.pickItem(SHORT_WORDS);
  if (language === 'zh-cn' && random.nextBoolean(0.25)) {
    return String.fromCodePoint(random.nextInteger(IDEOGRAPH_RANGE[0], IDEOGRAPH_RANGE[1]));
  }
  const baseWord = random.pickItem(getVocabulary(language));
  return random.pickWeighted([
    [baseWord, 68],
    [baseWord.charAt(0).toUpperCase() + baseWord.slice(1), 25],
    [baseWord.toUpperCase(), 7],
  ]);
}

export function generatePhrase(
  random: Random,
  language: Language,
  minCount: number,
  maxCount: number,
): string {
  const generatePunctuation = (): string =>
    random.nextBoolean(0.1) ? random.pickItem(',,..:;!?') : '';
  return random
    .generateArray(minCount, maxCount, () => generateWord(random, language) + generatePunctuation())
    .join(' ');
}

/** Returns a word of source code or of a shell command, with its punctuation. */
export function generateCodeToken(random: Random): string {
  const punctuation = random.generateArray(0, 2, () => random.pickItem(PUNCTUATION)).join('');
  return generateWord(random, 'en') + punctuation + random.pickItem(['', ' ']);
}
