/** PNG chunks, for the data that sharp neither reads nor writes: frames, gamma and plain text. */
import { crc32 } from 'node:zlib';
import { packIntegers, type EncodedAnimation } from './frame.ts';
import type { Sink } from './sink.ts';

const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const END_CHUNK = { type: 'IEND', data: Buffer.alloc(0) };
/** The offset after IHDR, which is always the first chunk. */
export const HEADER_END_OFFSET = SIGNATURE.length + 25;

export interface Chunk {
  type: string;
  data: Buffer;
}

/** If shouldVerify is true, throws at a chunk that is truncated or fails its checksum. */
export function parseChunks(png: Buffer, shouldVerify = false): Chunk[] {
  const chunks: Chunk[] = [];
  let offset = SIGNATURE.length;
  while (offset + 12 <= png.length && chunks.at(-1)?.type !== 'IEND') {
    const end = offset + 8 + png.readUInt32BE(offset);
    const type = png.toString('latin1', offset + 4, offset + 8);
    if (shouldVerify && end + 4 > png.length) {
      throw new Error(
        `truncated PNG: chunk ${type} ends at byte ${end + 4}, but the file has ${png.length} bytes`,
      );
    }
    if (shouldVerify && crc32(png.subarray(offset + 4, end)) !== png.readUInt32BE(end)) {
      throw new Error(`PNG chunk ${type} at byte ${offset} fails its checksum`);
    }
    chunks.push({ type, data: png.subarray(offset + 8, end) });
    offset = end + 4;
  }
  return chunks;
}

export function serializeChunk({ type, data }: Chunk): Buffer {
  const body = Buffer.concat([Buffer.from(type, 'latin1'), data]);
  return Buffer.concat([
    packIntegers('BE', [data.length, 4]),
    body,
    packIntegers('BE', [crc32(body), 4]),
  ]);
}

export function buildPng(chunks: Chunk[]): Buffer {
  return Buffer.concat([SIGNATURE, ...[...chunks, END_CHUNK].map(serializeChunk)]);
}

/** Inserts chunks after IHDR. */
export function insertChunks(png: Buffer, chunks: Chunk[]): Buffer {
  const [header, rest] = [png.subarray(0, HEADER_END_OFFSET), png.subarray(HEADER_END_OFFSET)];
  return chunks.length > 0 ? Buffer.concat([header, ...chunks.map(serializeChunk), rest]) : png;
}

export async function writePngFrames(
  sink: Sink,
  { frames, frameCount, loopCount }: EncodedAnimation,
): Promise<void> {
  let sequenceNumber = 0;
  for await (const { file, x, y, width, height, delayMs, blends } of frames) {
    const isFirst = sequenceNumber === 0;
    const stillChunks = parseChunks(file).slice(0, -1);
    if (isFirst) {
      const headerChunks = [
        ...stillChunks.filter(({ type }) => type !== 'IDAT'),
        { type: 'acTL', data: packIntegers('BE', [frameCount, 4], [loopCount, 4]) },
      ];
      await sink.writeBytes(Buffer.concat([SIGNATURE, ...headerChunks.map(serializeChunk)]));
    }
    const ticksPerSecond = delayMs > 0xffff ? 10 : 1000;
    const control = packIntegers(
      'BE',
      ...[sequenceNumber++, width, height, x, y].map((value): [number, 4] => [value, 4]),
      [Math.round((delayMs * ticksPerSecond) / 1000), 2],
      [ticksPerSecond, 2],
      // The disposal method: none.
      [0, 1],
      [Number(blends), 1],
    );
    const chunks = [{ type: 'fcTL', data: control }];
    for (const { type, data } of stillChunks) {
      if (type !== 'IDAT') continue;
      chunks.push(
        isFirst
          ? { type, data }
          : {
              type: 'fdAT',
              data: Buffer.concat([packIntegers('BE', [sequenceNumber++, 4]), data]),
            },
      );
    }
    await sink.writeBytes(Buffer.concat(chunks.map(serializeChunk)));
  }
  await sink.writeBytes(serializeChunk(END_CHUNK));
}
