import type { Size } from '../../shared/geometry.ts';
import {
  packIntegers,
  type EncodedAnimation,
  type StoredAnimation,
  type StoredFrame,
} from './frame.ts';
import { assert32BitLength, type Sink } from './sink.ts';

const RIFF_HEADER_BYTES = 12;
const FLAGS_BY_CHUNK_TYPE: Partial<Record<string, number>> = {
  ICCP: 0x20,
  EXIF: 0x08,
  'XMP ': 0x04,
};
const ALPHA_AND_ANIMATION = 0x12;
const [HAS_ALPHA, REPLACES, CLEARS] = [0x10, 0x02, 0x01];
const FRAME_HEADER_BYTES = 16;

function createChunk(type: string, ...parts: Buffer[]): Buffer {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const padding = Buffer.alloc(length % 2);
  return Buffer.concat([
    Buffer.from(type, 'latin1'),
    packIntegers('LE', [length, 4]),
    ...parts,
    padding,
  ]);
}

/** Returns each chunk from offset on, with its type. A chunk includes its header and padding. */
function listChunks(bytes: Buffer, offset: number): [type: string, chunk: Buffer][] {
  const chunks: [string, Buffer][] = [];
  while (offset + 8 <= bytes.length) {
    const length = bytes.readUInt32LE(offset + 4);
    if (offset + 8 + length > bytes.length) {
      throw new Error(
        `truncated WebP: a chunk ends at byte ${offset + 8 + length}, but the data has ${bytes.length} bytes`,
      );
    }
    const end = offset + 8 + length + (length % 2);
    chunks.push([bytes.toString('latin1', offset, offset + 4), bytes.subarray(offset, end)]);
    offset = end;
  }
  return chunks;
}

function createFile(flags: number, { width, height }: Size, chunks: Buffer[]): Buffer {
  const header = createChunk(
    'VP8X',
    packIntegers('LE', [flags, 4], [width - 1, 3], [height - 1, 3]),
  );
  return createChunk('RIFF', Buffer.from('WEBP'), header, ...chunks);
}

/** Returns undefined for a still. sharp has checked the frames' bounds, and reports loopCount. */
export function parseWebp(webp: Buffer, loopCount: number): StoredAnimation | undefined {
  const chunks = listChunks(webp.subarray(0, 8 + webp.readUInt32LE(4)), RIFF_HEADER_BYTES);
  const profile = chunks.flatMap(([type, bytes]) => (type === 'ICCP' ? bytes : [])).slice(0, 1);
  const frames = chunks.flatMap(([type, bytes]): StoredFrame | [] => {
    if (type !== 'ANMF') return [];
    const [x, y, width, height, delayMs] = [8, 11, 14, 17, 20].map((offset) =>
      bytes.readUIntLE(offset, 3),
    );
    const rect = { x: 2 * x, y: 2 * y, width: width + 1, height: height + 1 };
    const flags = HAS_ALPHA | (profile.length > 0 ? FLAGS_BY_CHUNK_TYPE.ICCP! : 0);
    return {
      rect,
      delayMs,
      disposal: bytes[23] & CLEARS ? 'clear' : 'keep',
      blends: !(bytes[23] & REPLACES),
      createStill: () =>
        createFile(flags, rect, [...profile, bytes.subarray(8 + FRAME_HEADER_BYTES)]),
    };
  });
  return frames.length > 1 ? { frames, loopCount } : undefined;
}

/** The frames must start at even coordinates. */
export async function writeWebpFrames(
  sink: Sink,
  { frames, loopCount }: EncodedAnimation,
): Promise<void> {
  let trailingChunks: Buffer[] = [];
  for await (const { file, x, y, width, height, delayMs, blends } of frames) {
    const chunksByType = new Map(listChunks(file, RIFF_HEADER_BYTES));
    const getChunks = (...types: string[]): Buffer[] =>
      types.flatMap((type) => chunksByType.get(type) ?? []);
    if (sink.length === 0) {
      const flags = chunksByType
        .keys()
        .reduce((bits, type) => bits | (FLAGS_BY_CHUNK_TYPE[type] ?? 0), ALPHA_AND_ANIMATION);
      const loopChunk = createChunk('ANIM', packIntegers('LE', [0, 4], [loopCount, 2]));
      await sink.writeBytes(
        createFile(flags, { width, height }, [...getChunks('ICCP'), loopChunk]),
      );
      trailingChunks = getChunks('EXIF', 'XMP ');
    }
    const fields = [x / 2, y / 2, width - 1, height - 1, delayMs].map((value): [number, 3] => [
      value,
      3,
    ]);
    const header = packIntegers('LE', ...fields, [blends ? 0 : REPLACES, 1]);
    await sink.writeBytes(createChunk('ANMF', header, ...getChunks('ALPH', 'VP8 ', 'VP8L')));
    assert32BitLength(sink.length, 'WebP');
  }
  await sink.writeBytes(Buffer.concat(trailingChunks));
  // The length of the RIFF chunk.
  await sink.writeBytes(packIntegers('LE', [sink.length - 8, 4]), 4);
}
