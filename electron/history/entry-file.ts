/** The file of one history entry. docs/history.md describes the format. */
import { open, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { crc32, deflate, inflate } from 'node:zlib';
import * as z from 'zod/mini';
import { TemporaryFile } from '../platform/atomic-write.ts';
import { getPixelCount } from '../shared/geometry.ts';
import { editsSchema } from '../shared/ipc/edits-schema.ts';
import { side } from '../shared/ipc/rect-schema.ts';
import { assertValidRaster, type Raster } from '../shared/raster.ts';

export const ENTRY_EXTENSION = '.capture';
const SIGNATURE = Buffer.from('Crispen history 1\n');
const SECTION_NAMES = ['metadata', 'thumbnail', 'pixels'] as const;
/** A section's length and its CRC-32. */
const DESCRIPTOR_LENGTH = 8;
const HEADER_LENGTH = SIGNATURE.length + SECTION_NAMES.length * DESCRIPTOR_LENGTH;
const FILE_MODE = 0o600;
/** Node's default of 16 kB would return to the event loop thousands of times for one capture. */
const ZLIB_CHUNK_SIZE = 1 << 20;

const metadataSchema = z.object({
  createdAtMs: z.number(),
  modifiedAtMs: z.number(),
  width: side,
  height: side,
  channels: z.literal([3, 4]),
  images: z.array(z.object({ name: z.string(), edits: editsSchema })).check(z.minLength(1)),
  recognised: z.optional(z.object({ language: z.string(), text: z.string() })),
});

export type EntryMetadata = z.infer<typeof metadataSchema>;

export interface EntryContent {
  metadata: EntryMetadata;
  /** A PNG file. */
  thumbnail: Buffer;
  /** The samples, compressed by zlib. */
  pixels: Buffer;
}

type SectionName = (typeof SECTION_NAMES)[number];

export const getEntryPath = (directory: string, id: string): string =>
  join(directory, id + ENTRY_EXTENSION);

async function readBytes(handle: FileHandle, offset: number, length: number): Promise<Buffer> {
  return (await handle.read(Buffer.alloc(length), 0, length, offset)).buffer;
}

/** Reads only the named sections, in that order. Throws if the file is damaged or of another version. */
export async function readSections(
  path: string,
  names: readonly SectionName[],
): Promise<{ sections: Buffer[]; byteCount: number }> {
  await using handle = await open(path);
  const header = await readBytes(handle, 0, HEADER_LENGTH);
  if (!header.subarray(0, SIGNATURE.length).equals(SIGNATURE))
    throw new Error('expected a history entry of version 1');
  let byteCount = HEADER_LENGTH;
  const descriptors = SECTION_NAMES.map((_, index) => {
    const position = SIGNATURE.length + index * DESCRIPTOR_LENGTH;
    const [offset, length] = [byteCount, header.readUInt32BE(position)];
    byteCount += length;
    return { offset, length, checksum: header.readUInt32BE(position + 4) };
  });
  const { size } = await handle.stat();
  if (size !== byteCount) throw new Error(`expected an entry of ${byteCount} bytes, got ${size}`);
  const sections = await Array.fromAsync(names, async (name) => {
    const { offset, length, checksum } = descriptors[SECTION_NAMES.indexOf(name)];
    const section = await readBytes(handle, offset, length);
    if (crc32(section) !== checksum) throw new Error(`its section "${name}" fails its checksum`);
    return section;
  });
  return { sections, byteCount };
}

export const parseMetadata = (section: Buffer): EntryMetadata =>
  metadataSchema.parse(JSON.parse(section.toString()));

export async function readEntryFile(path: string): Promise<EntryContent> {
  const [metadata, thumbnail, pixels] = (await readSections(path, SECTION_NAMES)).sections;
  return { metadata: parseMetadata(metadata), thumbnail, pixels };
}

export function serializeEntry({ metadata, thumbnail, pixels }: EntryContent): Buffer {
  const sections = [Buffer.from(JSON.stringify(metadata)), thumbnail, pixels];
  const descriptors = sections.map((section) => {
    const descriptor = Buffer.alloc(DESCRIPTOR_LENGTH);
    descriptor.writeUInt32BE(section.length);
    descriptor.writeUInt32BE(crc32(section), 4);
    return descriptor;
  });
  return Buffer.concat([SIGNATURE, ...descriptors, ...sections]);
}

/** One rename replaces the pixels, the thumbnail and the text together. */
export async function writeEntryFile(path: string, bytes: Buffer): Promise<void> {
  await using file = new TemporaryFile(path, 'to the history', FILE_MODE);
  await file.writeBytes(bytes);
  await file.replaceTarget();
}

/** raster has 8 bits a sample. zlib runs on another thread, and needs no time to load, unlike sharp. */
export function compressPixels(raster: Raster): Promise<Buffer> {
  return promisify(deflate)(raster.data, { chunkSize: ZLIB_CHUNK_SIZE });
}

export async function decompressPixels({ metadata, pixels }: EntryContent): Promise<Raster> {
  const { width, height, channels } = metadata;
  const maxOutputLength = getPixelCount(metadata) * channels;
  const data = await promisify(inflate)(pixels, { maxOutputLength, chunkSize: ZLIB_CHUNK_SIZE });
  // A view of a larger buffer would be cloned with all of that buffer.
  const raster = { width, height, channels, data: new Uint8Array(data) };
  assertValidRaster(raster);
  return raster;
}

export const getPixelChecksum = ({ pixels }: EntryContent): number => crc32(pixels);
