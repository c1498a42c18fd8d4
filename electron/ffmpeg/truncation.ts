/** Compares a file's size with its container's. ffmpeg takes a cut between two packets for the end. */
import type { FileHandle } from 'node:fs/promises';
import type { VideoFormat } from '../shared/formats.ts';

/** A box of any other type may be a trailer that a phone has appended. */
const MEDIA_BOX_TYPES = ['moov', 'moof', 'mdat'];
const SEGMENT_ID = Buffer.from('18538067', 'hex');

/** Past the end of the file, the bytes are zeros. */
async function readBytes(handle: FileHandle, position: number, length: number): Promise<Buffer> {
  return (await handle.read({ buffer: Buffer.alloc(length), position })).buffer;
}

async function findMediaBoxesEnd(handle: FileHandle): Promise<number> {
  let mediaEnd = 0;
  for (let offset = 0; Number.isSafeInteger(offset);) {
    const header = await readBytes(handle, offset, 16);
    const size =
      header.readUInt32BE() === 1 ? Number(header.readBigUInt64BE(8)) : header.readUInt32BE();
    if (size < 8) break;
    offset += size;
    if (MEDIA_BOX_TYPES.includes(header.toString('latin1', 4, 8))) mediaEnd = offset;
  }
  return mediaEnd;
}

async function findSegmentEnd(handle: FileHandle): Promise<number> {
  const head = await readBytes(handle, 0, 128);
  const start = head.indexOf(SEGMENT_ID) + SEGMENT_ID.length;
  if (start < SEGMENT_ID.length || !head[start]) return 0;
  // The leading zeros of a size give its length. A live recording has a size of all ones.
  const end = start + Math.clz32(head[start]) - 23;
  const mask = 2n ** BigInt(7 * (end - start)) - 1n;
  const size = BigInt(`0x${head.toString('hex', start, end)}`) & mask;
  return size === mask ? 0 : end + Number(size);
}

export async function assertNotTruncated(handle: FileHandle, format: VideoFormat): Promise<void> {
  const { size } = await handle.stat();
  const end = await (format === 'mp4' || format === 'mov' ? findMediaBoxesEnd : findSegmentEnd)(
    handle,
  );
  if (end > size) {
    throw new Error(
      `truncated video: its data ends at byte ${end}, but the file has ${size} bytes`,
    );
  }
}
