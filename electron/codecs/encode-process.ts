/** Encodes one image with native sharp. child-encoder.ts starts it, and defines its input. */
import { buffer } from 'node:stream/consumers';
import { getErrorMessage } from '../platform/errors.ts';
import { parseEncodeRequest } from './child-encoder.ts';
import { encodeImage } from './encode.ts';

try {
  const { image, format } = parseEncodeRequest(await buffer(process.stdin));
  process.stdout.write(await encodeImage(image, format));
} catch (error) {
  process.stderr.write(getErrorMessage(error));
  process.exitCode = 1;
}
