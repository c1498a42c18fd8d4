/** Computes the path of an output. */
import { createHash } from 'node:crypto';
import { basename, dirname, join, resolve } from 'node:path';
import type { NamingOptions } from '../shared/batch.ts';
import { FIELD_PATTERN, type FIELD_NAMES } from '../shared/batch-validation.ts';
import { getDefaultExtension, type OutputFormat } from '../shared/formats.ts';
import type { Size } from '../shared/geometry.ts';

export interface InputLocation {
  path: string;
  /** The path relative to root, or the base name if there is no root. */
  name: string;
  /** The input directory that contains the file. Undefined if the file itself is an input. */
  root?: string;
}

export interface OutputInfo extends Size {
  scale: number;
  format: OutputFormat;
  /** With its dot. Default: the format's. */
  extension?: string;
}

export const SCALED_NAME_TEMPLATE = '{name}@{scale}x';

/** Starts with a letter, so that `Screenshot 10.11.12` has none. */
const EXTENSION_PATTERN = /(?<=.)\.[a-z]\w*$/i;

/** The limit of most file systems. Those that count characters allow at least this. */
const MAX_NAME_BYTES = 255;

/** Windows and macOS treat names that differ only in case or Unicode normalization as equal. */
export const normalizePathCase = (path: string): string =>
  process.platform === 'linux' ? resolve(path) : resolve(path).normalize().toLowerCase();

/** Returns formatName(name), with name truncated between graphemes if that is too long for a file. */
function truncateName(name: string, formatName: (name: string) => string): string {
  const isShortEnough = (text: string): boolean => Buffer.byteLength(text) <= MAX_NAME_BYTES;
  let fileName = formatName(name);
  if (isShortEnough(fileName)) return fileName;
  // The suffix distinguishes names that differ only in the truncated part.
  const suffix = `-${createHash('sha256').update(name).digest('hex').slice(0, 6)}`;
  for (const { index } of [...new Intl.Segmenter().segment(name)].reverse()) {
    fileName = formatName(name.slice(0, index) + suffix);
    if (isShortEnough(fileName)) break;
  }
  return fileName;
}

/** keepExtension puts the input's extension in the name, to distinguish `a.jpg` from `a.png`. */
export function getOutputPath(
  { path, name, root }: InputLocation,
  { destination, template, model }: NamingOptions,
  { scale, width, height, format, extension = getDefaultExtension(format) }: OutputInfo,
  keepExtension = false,
): string {
  const directories = { beside: undefined, sibling: root && `${resolve(root)} upscaled` };
  if (typeof destination === 'object' && 'file' in destination) return destination.file;
  const directory =
    typeof destination === 'object' ? destination.directory : directories[destination];
  const fields: Record<(typeof FIELD_NAMES)[number], string | number> = {
    name: keepExtension ? basename(name) : basename(name).replace(EXTENSION_PATTERN, ''),
    scale,
    width,
    height,
    model: basename(model),
    ext: extension.slice(1),
  };
  const pattern = template ?? (directory === undefined ? SCALED_NAME_TEMPLATE : '{name}');
  const fileName = truncateName(String(fields.name), (name) =>
    pattern
      .replace(/(\.\{ext\})?$/, '.{ext}')
      .replace(FIELD_PATTERN, (_, field: keyof typeof fields) =>
        String({ ...fields, name }[field]),
      ),
  );
  return directory === undefined
    ? join(dirname(path), fileName)
    : join(directory, dirname(name), fileName);
}
