/** Arranges recognised words as lines of text, with their indentation. */
import { getBoundingRect, type Rect } from '../shared/geometry.ts';
import type { RecognisedText } from '../shared/recognised-text.ts';
import {
  countCharacters,
  findCharacterGrid,
  getColumnRange,
  getGap,
  hasWideSpaces,
  isOnGrid,
  type CharacterGrid,
  type Word,
} from './character-grid.ts';

/** Between words of proportional text, a gap of this many characters separates two columns. */
const MIN_TAB_GAP = 3;
/** In characters. Proportional text that starts further right is another column, not indented. */
const MAX_INDENTATION = 16;

/** Lines that are this many times the usual distance apart get a blank line between them. */
const MIN_PARAGRAPH_GAP = 1.65;

interface Row {
  box: Rect;
  words: Word[];
}

const getCentreY = ({ y, height }: Rect): number => y + height / 2;
const getQuantile = (values: number[], fraction: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * fraction)];
const getMinimum = (values: number[]): number => getQuantile(values, 0);

/** Joins the lines of different blocks that are side by side, and sorts them from the top. */
function mergeLines(lines: Word[][]): Row[] {
  const sortedLines = lines
    .map((words) => ({ box: words.map(({ box }) => box).reduce(getBoundingRect), words }))
    .sort((a, b) => getCentreY(a.box) - getCentreY(b.box));
  const merged: Row[] = [];
  for (const { box, words } of sortedLines) {
    const last = merged.at(-1);
    const distance = last ? getCentreY(box) - getCentreY(last.box) : Infinity;
    if (last && distance < Math.min(box.height, last.box.height) / 2)
      last.words = [...last.words, ...words].sort((a, b) => a.box.x - b.box.x);
    else merged.push({ box, words });
  }
  return merged;
}

function formatGridLine(words: Word[], grid: CharacterGrid, firstColumn: number): string {
  let previousEnd = firstColumn;
  return words
    .map((word, index) => {
      const [start, end] = getColumnRange(word, grid);
      const spaceCount = Math.max(index > 0 ? 1 : 0, start - previousEnd);
      previousEnd = end;
      return ' '.repeat(spaceCount) + word.text;
    })
    .join('');
}

function formatProportionalLine(words: Word[], characterWidth: number, margin: number): string {
  const indentation = Math.round((words[0].box.x - margin) / characterWidth);
  const getSeparator = (word: Word, index: number): string => {
    if (index === 0)
      return ' '.repeat(indentation > 1 && indentation <= MAX_INDENTATION ? indentation : 0);
    return getGap(words[index - 1], word) >= MIN_TAB_GAP * characterWidth ? '\t' : ' ';
  };
  return words.map((word, index) => getSeparator(word, index) + word.text).join('');
}

/** Returns all rows of a terminal, but not those of a title bar or a toolbar above or below it. */
function selectGridRows(rows: Row[], grid: CharacterGrid): Row[] {
  const getGridShare = (words: Word[]): number =>
    words.filter((word) => isOnGrid(word, grid)).length / words.length;
  if (getGridShare(rows.flatMap(({ words }) => words)) >= 0.7) return rows;
  const isOnGridRow = ({ words }: Row): boolean => getGridShare(words) >= 0.5;
  const isMonospaced = (row: Row): boolean =>
    isOnGridRow(row) && hasWideSpaces([row.words], grid.pitch);
  let [start, end] = [rows.findIndex(isMonospaced), rows.findLastIndex(isMonospaced) + 1];
  if (start < 0) return [];
  while (start > 0 && isOnGridRow(rows[start - 1])) start--;
  while (end < rows.length && isOnGridRow(rows[end])) end++;
  return rows.slice(start, end);
}

/** Terminals rarely have curly quotes. Tesseract favours them, and may read one quote as both kinds. */
const straightenQuotes = (word: Word): Word => ({
  ...word,
  text: word.text.replace(/[‘’]'?|'[‘’]/g, "'").replace(/[“”]/g, '"'),
});

/** Each of lines has at least one word. */
export function arrangeText(lines: Word[][]): RecognisedText {
  const allWords = lines.flat();
  if (allWords.length === 0) return { text: '', words: [] };
  const rows = mergeLines(lines);
  const characterWidth = getQuantile(
    allWords.map((word) => word.box.width / countCharacters(word)),
    0.5,
  );
  const grid = findCharacterGrid(lines, Math.max(1, characterWidth));
  const gridRows = new Set(grid ? selectGridRows(rows, grid) : []);
  const firstColumn = getMinimum(
    [...gridRows].map(({ words }) => getColumnRange(words[0], grid!)[0]),
  );
  const margin = getMinimum(rows.map(({ words }) => words[0].box.x));
  const distances = rows
    .slice(1)
    .map(({ box }, index) => getCentreY(box) - getCentreY(rows[index].box));
  const lineDistance = getQuantile(distances, 1 / 3);

  const textLines: string[] = [];
  const words = rows.flatMap((row, index) => {
    if (distances[index - 1] > MIN_PARAGRAPH_GAP * lineDistance) textLines.push('');
    const rowWords = gridRows.has(row) ? row.words.map(straightenQuotes) : row.words;
    const lineCount = textLines.push(
      gridRows.has(row)
        ? formatGridLine(rowWords, grid!, firstColumn)
        : formatProportionalLine(rowWords, characterWidth, margin),
    );
    return rowWords.map((word) => ({ ...word, line: lineCount - 1 }));
  });
  return { text: textLines.join('\n'), words };
}
