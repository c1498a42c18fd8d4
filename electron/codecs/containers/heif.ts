/** The colour box of an AVIF or HEIC file, which sharp neither reports nor sets. */

/** Returns the content of each box of a type among the consecutive boxes in bytes. */
function findBoxes(bytes: Buffer, type: string): Buffer[] {
  const contents: Buffer[] = [];
  for (let offset = 0; offset + 8 <= bytes.length;) {
    const size = bytes.readUInt32BE(offset);
    if (size < 8) break;
    if (bytes.toString('latin1', offset + 4, offset + 8) === type) {
      contents.push(bytes.subarray(offset + 8, offset + size));
    }
    offset += size;
  }
  return contents;
}

/** Returns a view of the first nclx box's primaries and transfer function, two bytes each. */
export function findNclx(file: Buffer): Buffer | undefined {
  return findBoxes(file, 'meta')
    .flatMap((meta) => findBoxes(meta.subarray(4), 'iprp'))
    .flatMap((properties) => findBoxes(properties, 'ipco'))
    .flatMap((container) => findBoxes(container, 'colr'))
    .find((colour) => colour.length >= 8 && colour.toString('latin1', 0, 4) === 'nclx')
    ?.subarray(4, 8);
}
