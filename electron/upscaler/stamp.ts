/**
 * The stamp records an output's input and settings inside the output, so it is written atomically
 * with the file and moves with it. docs/batch.md defines the format.
 */
import { createHash } from 'node:crypto';
import { open, readFile, type FileHandle } from 'node:fs/promises';
import { appendComment } from '../codecs/containers/gif.ts';
import { HEADER_END_OFFSET, serializeChunk } from '../codecs/containers/png.ts';
import type { Sink } from '../codecs/containers/sink.ts';
import type { TemporaryFile } from '../platform/atomic-write.ts';
import type { Format } from '../shared/formats.ts';

export interface Stamp {
  /** The hash of the input's bytes. */
  contentHash: string;
  /** The hash of the release, the model and the options. */
  settingsHash: string;
}

/** A stamp as it is stored in a file. start and end are byte offsets. */
interface StoredStamp extends Stamp {
  checksum: string;
  start: number;
  end: number;
}

interface ScanOptions {
  /** Whether the digest is the stamp's checksum. Otherwise it covers every byte. */
  excludesStamp: boolean;
  prefix?: string;
}

interface ScanResult {
  digest: string;
  stamp?: StoredStamp;
}

const DIGIT_COUNT = 24;
const FIELD_PATTERN = `([0-9a-f]{${DIGIT_COUNT}})`;
/** Version 1 has one more field, a hash of the input's path. */
const STAMP_PATTERN = new RegExp(`^Crispen (?:2|1 [0-9a-f]{4})${` ${FIELD_PATTERN}`.repeat(3)}`);
const MAX_STAMP_BYTES = 128;
/** The checksum excludes these bytes after the stamp, since in a PNG they are its chunk's CRC. */
const CRC_BYTES = 4;
export const SCAN_BLOCK_BYTES = 1 << 20;

export function computeDigest(content: Uint8Array | string): string {
  return createHash('sha256').update(content).digest('hex').slice(0, DIGIT_COUNT);
}

export function formatStamp(stamp: Stamp, checksum = '0'.repeat(DIGIT_COUNT)): string {
  return `Crispen 2 ${stamp.contentHash} ${stamp.settingsHash} ${checksum}`;
}

function createXmp(attributes: string): string {
  return (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">' +
    `<rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:CreatorTool="Crispen"${attributes}/>` +
    '</rdf:RDF></x:xmpmeta>'
  );
}

/** Identifies an output without a stamp, since a name like `icon@2x.png` may be a user's original. */
export const CREATOR_XMP = createXmp('');

/** Returns the first stamp that starts with prefix. bytes starts at baseOffset in the file. */
export function findStamp(
  bytes: Buffer,
  baseOffset = 0,
  prefix = 'Crispen ',
): StoredStamp | undefined {
  // Retained EXIF may contain the prefix before the stamp does.
  for (let index = -1; (index = bytes.indexOf(prefix, index + 1)) >= 0;) {
    const match = STAMP_PATTERN.exec(bytes.toString('latin1', index, index + MAX_STAMP_BYTES));
    if (!match) continue;
    const [text, contentHash, settingsHash, checksum] = match;
    const start = baseOffset + index;
    return { contentHash, settingsHash, checksum, start, end: start + text.length };
  }
  return undefined;
}

/** Yields blocks in one reused buffer. They overlap, so that one contains the whole stamp. */
async function* readBlocks(handle: FileHandle, byteCount: number): AsyncGenerator<Buffer> {
  const buffer = Buffer.allocUnsafe(Math.min(byteCount, SCAN_BLOCK_BYTES + MAX_STAMP_BYTES));
  for (let offset = 0; offset < byteCount; offset += SCAN_BLOCK_BYTES) {
    yield buffer.subarray(0, (await handle.read(buffer, 0, buffer.length, offset)).bytesRead);
  }
}

