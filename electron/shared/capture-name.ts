/** The template for the file name of a capture that is saved without a dialog. */
import { getFormatByName } from './formats.ts';
import type { Size } from './geometry.ts';

export const DEFAULT_CAPTURE_NAME = 'Capture {date} at {time}';
export const CAPTURE_NAME_FIELDS = ['{date}', '{time}', '{width}', '{height}', '{scale}'] as const;
const FIELD_PATTERN = /\{(date|time|width|height|scale)\}/g;

/** Returns the local date and time, in a sortable form that every file system allows. */
export function formatTimestamp(date: Date): { date: string; time: string } {
  const localTime = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString();
  return { date: localTime.slice(0, 10), time: localTime.slice(11, 19).replaceAll(':', '.') };
}

/** Returns a sentence that says how to correct template, or undefined if it is valid. */
export function describeTemplateError(template: string): string | undefined {
  const literal = template.replace(FIELD_PATTERN, '');
  if (!template.trim()) return `Enter a name, such as ${DEFAULT_CAPTURE_NAME}.`;
  if (template.trim().startsWith('.')) return 'Remove the dot at the start of the name.';
  if (/[{}]/.test(literal))
    return `Use only the fields ${CAPTURE_NAME_FIELDS.join(' ')} in the name.`;
  return /[\\/:*?"<>|\p{Cc}]/u.test(literal)
    ? 'Leave the characters \\ / : * ? " < > | out of the name.'
    : undefined;
}

/** The template's extension selects the format, which is PNG without one. The size is the output's. */
export function expandCaptureName(
  template: string,
  date: Date,
  { width, height }: Size,
  scale: number,
): { stem: string; extension: string } {
  const fields = { ...formatTimestamp(date), width, height, scale };
  const name = template
    .trim()
    .replace(FIELD_PATTERN, (_, field: keyof typeof fields) => String(fields[field]));
  if (!getFormatByName(name)) return { stem: name, extension: '.png' };
  const dotIndex = name.lastIndexOf('.');
  return { stem: name.slice(0, dotIndex), extension: name.slice(dotIndex) };
}
