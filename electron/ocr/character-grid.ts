/** Detects monospaced text, whose characters are in the cells of a grid. */
import { getBoundingRect } from '../shared/geometry.ts';
import type { RecognisedWord } from '../shared/recognised-text.ts';

export type Word = Omit<RecognisedWord, 'line'>;

export interface CharacterGrid {
  /** The width of a cell, in pixels. */
  pitch: number;
  /** The centre of column 0, in cells. */
  phase: number;
}

/** In cells. */
const MAX_COLUMN_ERROR = 0.25;

export const countCharacters = ({ text }: Word): number => [...text].length;

export const getGap = (left: Word, right: Word): number =>
  right.box.x - left.box.x - left.box.width;

/** Returns the centre of word's first cell, in cells, if word is as wide as its cells. */
function findFirstCell(word: Word, pitch: number): number | undefined {
  // A word's ink is about a quarter of a cell narrower than its cells.
  const isMatch = Math.abs(word.box.width / pitch - countCharacters(word) + 0.25) <= 0.5;
  return isMatch
    ? (word.box.x + word.box.width / 2) / pitch - (countCharacters(word) - 1) / 2
    : undefined;
}

export function isOnGrid(word: Word, { pitch, phase }: CharacterGrid): boolean {
  const column = (findFirstCell(word, pitch) ?? NaN) - phase;
  return Math.abs(column - Math.round(column)) <= MAX_COLUMN_ERROR;
}

/** Returns word's first column, and the column after its last. A misread word needn't fill them. */
export function getColumnRange({ box }: Word, { pitch, phase }: CharacterGrid): [number, number] {
  const [left, right] = [box.x, box.x + box.width].map((x) => x / pitch - phase);
  return [Math.round(left + 0.25), Math.round(right - 0.25) + 1];
}

/** A monospaced space is as wide as a letter. This tells a terminal from a table's aligned cells. */
export function hasWideSpaces(lines: Word[][], characterWidth: number): boolean {
  const spaceWidths = lines
    .flatMap((words) =>
      words.slice(1).map((word, index) => getGap(words[index], word) / characterWidth),
    )
    .filter((width) => width < 2);
  return spaceWidths.filter((width) => width >= 0.9).length > spaceWidths.length / 3;
}

/** Returns the grid that the most words are on, unless so many could be on it by chance. */
export function findCharacterGrid(
  lines: Word[][],
  characterWidth: number,
): CharacterGrid | undefined {
  if (!hasWideSpaces(lines, characterWidth)) return undefined;
  const words = lines.flat();
  const span = words.map(({ box }) => box).reduce(getBoundingRect).width;
  const wordCount = words.length;
  let bestFit = Math.max(0.35 * wordCount, Math.min(0.8 * wordCount, 2 * Math.sqrt(wordCount)));
  let bestGrid: CharacterGrid | undefined;
  // Each step moves the last column by a tenth of a cell.
  for (
    let pitch = 0.9 * characterWidth;
    pitch < 1.25 * characterWidth;
    pitch += pitch ** 2 / span / 10
  ) {
    let [cosineSum, sineSum] = [0, 0];
    for (const word of words) {
      const cell = findFirstCell(word, pitch);
      if (cell === undefined) continue;
      cosineSum += Math.cos(2 * Math.PI * cell);
      sineSum += Math.sin(2 * Math.PI * cell);
    }
    const fit = Math.hypot(cosineSum, sineSum);
    if (fit > bestFit)
      [bestFit, bestGrid] = [fit, { pitch, phase: Math.atan2(sineSum, cosineSum) / (2 * Math.PI) }];
  }
  return bestGrid;
}
