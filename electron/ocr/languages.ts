/** Locates Tesseract's language data. English is included, and nothing is downloaded. */
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { DEFAULT_OCR_LANGUAGE, OCR_LANGUAGE_PATTERN } from '../shared/recognised-text.ts';

export function getBundledLanguageDirectory(): string {
  const manifestPath = createRequire(import.meta.url).resolve(
    '@tesseract.js-data/eng/package.json',
  );
  return join(dirname(manifestPath), '4.0.0_best_int');
}

/** The directory of the user's `CODE.traineddata` files. */
export function getUserLanguageDirectory(): string {
  return resolve(
    process.env.TESSDATA_PREFIX || join(envPaths('crispen', { suffix: '' }).data, 'tessdata'),
  );
}

export function assertLanguageInstalled(language: string): void {
  if (!OCR_LANGUAGE_PATTERN.test(language)) {
    throw new TypeError(`expected language to be a code such as deu or eng+deu, got ${language}`);
  }
  const directory = getUserLanguageDirectory();
  for (const code of language.split('+')) {
    if (code === DEFAULT_OCR_LANGUAGE || existsSync(join(directory, `${code}.traineddata`)))
      continue;
    throw new Error(
      `the language ${code} is not installed: put ${code}.traineddata, from Tesseract's tessdata_fast, in ${directory}`,
    );
  }
}
