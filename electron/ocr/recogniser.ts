/** Reads the text of a screen: it upscales each block of text, and passes that to Tesseract. */
import { availableParallelism } from 'node:os';
import type { Line } from 'tesseract.js';
import { getPixelCount, type Size } from '../shared/geometry.ts';
import type { ProgressOptions } from '../shared/progress.ts';
import type { Raster } from '../shared/raster.ts';
import { DEFAULT_OCR_LANGUAGE, type RecognisedText } from '../shared/recognised-text.ts';
import { findTextBlocks } from './blocks.ts';
import type { Word } from './character-grid.ts';
import { assertLanguageInstalled } from './languages.ts';
import { arrangeText } from './layout.ts';
import { eraseCursors, eraseRules } from './non-text.ts';
import { packBlock, type PackedBlock } from './packed-block.ts';
import { createTextPage } from './page.ts';
import { TesseractThread } from './tesseract.ts';

const SCALE = 3;
const MAX_PIXEL_COUNT = 40_000_000;
/** Tesseract's coordinates are 16-bit integers. */
const MAX_WIDTH = 10_000;
/** Each thread takes about 60 MB. */
const THREAD_COUNT = Math.min(availableParallelism(), 4);

export interface RasterUpscaler {
  upscaleRaster(raster: Raster, options: { scale: number; signal?: AbortSignal }): Promise<Raster>;
}

export function assertRecognisableSize(size: Size): void {
  if (size.width <= MAX_WIDTH && getPixelCount(size) <= MAX_PIXEL_COUNT) return;
  throw new RangeError(
    `the image is ${size.width}×${size.height}, and text is read from at most ${MAX_PIXEL_COUNT / 1e6} megapixels and ${MAX_WIDTH} pixels across`,
  );
}

/** Returns a PGM file of each pixel's darkest channel, so that coloured text is as dark as black. */
function encodeGreyImage({ width, height, data }: Raster): Uint8Array {
  const header = `P5 ${width} ${height} 255\n`;
  const file = Buffer.alloc(header.length + width * height, header);
  for (let index = header.length, offset = 0; index < file.length; index++, offset += 3) {
    file[index] = Math.min(data[offset], data[offset + 1], data[offset + 2]);
  }
  return file;
}

/** Maps the words of a line, which was read from block at scale, to the page. */
function toWords({ words }: Line, block: PackedBlock, scale: number): Word[] {
  return words.flatMap(({ text, confidence, bbox }) => {
    const [x, y] = [bbox.x0, bbox.y0].map((position) => Math.floor(position / scale));
    const [right, bottom] = [bbox.x1, bbox.y1].map((position) => Math.ceil(position / scale));
    // Tesseract sometimes reads a word in a wide gap.
    const box = block.findInkRect({ x, y, width: right - x, height: bottom - y });
    return box && text.trim()
      ? [{ text: text.trim(), box, confidence: Math.round(confidence) / 100 }]
      : [];
  });
}

/** Owns Tesseract's threads, which start at once. Throws if language is not installed. */
export class TextRecogniser implements Disposable {
  readonly #threads: TesseractThread[];

  constructor(language = DEFAULT_OCR_LANGUAGE) {
    assertLanguageInstalled(language);
    this.#threads = Array.from({ length: THREAD_COUNT }, () => new TesseractThread(language));
  }

  /** screen has 8 bits a sample. A cancelled call rejects when its current blocks are read. */
  async recogniseText(
    screen: Raster,
    upscaler: RasterUpscaler,
    { signal, onProgress }: ProgressOptions = {},
  ): Promise<RecognisedText> {
    assertRecognisableSize(screen);
    const page = createTextPage(screen);
    eraseRules(page);
    eraseCursors(page);
    const blocks = findTextBlocks(page);
    const queue = blocks.entries();
    const linesByBlock: Word[][][] = [];
    let finishedCount = 0;
    async function readBlocks(thread: TesseractThread): Promise<void> {
      for (const [index, block] of queue) {
        const packed = packBlock(page, block);
        const output = await upscaler.upscaleRaster(packed.raster, { scale: SCALE, signal });
        const lines = await thread.recogniseLines(encodeGreyImage(output));
        signal?.throwIfAborted();
        linesByBlock[index] = lines.map((line) =>
          toWords(line, packed, output.width / packed.raster.width),
        );
        onProgress?.(++finishedCount / blocks.length);
      }
    }
    await Promise.all(this.#threads.map(readBlocks));
    return arrangeText(linesByBlock.flat().filter((words) => words.length > 0));
  }

  /** Calls that are in progress reject with the code CLOSED. */
  close(): void {
    for (const thread of this.#threads) thread.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
