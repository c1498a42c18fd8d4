/** Decides which inputs a batch's options leave out. */
import { basename, matchesGlob, sep } from 'node:path';
import type { SelectionOptions } from '../shared/batch.ts';
import type { Size } from '../shared/geometry.ts';

/** What macOS records at 200%, and Windows at 150%, in pixels per inch. */
const MIN_HIDPI_DENSITY = 144;
const SCALE_SUFFIX_PATTERN = /@(\d+(?:\.\d+)?)x(?![a-z\d])/i;

/** As in .gitignore, a glob matches at any depth unless it has a slash before its end. */
function anchorGlob(glob: string): string {
  return /[\\/]./.test(glob) ? glob.replace(/^\.[\\/]/, '') : `**/${glob}`;
}

/** On Windows and macOS, matchesGlob ignores case only in the parts that have a wildcard. */
const foldCase = (text: string): string =>
  process.platform === 'linux' ? text : text.toLowerCase();

/** name is relative to the input directory. */
export function findMatchingGlob(
  globs: string[],
  name: string,
  isDirectory: boolean,
): string | undefined {
  const path = foldCase(isDirectory ? name + sep : name);
  return globs.find((glob) => matchesGlob(path, foldCase(anchorGlob(glob))));
}

export function getHidpiReason(path: string, density = 0): string | undefined {
  const [suffix, scale] = SCALE_SUFFIX_PATTERN.exec(basename(path)) ?? [];
  if (Number(scale) > 1) return `it is high-density already (${suffix})`;
  return density >= MIN_HIDPI_DENSITY ? `it is high-density already (${density} ppi)` : undefined;
}

export function getFilterReason(
  { path, density }: { path: string; density?: number },
  sizes: Size[],
  { maxInputWidth = Infinity, skipHidpi }: SelectionOptions,
): string | undefined {
  const width = sizes.find((size) => size.width > maxInputWidth)?.width;
  if (width) return `it is ${width} pixels wide, over the limit of ${maxInputWidth}`;
  return skipHidpi ? getHidpiReason(path, density) : undefined;
}
