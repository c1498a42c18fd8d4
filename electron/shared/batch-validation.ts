/** Checks the values of a batch's options. Each error is a sentence that says how to correct one. */
import { getFormatByName } from './formats.ts';
import { isValidScale, MAX_SCALE, MIN_SCALE } from './scale-mapping.ts';

export const FIELD_NAMES = ['name', 'scale', 'width', 'height', 'model', 'ext'] as const;
export const FIELD_PATTERN = new RegExp(`\\{(${FIELD_NAMES.join('|')})\\}`, 'g');

export function describeTemplateError(template: string, scaleCount = 1): string | undefined {
  const literal = template.replace(FIELD_PATTERN, '');
  if (!template.includes('{name}')) return 'Include {name} in the name, as in {name}@{scale}x.';
  if (/[{}]/.test(literal))
    return `Use only the fields ${FIELD_NAMES.map((field) => `{${field}}`).join(' ')} in the name.`;
  if (/[\\/:*?"<>|\p{Cc}]/u.test(literal))
    return 'Write the name without any of the characters \\ / : * ? " < > |.';
  if (getFormatByName(template)) return 'Remove the extension from the name. The format sets it.';
  if (scaleCount > 1 && !/\{(scale|width|height)\}/.test(template))
    return 'Include {scale}, {width} or {height} in the name, so that each scale has its own file.';
  return undefined;
}

/** An item that is not a number becomes NaN or 0, which describeScalesError rejects. */
export const parseScales = (text: string): number[] => text.split(',').map(Number);

export function describeScalesError(scales: number[]): string | undefined {
  if (scales.length === 0 || !scales.every(isValidScale))
    return `Enter scales from ${MIN_SCALE} to ${MAX_SCALE}, such as 1.5 or 2,3.`;
  return new Set(scales).size < scales.length ? 'Enter each scale only once.' : undefined;
}

/** The matcher would accept any of these, and silently exclude nothing. */
export function describeGlobError(glob: string): string | undefined {
  if (!glob.trim()) return 'Enter a glob such as drafts or *.gif.';
  if (/^([\\/]|[a-z]:[\\/])|(^|[\\/])\.\.($|[\\/])/i.test(glob))
    return 'Write the glob relative to the input directory, as in drafts/*.png.';
  if (/^!(?!\()/.test(glob)) return 'Remove the ! from the glob, which lists what to leave out.';
  let literal = glob.replace(/\[[^\\/][^\]\\/]*\]/g, '');
  while (/\{[^{}]*\}/.test(literal)) literal = literal.replace(/\{[^{}]*\}/g, '');
  return /[[{}]/.test(literal)
    ? 'Close each [ and { in the glob. To match the character itself, write [[] or [{].'
    : undefined;
}
