/** Repairs the irregularities of a JPEG that browsers ignore, but that libjpeg warns about. */

const [BASELINE, EXTENDED, PROGRESSIVE] = [0xc0, 0xc1, 0xc2];
const [START_OF_IMAGE, END_OF_IMAGE, START_OF_SCAN, JFIF] = [0xd8, 0xd9, 0xda, 0xe0];

/** Returns the offset of the next marker that is neither a restart nor a stuffed byte, or -1. */
function findMarker(jpeg: Buffer, start: number): number {
  for (let offset = start - 1; (offset = jpeg.indexOf(0xff, offset + 1)) >= 0;) {
    const code = jpeg[offset + 1];
    if (code > 1 && code < 0xff && (code < 0xd0 || code > START_OF_IMAGE)) return offset;
  }
  return -1;
}

/**
 * Drops bytes between segments, normalises header fields that have no effect, and adds a missing
 * end marker. A truncated scan still fails to decode, and a missing scan throws here.
 */
export function repairJpeg(jpeg: Buffer): Buffer {
  const parts = [jpeg.subarray(0, 2)];
  let [isSequential, missingCoefficientCount, hasEndMarker] = [false, 1, false];
  for (let offset = findMarker(jpeg, 2); offset >= 0;) {
    const code = jpeg[offset + 1];
    hasEndMarker = code === END_OF_IMAGE;
    if (hasEndMarker || offset + 4 > jpeg.length) break;
    const end = offset + 2 + Math.max(2, jpeg.readUInt16BE(offset + 2));
    const segment = Buffer.from(jpeg.subarray(offset, end));
    parts.push(segment);
    offset = findMarker(jpeg, end);
    if (code === BASELINE || code === EXTENDED || code === PROGRESSIVE) {
      isSequential = code !== PROGRESSIVE;
      missingCoefficientCount = 64 * segment[9];
    } else if (code === JFIF && segment.toString('latin1', 4, 9) === 'JFIF\0') {
      // The major version.
      segment[9] = 1;
    } else if (code === START_OF_SCAN && segment.length > 7) {
      if (isSequential) segment.set([0, 63, 0], segment.length - 3);
      const [firstCoefficient, lastCoefficient, approximation] = segment.subarray(-3);
      if ((approximation & 15) === 0)
        missingCoefficientCount -= segment[4] * (lastCoefficient - firstCoefficient + 1);
      parts.push(jpeg.subarray(end, offset < 0 ? undefined : offset));
    }
  }
  if (!hasEndMarker && missingCoefficientCount > 0)
    throw new Error(`truncated JPEG: a scan is missing after byte ${jpeg.length}`);
  return Buffer.concat([...parts, Buffer.of(0xff, END_OF_IMAGE)]);
}
