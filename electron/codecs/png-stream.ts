/** Writes a PNG from bands of rows as they arrive. sharp would need all of its pixels at once. */
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createDeflate } from 'node:zlib';
import type { Size } from '../shared/geometry.ts';
import { createBlankRaster, is16Bit, type Raster } from '../shared/raster.ts';
import { buildPng, parseChunks, serializeChunk } from './containers/png.ts';
import type { Sink } from './containers/sink.ts';
import type { EncoderInput } from './decode.ts';
import { encodeImage } from './encode.ts';

/** Node's zlib needs this level to match the size of sharp's level 3. */
const COMPRESSION_LEVEL = 4;
const BLOCK_BYTES = 1 << 20;
const END_CHUNK_BYTES = 12;

type Bands = AsyncIterable<Raster> | Iterable<Raster>;

/**
 * Yields the rows, each after its filter type 0, in one reused block. The blocks don't depend on
 * the bands, so neither does the file.
 */
async function* serializeRows(
  bands: Bands,
  { channels, data }: Raster,
  width: number,
): AsyncGenerator<Buffer> {
  const rowBytes = width * channels * data.BYTES_PER_ELEMENT;
  const blockBytes = Math.ceil(BLOCK_BYTES / rowBytes) * (rowBytes + 1);
  const block = Buffer.allocUnsafe(blockBytes);
  let length = 0;
  for await (const band of bands) {
    const bytes = Buffer.from(band.data.buffer, band.data.byteOffset, band.data.byteLength);
    for (let start = 0; start < bytes.length; start += rowBytes) {
      block[length++] = 0;
      bytes.copy(block, length, start, start + rowBytes);
      if (is16Bit(data)) block.subarray(length, length + rowBytes).swap16();
      length += rowBytes;
      if (length < blockBytes) continue;
      yield block;
      length = 0;
    }
  }
  yield block.subarray(0, length);
}

/** template has the file's metadata. Its raster gives only the channels and the bit depth. */
export async function writePngBands(
  sink: Sink,
  template: EncoderInput,
  { width, height }: Size,
  bands: Bands,
  signal?: AbortSignal,
): Promise<void> {
  const raster = createBlankRaster(
    { width: 1, height: 1 },
    template.raster.channels,
    template.raster.data,
  );
  const chunks = parseChunks(await encodeImage({ ...template, raster }, 'png')).filter(
    ({ type }) => type !== 'IDAT' && type !== 'IEND',
  );
  chunks[0].data.writeUInt32BE(width, 0);
  chunks[0].data.writeUInt32BE(height, 4);
  const emptyFile = buildPng(chunks);
  await sink.writeBytes(emptyFile.subarray(0, -END_CHUNK_BYTES));
  const chunkWriter = new Writable({
    write(data: Buffer, _, onWritten) {
      if (signal?.aborted) return onWritten(signal.reason as Error);
      sink.writeBytes(serializeChunk({ type: 'IDAT', data })).then(() => onWritten(), onWritten);
    },
  });
  const deflate = createDeflate({ level: COMPRESSION_LEVEL, chunkSize: BLOCK_BYTES });
  const writing = pipeline(deflate, chunkWriter);
  // The error is thrown below, also if it occurs while a band is awaited.
  writing.catch(() => undefined);
  try {
    for await (const block of serializeRows(bands, raster, width)) {
      await Promise.race([writing, new Promise((resolve) => deflate.write(block, resolve))]);
    }
    deflate.end();
  } catch (error) {
    deflate.destroy(error as Error);
  }
  await writing;
  await sink.writeBytes(emptyFile.subarray(-END_CHUNK_BYTES));
}
