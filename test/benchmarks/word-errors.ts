/** Measures Tesseract's word error rate on upscaled images. */
import { readFile } from 'node:fs/promises';
import sharp from 'sharp';
import { createSharpImage, flattenOnWhite } from '../../electron/codecs/pixels.ts';
import type { Raster } from '../../electron/shared/raster.ts';
import { scaleSize } from '../../electron/shared/scale-mapping.ts';
import { resampleRaster } from '../../models/corpus/resample.ts';
import { computeEditDistance, recogniseText, splitWords } from './ocr.ts';
import type { TranscribedImage, Upscaler } from './suites.ts';

const SCALE = 4;
const SINGLE_BLOCK_OPTIONS = ['--psm', '6'];

async function recogniseWords(raster: Raster): Promise<string[]> {
  const png = await createSharpImage(raster).png().toBuffer();
  return splitWords(await recogniseText(png, SINGLE_BLOCK_OPTIONS));
}

/** Returns each upscaler's errors per word. Each image is first resized by inputScale. */
export async function computeWordErrorRates(
  images: TranscribedImage[],
  inputScale: number,
  upscalers: Upscaler[],
): Promise<number[]> {
  const errorCounts = upscalers.map(() => 0);
  let wordCount = 0;
  for (const { imagePath, textPath } of images) {
    const expectedWords = splitWords(await readFile(textPath, 'utf8'));
    const image = await flattenOnWhite(sharp(imagePath));
    const input = resampleRaster(image, scaleSize(image, inputScale), 'bicubic');
    // Upscaling ends before OCR starts: an exit on an OCR error during inference aborts the process.
    const outputs = await Promise.all(
      upscalers.map(async (upscaleImage) => upscaleImage(input, SCALE)),
    );
    const wordLists = await Promise.all(outputs.map(recogniseWords));
    for (const [index, words] of wordLists.entries()) {
      errorCounts[index] += computeEditDistance(words, expectedWords);
    }
    wordCount += expectedWords.length;
  }
  return errorCounts.map((errorCount) => errorCount / wordCount);
}
