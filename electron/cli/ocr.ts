import { readFile, stat } from 'node:fs/promises';
import { assertRecognisableSize, TextRecogniser } from '../ocr/recogniser.ts';
import { getErrorMessage } from '../platform/errors.ts';
import type { DeviceChoice } from '../shared/devices.ts';
import { getSize } from '../shared/geometry.ts';
import { createUpscaler } from '../upscaler/upscaler.ts';
import { EXIT_CODES, printError, printJson, printText } from './terminal.ts';
import { expandInputPaths } from './wildcards.ts';

export interface OcrFlags {
  language: string;
  model: string;
  device: DeviceChoice;
  json: boolean;
}

export async function runOcrCommand(args: string[], flags: OcrFlags): Promise<void> {
  const inputPaths = expandInputPaths(args);
  const { language, model, device, json } = flags;
  using recogniser = new TextRecogniser(language);
  await using upscaler = await createUpscaler({ model, device, onWarning: printError });
  upscaler.prepareCpu();
  const { assertReadableFile } = await import('../codecs/limits.ts');
  const { openImage } = await import('../codecs/open-image.ts');
  for (const input of inputPaths) {
    try {
      assertReadableFile(await stat(input));
      for (const [index, page] of (await openImage(await readFile(input))).pages.entries()) {
        assertRecognisableSize(page);
        const { raster } = await page.decodePage({ toSrgb8: true });
        const result = await recogniser.recogniseText(raster, upscaler);
        if (json) printJson({ input, page: index + 1, ...getSize(page), ...result });
        else if (result.text) printText(result.text);
      }
    } catch (error) {
      process.exitCode = EXIT_CODES.failure;
      const message = getErrorMessage(error);
      printError(`${input}: ${message}`);
      if (json) printJson({ input, error: message });
    }
  }
}
