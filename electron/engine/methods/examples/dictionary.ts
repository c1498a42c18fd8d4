/** Reads and writes a dictionary file. docs/examples.md defines the format. */
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Dictionary } from '../../models/model.ts';
import { HIGH_LENGTH, PatchEncoder } from './patches.ts';

const MAGIC = 'Crispen dictionary\n';
const FORMAT_VERSION = 1;
export const MAX_ENTRY_COUNT = 1_000_000;
export const MAX_DICTIONARY_BYTES = 100e6;
/** A stored byte is the value of a low or high patch times this factor. */
export const [LOW_QUANTIZATION, HIGH_QUANTIZATION] = [100, 50];

const toUnsignedBytes = ({ buffer, byteOffset, length }: Int8Array): Uint8Array =>
  new Uint8Array(buffer, byteOffset, length);

const formatDamageMessage = (detail: string): string =>
  `the dictionary is damaged: ${detail}; copy it again, or rebuild it with \`crispen learn\``;

export function packDictionary({ isPaper, low, high, sizes }: Dictionary): Buffer {
  const body = Buffer.concat([
    Buffer.of(Number(isPaper)),
    sizes,
    toUnsignedBytes(low),
    toUnsignedBytes(high),
  ]);
  return Buffer.concat([Buffer.from(MAGIC), Buffer.of(FORMAT_VERSION), gzipSync(body)]);
}

export function unpackDictionary(bytes: Buffer): Dictionary {
  if (bytes.toString('latin1', 0, MAGIC.length) !== MAGIC || bytes.length === MAGIC.length) {
    throw new Error('expected a model directory, or a dictionary that `crispen learn` made');
  }
  const version = bytes[MAGIC.length];
  if (version !== FORMAT_VERSION) {
    throw new Error(
      `the dictionary is in format ${version}, but this release reads format ${FORMAT_VERSION}; update Crispen`,
    );
  }
  let body: Buffer;
  try {
    body = gunzipSync(bytes.subarray(MAGIC.length + 1), { maxOutputLength: MAX_DICTIONARY_BYTES });
  } catch (cause) {
    throw new Error(formatDamageMessage('it is truncated, or its checksum is wrong'), { cause });
  }
  if (body[0] > 1) {
    throw new Error(formatDamageMessage(`expected a paper flag of 0 or 1, got ${body[0]}`));
  }
  const isPaper = body[0] === 1;
  const lowLength = new PatchEncoder(isPaper).low.length;
  const entryLength = 1 + lowLength + HIGH_LENGTH;
  const entryCount = (body.length - 1) / entryLength;
  if (entryCount < 1 || !Number.isInteger(entryCount)) {
    throw new Error(
      formatDamageMessage(
        `expected a flag byte and entries of ${entryLength} bytes, got ${body.length} bytes`,
      ),
    );
  }
  const getSignedBytes = (start: number, length: number): Int8Array =>
    new Int8Array(body.buffer, body.byteOffset + start, length);
  return {
    isPaper,
    sizes: body.subarray(1, 1 + entryCount),
    low: getSignedBytes(1 + entryCount, entryCount * lowLength),
    high: getSignedBytes(1 + entryCount * (1 + lowLength), entryCount * HIGH_LENGTH),
  };
}