/** Finds the stamp and hashes the file in one pass. */
async function scanBlocks(
  blocks: AsyncIterable<Buffer> | Buffer[],
  { excludesStamp, prefix }: ScanOptions,
): Promise<ScanResult> {
  const hash = createHash('sha256');
  let stamp: StoredStamp | undefined;
  let offset = 0;
  for await (const overlappingBlock of blocks) {
    stamp ??= findStamp(overlappingBlock, offset, prefix);
    const block = overlappingBlock.subarray(0, SCAN_BLOCK_BYTES);
    const [start, end] = excludesStamp && stamp ? [stamp.start, stamp.end + CRC_BYTES] : [0, 0];
    hash.update(block.subarray(0, Math.max(0, start - offset)));
    hash.update(block.subarray(Math.max(0, end - offset)));
    offset += SCAN_BLOCK_BYTES;
  }
  return { digest: hash.digest('hex').slice(0, DIGIT_COUNT), stamp };
}

async function scanFile(
  path: string,
  byteCount: number,
  options: ScanOptions,
): Promise<ScanResult> {
  // readFile needs one thread pool request instead of three, which matters for many small files.
  if (byteCount <= SCAN_BLOCK_BYTES) return scanBlocks([await readFile(path)], options);
  await using handle = await open(path);
  return await scanBlocks(readBlocks(handle, byteCount), options);
}

/** Returns the content hash of the file at path, and its stamp without verifying it. */
export async function scanInput(
  path: string,
  byteCount: number,
): Promise<{ contentHash: string; stamp?: Stamp }> {
  const { digest, stamp } = await scanFile(path, byteCount, { excludesStamp: false });
  return { contentHash: digest, stamp };
}

/** Returns the stamp of the file at path, if its checksum shows that the file is unedited. */
export async function readVerifiedStamp(
  path: string,
  byteCount: number,
): Promise<Stamp | undefined> {
  const { digest, stamp } = await scanFile(path, byteCount, { excludesStamp: true });
  return stamp?.checksum === digest ? stamp : undefined;
}

const serializeSoftwareChunk = (text: string): Buffer =>
  serializeChunk({ type: 'tEXt', data: Buffer.from(`Software\0${text}`) });

/** Wraps sink, and inserts chunk after IHDR, which the first write must contain. */
function createChunkInserter(sink: Sink, chunk: Buffer): Sink {
  return {
    get length() {
      return sink.length;
    },
    async writeBytes(bytes) {
      if (sink.length > 0) return sink.writeBytes(bytes);
      await sink.writeBytes(Buffer.concat([bytes.subarray(0, HEADER_END_OFFSET), chunk]));
      await sink.writeBytes(bytes.subarray(HEADER_END_OFFSET));
    },
  };
}

/** Returns the completed text of the placeholder stamp in file, and its byte offset. */
export async function computeStampText(
  file: TemporaryFile,
  stamp: Stamp,
): Promise<{ text: string; start: number }> {
  const blocks = readBlocks(await file.getHandle(), file.length);
  const scan = await scanBlocks(blocks, { excludesStamp: true, prefix: formatStamp(stamp) });
  return { text: formatStamp(stamp, scan.digest), start: scan.stamp!.start };
}

/** Writes an image to file with a stamp whose checksum is zero, and then completes it in place. */
export async function writeStampedImage(
  file: TemporaryFile,
  stamp: Stamp,
  format: Format,
  writeImage: (sink: Sink, xmp?: string) => Promise<void>,
): Promise<void> {
  const placeholderText = formatStamp(stamp);
  // sharp compresses the XMP of a PNG, and drops that of a GIF.
  if (format === 'png') {
    await writeImage(createChunkInserter(file, serializeSoftwareChunk(placeholderText)));
  } else if (format === 'gif') {
    await writeImage(file);
    await appendComment(file, placeholderText);
  } else {
    await writeImage(
      file,
      createXmp(` xmlns:crispen="urn:crispen" crispen:stamp="${placeholderText}"`),
    );
  }
  const { text, start } = await computeStampText(file, stamp);
  if (format === 'png') await file.writeBytes(serializeSoftwareChunk(text), HEADER_END_OFFSET);
  else await file.writeBytes(Buffer.from(text), start);
}
