/** Pages of random digits and identifiers, in which no character predicts another. */
import sharp from 'sharp';
import { createSharpImage, flattenOnWhite } from '../../electron/codecs/pixels.ts';
import type { Raster } from '../../electron/shared/raster.ts';
import type { Random } from '../../models/corpus/random.ts';
import { recogniseText } from './ocr.ts';

const DIGITS = '0123456789';
/** Crockford's base 32. It omits I, L and O, which many fonts draw like 1 and 0 at any size. */
const IDENTIFIER_ALPHABET = `${DIGITS}ABCDEFGHJKMNPQRSTVWXYZ`;
const FONT_FAMILIES = ['Liberation Sans', 'Open Sans', 'DejaVu Sans', 'Roboto', 'Liberation Mono'];
const TOKENS_PER_LINE = 4;
const TOKEN_LENGTH = 6;
/** A page's sides are multiples of this, so that every degradation has even integer sides. */
const SIZE_ALIGNMENT = 24;

export interface TextPage {
  /** In pixels at scale 1. */
  fontSize: number;
  fontFamily: string;
  isDark: boolean;
  alphabet: string;
  lines: string[];
}

/** Returns a page of digits and one of identifiers for each font. Half of the pages are dark. */
export function generatePages(random: Random, fontSize: number, lineCount: number): TextPage[] {
  return FONT_FAMILIES.flatMap((fontFamily, fontIndex) =>
    [DIGITS, IDENTIFIER_ALPHABET].map((alphabet, alphabetIndex) => {
      const generateToken = (): string =>
        Array.from({ length: TOKEN_LENGTH }, () => random.pickItem(alphabet)).join('');
      const lines = Array.from({ length: lineCount }, () =>
        Array.from({ length: TOKENS_PER_LINE }, generateToken).join(' '),
      );
      const isDark = (fontSize + fontIndex + alphabetIndex) % 2 === 0;
      return { fontSize, fontFamily, isDark, alphabet, lines };
    }),
  );
}

/** Draws each line in its own band of equal height. */
export function renderPage(page: TextPage, scale: number): Promise<Raster> {
  const { fontSize, fontFamily, lines } = page;
  const alignLength = (length: number): number =>
    Math.ceil(length / SIZE_ALIGNMENT) * SIZE_ALIGNMENT;
  const width = alignLength(0.75 * fontSize * (lines[0].length + 2));
  const height = SIZE_ALIGNMENT * lines.length;
  const [foreground, background] = page.isDark ? ['#d4d4d4', '#1e1e1e'] : ['#202020', 'white'];
  const elements = lines.map((line, index) => {
    // Half of the baselines lie between two pixels, as they do in a resized screenshot.
    const baseline = SIZE_ALIGNMENT * (index + 0.5) + Math.round(0.35 * fontSize) + (index % 2) / 2;
    return `<text x="${fontSize}" y="${baseline}">${line}</text>`;
  });
  const svg = `<svg width="${width * scale}" height="${height * scale}" viewBox="0 0 ${width} ${height}"
    font-family="${fontFamily}" font-size="${fontSize}" fill="${foreground}">
    <rect width="100%" height="100%" fill="${background}"/>${elements.join('')}</svg>`;
  return flattenOnWhite(sharp(Buffer.from(svg)));
}

/** Returns the recognised lines of each image of page, with Tesseract's dictionaries disabled. */
export async function recogniseLines(page: TextPage, images: Raster[]): Promise<string[][]> {
  const [{ width, height }] = images;
  const lineCount = page.lines.length;
  const data = Buffer.concat(images.map((image) => image.data as Uint8Array));
  const stackedImage = createSharpImage({
    width,
    height: height * images.length,
    channels: 3,
    data,
  });
  const greySamples = await stackedImage.greyscale().negate(page.isDark).raw().toBuffer();
  const pageHeight = height / lineCount;
  const raw = { width, height: height * images.length, channels: 1 as const, pageHeight };
  const tiff = await sharp(greySamples, { raw }).tiff({ compression: 'none' }).toBuffer();
  const settings = [
    `tessedit_char_whitelist=${page.alphabet} `,
    'load_system_dawg=0',
    'load_freq_dawg=0',
    'load_number_dawg=0',
    'load_punc_dawg=0',
    'tessedit_do_invert=0',
  ];
  const options = ['--psm', '7', ...settings.flatMap((setting) => ['-c', setting])];
  const lines = (await recogniseText(tiff, options)).split('\f');
  return images.map((_, index) => lines.slice(index * lineCount, (index + 1) * lineCount));
}
