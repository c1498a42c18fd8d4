/** Options that commands share, and the parsers of their values. */
import { InvalidArgumentError, Option } from 'commander';
import { toPhysicalRect, type PhysicalRect } from '../capture/coordinates.ts';
import { MAX_ENTRY_COUNT } from '../engine/methods/examples/dictionary.ts';
import {
  describeGlobError,
  describeScalesError,
  describeTemplateError,
  parseScales,
} from '../shared/batch-validation.ts';
import { DEVICES } from '../shared/devices.ts';
import { isValidQuality, MAX_QUALITY } from '../shared/formats.ts';
import type { Size } from '../shared/geometry.ts';
import { clampZoom, MAX_ZOOM, MIN_ZOOM } from '../shared/magnifier.ts';
import { OCR_LANGUAGE_PATTERN } from '../shared/recognised-text.ts';
import { isValidScale, MAX_SCALE, MIN_SCALE } from '../shared/scale-mapping.ts';
import {
  DEFAULT_MODEL,
  DURATION_CONDITIONS,
  MODEL_DESCRIPTIONS,
  SHIPPED_MODELS,
} from '../shared/shipped-models.ts';

const MAX_DELAY_SECONDS = 3600;
/** Above this, nearly every patch is near every other, and clustering takes quadratic time. */
const MAX_THRESHOLD = 0.3;

function createNumberParser(
  isValid: (value: number) => boolean,
  expected: string,
): (text: string) => number {
  return (text) => {
    if (text.trim() && isValid(Number(text))) return Number(text);
    throw new InvalidArgumentError(`Expected ${expected}.`);
  };
}

export const parsePositiveInteger = createNumberParser(
  (value) => Number.isInteger(value) && value > 0,
  'a positive integer',
);
export const parseQuality = createNumberParser(
  isValidQuality,
  `an integer from 1 to ${MAX_QUALITY}`,
);
export const parseDelay = createNumberParser(
  (value) => value >= 0 && value <= MAX_DELAY_SECONDS,
  `seconds from 0 to ${MAX_DELAY_SECONDS}`,
);

export const parseZoom = createNumberParser(
  (value) => value === clampZoom(value),
  `a number from ${MIN_ZOOM} to ${MAX_ZOOM}`,
);

export const parsePairCount = createNumberParser(
  (value) => Number.isInteger(value) && value > 0 && value <= MAX_ENTRY_COUNT,
  `an integer from 1 to ${MAX_ENTRY_COUNT}`,
);
export const parseThreshold = createNumberParser(
  (value) => value > 0 && value <= MAX_THRESHOLD,
  `a number above 0, up to ${MAX_THRESHOLD}`,
);

export function parseRegion(text: string): PhysicalRect {
  const parts = /^(-?\d+),(-?\d+),(\d+),(\d+)$/.exec(text.replace(/\s*,\s*/g, ',').trim()) ?? [];
  const [x, y, width, height] = parts.slice(1).map(Number);
  if (width > 0 && height > 0) return toPhysicalRect({ x, y, width, height });
  throw new InvalidArgumentError('Expected integers X,Y,WIDTH,HEIGHT, such as 0,0,800,600.');
}

export function parseBox(text: string): Size {
  const [width, height] = (/^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i.exec(text) ?? []).slice(1).map(Number);
  if (width > 0 && height > 0) return { width, height };
  throw new InvalidArgumentError('Expected integers WIDTHxHEIGHT, such as 1920x1080.');
}

export function parseLanguage(text: string): string {
  if (OCR_LANGUAGE_PATTERN.test(text)) return text;
  throw new InvalidArgumentError('Expected a code such as deu, or several such as eng+deu.');
}

function throwIfInvalid(errorSentence?: string): void {
  if (errorSentence) throw new InvalidArgumentError(errorSentence);
}

export function parseTemplate(text: string): string {
  throwIfInvalid(describeTemplateError(text));
  return text;
}

export function collectGlob(text: string, globs: string[] = []): string[] {
  throwIfInvalid(describeGlobError(text));
  return [...globs, text];
}

export const scaleListOption = new Option(
  '--scale <n[,n...]>',
  `from ${MIN_SCALE} to ${MAX_SCALE}, fractions too; each gives an output (default: 2, or 1 with --restore)`,
).argParser((text) => {
  const scales = parseScales(text);
  throwIfInvalid(describeScalesError(scales));
  return scales;
});

export const scaleOption = new Option(
  '--scale <n>',
  `from ${MIN_SCALE} to ${MAX_SCALE}, fractions too (default: 2, or 1 with --restore)`,
).argParser(
  createNumberParser(isValidScale, `a number from ${MIN_SCALE} to ${MAX_SCALE}, such as 1.5`),
);

export const restoreOption = new Option(
  '--restore',
  'clean a compressed or blurred image without enlarging it',
).default(false);

export const MODELS_HELP = [
  `\nModels, and their time for ${DURATION_CONDITIONS}:`,
  ...MODEL_DESCRIPTIONS.map(
    ({ name, purpose, typicalSeconds }) => `  ${name.padEnd(10)}${purpose} (${typicalSeconds} s)`,
  ),
].join('\n');

export const modelOption = new Option(
  '--model <name|path>',
  `${SHIPPED_MODELS.join(', ')}, a model directory or a dictionary`,
).default(DEFAULT_MODEL);

export const deviceOption = new Option('--device <name>', 'the device that runs the model')
  .choices(['auto', ...DEVICES])
  .default('auto');
