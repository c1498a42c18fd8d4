/** Runs Tesseract, and compares its output with the expected text. */
import { rethrowWithContext } from '../../electron/platform/errors.ts';
import { pipeThroughProgram } from './programs.ts';

/** Returns the text of imageFile. A form feed separates the pages of a TIFF. */
export async function recogniseText(imageFile: Uint8Array, options: string[]): Promise<string> {
  const output = await pipeThroughProgram('tesseract', ['stdin', 'stdout', ...options], imageFile, {
    OMP_THREAD_LIMIT: '1',
  }).catch(rethrowWithContext("can't run tesseract"));
  return output.toString();
}

export const splitWords = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** Entry [i][j] is the edit distance from actual.slice(0, i) to expected.slice(0, j). */
function computeDistanceTable(actual: string[], expected: string[]): number[][] {
  const table = [Array.from({ length: expected.length + 1 }, (_, j) => j)];
  for (const [i, item] of actual.entries()) {
    const [previousRow, row] = [table[i], [i + 1]];
    for (const [j, expectedItem] of expected.entries()) {
      const substitutionCost = previousRow[j] + Number(item !== expectedItem);
      row.push(Math.min(substitutionCost, previousRow[j + 1] + 1, row[j] + 1));
    }
    table.push(row);
  }
  return table;
}

/** Returns the minimum number of items to substitute, insert or delete. */
export function computeEditDistance(actual: string[], expected: string[]): number {
  return computeDistanceTable(actual, expected)[actual.length][expected.length];
}

/** Returns, for each item of expected, whether a shortest edit script from actual keeps it. */
export function findMatches(actual: string[], expected: string[]): boolean[] {
  const table = computeDistanceTable(actual, expected);
  const matches = expected.map(() => false);
  for (let [i, j] = [actual.length, expected.length]; i > 0 && j > 0;) {
    const isEqual = actual[i - 1] === expected[j - 1];
    if (table[i][j] === table[i - 1][j - 1] + Number(!isEqual)) {
      matches[--j] = isEqual;
      i--;
    } else if (table[i][j] === table[i - 1][j] + 1) i--;
    else j--;
  }
  return matches;
}
