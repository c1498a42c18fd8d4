/** Joins TIFF files as pages. sharp can only write pages of one size, bit depth and profile. */
import { packIntegers } from './frame.ts';
import { assert32BitLength, type Sink } from './sink.ts';

/** The size of one value of each field type, indexed by the type's number. */
const TYPE_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8];
const STRIP_OFFSETS_TAG = 273;
const ENTRY_BYTES = 12;
/** The position of the offset of the first directory. */
const FIRST_LINK_OFFSET = 4;

/** Adds shift to every offset in the one directory of tiff. Returns the offset of its next link. */
function relocateDirectory(tiff: Buffer, shift: number): number {
  const shiftField = (offset: number): number =>
    tiff.writeUInt32LE(tiff.readUInt32LE(offset) + shift, offset);
  const directory = tiff.readUInt32LE(FIRST_LINK_OFFSET);
  const end = directory + 2 + ENTRY_BYTES * tiff.readUInt16LE(directory);
  for (let entry = directory + 2; entry < end; entry += ENTRY_BYTES) {
    const valueCount = tiff.readUInt32LE(entry + 4);
    const isInline = !(valueCount * TYPE_BYTES[tiff.readUInt16LE(entry + 2)] > 4);
    const valuesOffset = isInline ? entry + 8 : tiff.readUInt32LE(entry + 8);
    if (tiff.readUInt16LE(entry) === STRIP_OFFSETS_TAG) {
      for (let i = 0; i < valueCount; i++) shiftField(valuesOffset + 4 * i);
    }
    if (!isInline) shiftField(entry + 8);
  }
  return end;
}

/** Modifies each file, which must be as sharp writes it: little-endian, in strips, with one page. */
export async function writeTiffPages(
  sink: Sink,
  files: AsyncIterable<Buffer> | Iterable<Buffer>,
): Promise<void> {
  let linkOffset: number | undefined;
  for await (const file of files) {
    const start = sink.length;
    assert32BitLength(start + file.length, 'TIFF');
    const directory = start + file.readUInt32LE(FIRST_LINK_OFFSET);
    if (linkOffset) await sink.writeBytes(packIntegers('LE', [directory, 4]), linkOffset);
    linkOffset = start + relocateDirectory(file, start);
    await sink.writeBytes(file);
    // A directory must start at an even offset.
    if (file.length % 2) await sink.writeBytes(Buffer.alloc(1));
  }
}
