/** The destination of an encoded file: a temporary file, or memory. */
export interface Sink {
  /** The number of bytes in the file so far. */
  readonly length: number;
  /** Writes bytes at offset, which defaults to the end. The caller must not change bytes later. */
  writeBytes(bytes: Buffer, offset?: number): Promise<void>;
}

/** TIFF and WebP store 32-bit offsets and lengths. */
export function assert32BitLength(byteCount: number, formatLabel: string): void {
  if (byteCount >= 2 ** 32) {
    throw new RangeError(`the output exceeds the 4 GB limit of ${formatLabel}: use a lower scale`);
  }
}

/** Returns the file that writeContent writes to a sink in memory. */
export async function collectBytes(writeContent: (sink: Sink) => Promise<void>): Promise<Buffer> {
  const writes: [bytes: Buffer, offset: number][] = [];
  const sink = {
    length: 0,
    writeBytes(bytes: Buffer, offset?: number): Promise<void> {
      offset ??= sink.length;
      writes.push([bytes, offset]);
      sink.length = Math.max(sink.length, offset + bytes.length);
      return Promise.resolve();
    },
  };
  await writeContent(sink);
  if (writes.length === 1) return writes[0][0];
  const file = Buffer.alloc(sink.length);
  for (const [bytes, offset] of writes) file.set(bytes, offset);
  return file;
}
