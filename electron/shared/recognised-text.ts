/** The result of text recognition. Boxes are in the pixels of the input image. */
import type { Rect } from './geometry.ts';

export const DEFAULT_OCR_LANGUAGE = 'eng';
/** Tesseract's language codes, joined by `+`. */
export const OCR_LANGUAGE_PATTERN = /^\w+(\+\w+)*$/;

export interface RecognisedWord {
  text: string;
  box: Rect;
  /** From 0 to 1. */
  confidence: number;
  /** The index of the word's line in RecognisedText.text. */
  line: number;
}

export interface RecognisedText {
  /** Lines from top to bottom, separated by `\n`. Empty if the image has no text. */
  text: string;
  words: RecognisedWord[];
}
