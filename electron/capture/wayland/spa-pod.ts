/** The few values of PipeWire's serialisation format, SPA POD, that negotiate a video stream. */
import type { Size } from '../../shared/geometry.ts';
import { XBGR, XRGB, type PixelFormat } from './frame-buffer.ts';
import { encodeWords } from './unix-socket.ts';

const TYPES = { id: 3, int: 4, object: 15, choice: 19, format: 0x40003, buffers: 0x40004 };
export const PARAMS = { enumFormat: 3, format: 4, buffers: 5 };
const KEYS = { mediaType: 1, mediaSubtype: 2, format: 0x20001, size: 0x20003, dataType: 6 };
const CHOICES = { enumeration: 3, flags: 4 };
const [VIDEO_TYPE, RAW_SUBTYPE] = [2, 1];
export const MEMFD_DATA_TYPE = 2;
/** SPA's BGRx, BGRA, RGBx and RGBA. With no YUV format on offer, every pixel is exact. */
const FORMATS = new Map([
  [8, XRGB],
  [12, XRGB],
  [7, XBGR],
  [11, XBGR],
]);
export const POD_HEADER_BYTES = 8;

/** Returns the words of a POD, padded to 8 bytes. */
function createPod(type: number, ...body: number[]): number[] {
  return [4 * body.length, type, ...body, ...(body.length % 2 ? [0] : [])];
}

/** The first value is the default. */
const createChoice = (choice: number, type: number, ...values: number[]): number[] =>
  createPod(TYPES.choice, choice, 0, 4, type, ...values);

function encodeObject(type: number, param: number, properties: Record<number, number[]>): Buffer {
  const words = Object.entries(properties).flatMap(([key, pod]) => [Number(key), 0, ...pod]);
  return encodeWords(...createPod(TYPES.object, type, param, ...words));
}

export function encodeAcceptedFormats(): Buffer {
  const codes = [...FORMATS.keys()];
  return encodeObject(TYPES.format, PARAMS.enumFormat, {
    [KEYS.mediaType]: createPod(TYPES.id, VIDEO_TYPE),
    [KEYS.mediaSubtype]: createPod(TYPES.id, RAW_SUBTYPE),
    [KEYS.format]: createChoice(CHOICES.enumeration, TYPES.id, codes[0], ...codes),
  });
}

export function encodeAcceptedBuffers(): Buffer {
  return encodeObject(TYPES.buffers, PARAMS.buffers, {
    [KEYS.dataType]: createChoice(CHOICES.flags, TYPES.int, 1 << MEMFD_DATA_TYPE),
  });
}

/** Parses the format that was agreed. */
export function parseVideoFormat(pod: Buffer): Size & { format: PixelFormat } {
  const valueOffsets = new Map<number, number>();
  // A property is a key, flags and a POD. A choice has 16 bytes before its first value.
  for (let offset = 2 * POD_HEADER_BYTES; offset < pod.length;) {
    const [key, , byteCount, type] = [0, 4, 8, 12].map((start) => pod.readUInt32LE(offset + start));
    valueOffsets.set(key, offset + (type === TYPES.choice ? 32 : 16));
    offset += 16 + ((byteCount + 7) & ~7);
  }
  const readValue = (key: number, index = 0): number =>
    pod.readUInt32LE(valueOffsets.get(key)! + 4 * index);
  const format = FORMATS.get(readValue(KEYS.format))!;
  return { format, width: readValue(KEYS.size), height: readValue(KEYS.size, 1) };
}
