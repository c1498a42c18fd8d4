/** Parses an animated PNG, of which sharp decodes only the first image. */
import type { Size } from '../../shared/geometry.ts';
import type { StoredAnimation, StoredFrame } from './frame.ts';
import { buildPng, parseChunks, type Chunk } from './png.ts';

const FRAME_CONTROL_BYTES = 26;
const DISPOSALS = ['keep', 'clear', 'restore'] as const;
/** The chunks that decoding needs. Copying all other chunks for each frame would be quadratic. */
const SHARED_CHUNKS = ['PLTE', 'tRNS', 'iCCP'];

/** Returns undefined for a still PNG. */
export function parseApng(bytes: Buffer, canvas: Size): StoredAnimation | undefined {
  const control = parseChunks(bytes).find(({ type }) => type === 'acTL')?.data;
  if (!control || control.length < 8 || control.readUInt32BE(0) < 2) return undefined;
  const chunks = parseChunks(bytes, true);
  const sharedChunks = chunks.filter(({ type }) => SHARED_CHUNKS.includes(type));
  const frames: (StoredFrame & { dataChunks: Chunk[] })[] = [];

  function addFrame(data: Buffer): void {
    if (data.length < FRAME_CONTROL_BYTES) {
      throw new Error(
        `truncated APNG: the fcTL chunk of frame ${frames.length + 1} has ${data.length} of ${FRAME_CONTROL_BYTES} bytes`,
      );
    }
    const [width, height, x, y] = [4, 8, 12, 16].map((offset) => data.readUInt32BE(offset));
    if (x + width > canvas.width || y + height > canvas.height) {
      throw new Error(
        `APNG frame ${frames.length + 1} (${width}×${height} at ${x},${y}) exceeds the ${canvas.width}×${canvas.height} canvas`,
      );
    }
    const header = Buffer.concat([data.subarray(4, 12), chunks[0].data.subarray(8)]);
    const dataChunks: Chunk[] = [];
    frames.push({
      rect: { x, y, width, height },
      delayMs: (1000 * data.readUInt16BE(20)) / (data.readUInt16BE(22) || 100),
      disposal: DISPOSALS[data[24]] ?? 'keep',
      blends: data[25] > 0,
      dataChunks,
      createStill: () => buildPng([{ type: 'IHDR', data: header }, ...sharedChunks, ...dataChunks]),
    });
  }

  for (const { type, data } of chunks) {
    if (type === 'fcTL') addFrame(data);
    // An image before the first frame is the default image, for decoders without APNG support.
    else if (type === 'IDAT' || type === 'fdAT') {
      frames
        .at(-1)
        ?.dataChunks.push({ type: 'IDAT', data: data.subarray(type === 'IDAT' ? 0 : 4) });
    }
  }
  if (frames.length !== control.readUInt32BE(0)) {
    throw new Error(`expected ${control.readUInt32BE(0)} APNG frames, got ${frames.length}`);
  }
  return { frames, loopCount: control.readUInt32BE(4) };
}
