/**
 * Encodes in a plain Node process. Inside the Linux app sharp is WebAssembly, whose heap holds at
 * most 2 GB and never shrinks.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import {
  getPackagePath,
  IS_PACKAGED,
  NODE_EXECUTABLE,
  toUnpackedPath,
} from '../platform/package-root.ts';
import type { Format } from '../shared/formats.ts';
import { is16Bit } from '../shared/raster.ts';
import type { EncoderInput } from './decode.ts';

interface EncodeRequest {
  image: EncoderInput;
  format: Format;
}

/** In a checkout, NODE_EXECUTABLE is Electron, whose GLib crashes native sharp. */
const PLAIN_NODE_EXECUTABLE = IS_PACKAGED ? NODE_EXECUTABLE : 'node';

/** The input is the samples, and then a line feed and the rest as JSON, which has no line feed. */
export function parseEncodeRequest(input: Buffer): EncodeRequest {
  const sampleByteCount = input.lastIndexOf('\n');
  const { is16Bit, ...request } = JSON.parse(
    input.toString('utf8', sampleByteCount),
    (_, value: { type?: string; data: number[] } | null) =>
      value?.type === 'Buffer' ? Buffer.from(value.data) : value,
  ) as EncodeRequest & { is16Bit: boolean };
  request.image.raster.data = is16Bit
    ? new Uint16Array(input.buffer, input.byteOffset, sampleByteCount / 2)
    : input.subarray(0, sampleByteCount);
  return request;
}

export async function encodeInChildProcess(image: EncoderInput, format: Format): Promise<Buffer> {
  const { data, ...rasterLayout } = image.raster;
  const child = spawn(PLAIN_NODE_EXECUTABLE, [
    toUnpackedPath(getPackagePath('dist', 'encode-process.js')),
  ]);
  // The exit status reports a failure.
  child.stdin.on('error', () => undefined);
  child.stdin.write(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  child.stdin.end(
    `\n${JSON.stringify({ image: { ...image, raster: rasterLayout }, format, is16Bit: is16Bit(data) })}`,
  );
  const [file, errorText] = await Promise.all([
    buffer(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  if (child.exitCode === 0) return file;
  throw new Error(errorText || `the encoder stopped unexpectedly (${child.signalCode})`);
}
