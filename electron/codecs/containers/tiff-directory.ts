/** Reads the directories of a TIFF or BigTIFF file, or of EXIF data, in either byte order. */

export const TAGS = {
  subfileType: 254,
  width: 256,
  height: 257,
  orientation: 274,
  xResolution: 282,
  yResolution: 283,
} as const;

const [SHORT, LONG, RATIONAL, LONG8] = [3, 4, 5, 16];
/** Real directories have a few dozen. The limit keeps reading linear if directories overlap. */
const MAX_ENTRY_COUNT = 4096;

export class TiffDirectories {
  readonly #view: DataView;
  readonly #isLittleEndian: boolean;
  /** The size of a file offset. */
  readonly #offsetBytes: 4 | 8;

  constructor(tiff: Uint8Array) {
    this.#view = new DataView(tiff.buffer, tiff.byteOffset, tiff.length);
    this.#isLittleEndian = tiff[0] === 0x49;
    this.#offsetBytes = this.#readNumber(2, 2) === 43 ? 8 : 4;
  }

  /** Returns the offset of each directory. A chain that loops or leaves the file ends there. */
  listDirectories(): number[] {
    const directories = new Set<number>();
    let directory = this.#readNumber(this.#offsetBytes, this.#offsetBytes);
    while (directory > 0 && directory < this.#view.byteLength && !directories.has(directory)) {
      directories.add(directory);
      directory = this.#readNumber(this.#locateEntries(directory).end, this.#offsetBytes);
    }
    return [...directories];
  }

  /** Returns the first value of a numeric tag. */
  readTag(directory: number, tag: number): number | undefined {
    const { type, offset } = this.#findValue(directory, tag) ?? {};
    if (offset === undefined) return undefined;
    if (type === RATIONAL) return this.#readNumber(offset, 4) / this.#readNumber(offset + 4, 4);
    const byteCount = { [SHORT]: 2, [LONG]: 4, [LONG8]: 8 }[type!];
    return byteCount && this.#readNumber(offset, byteCount);
  }

  /** Changes a rational tag in place, if the directory has it. */
  writeRational(directory: number, tag: number, value: number): void {
    const { type, offset } = this.#findValue(directory, tag) ?? {};
    if (type !== RATIONAL) return;
    this.#view.setUint32(offset!, Math.round(value * 1000), this.#isLittleEndian);
    this.#view.setUint32(offset! + 4, 1000, this.#isLittleEndian);
  }

  /** Changes the file in place, so that a reader finds only this directory. */
  isolateDirectory(directory: number): void {
    this.#writeOffset(this.#offsetBytes, directory);
    this.#writeOffset(this.#locateEntries(directory).end, 0);
  }

  #readNumber(offset: number, byteCount: number): number {
    if (offset + byteCount > this.#view.byteLength)
      throw new Error(
        `truncated TIFF: a field ends at byte ${offset + byteCount}, but the file has ${this.#view.byteLength} bytes`,
      );
    if (byteCount === 2) return this.#view.getUint16(offset, this.#isLittleEndian);
    if (byteCount === 4) return this.#view.getUint32(offset, this.#isLittleEndian);
    return Number(this.#view.getBigUint64(offset, this.#isLittleEndian));
  }

  #writeOffset(offset: number, value: number): void {
    if (this.#offsetBytes === 4) this.#view.setUint32(offset, value, this.#isLittleEndian);
    else this.#view.setBigUint64(offset, BigInt(value), this.#isLittleEndian);
  }

  #locateEntries(directory: number): { start: number; end: number; stride: number } {
    const [countBytes, stride] = this.#offsetBytes === 4 ? [2, 12] : [8, 20];
    const entryCount = this.#readNumber(directory, countBytes);
    if (entryCount > MAX_ENTRY_COUNT) {
      throw new Error(`a TIFF directory has ${entryCount} entries, over ${MAX_ENTRY_COUNT}`);
    }
    const start = directory + countBytes;
    return { start, end: start + entryCount * stride, stride };
  }

  #findValue(directory: number, tag: number): { type: number; offset: number } | undefined {
    const { start, end, stride } = this.#locateEntries(directory);
    for (let entry = start; entry < end; entry += stride) {
      if (this.#readNumber(entry, 2) !== tag) continue;
      const [type, field] = [this.#readNumber(entry + 2, 2), entry + 4 + this.#offsetBytes];
      const isInline = type !== RATIONAL || this.#offsetBytes === 8;
      return { type, offset: isInline ? field : this.#readNumber(field, 4) };
    }
    return undefined;
  }
}
