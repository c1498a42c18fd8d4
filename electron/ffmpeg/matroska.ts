/** Wraps raw frames in a minimal Matroska stream, which gives ffmpeg each frame's timestamp. */
import type { Size } from '../shared/geometry.ts';

const ELEMENT_IDS = {
  EBML: '1a45dfa3',
  DocType: '4282',
  Segment: '18538067',
  Info: '1549a966',
  TimestampScale: '2ad7b1',
  Tracks: '1654ae6b',
  TrackEntry: 'ae',
  TrackNumber: 'd7',
  TrackType: '83',
  CodecID: '86',
  DefaultDuration: '23e383',
  Video: 'e0',
  PixelWidth: 'b0',
  PixelHeight: 'ba',
  UncompressedFourCC: '2eb524',
  Colour: '55b0',
  ChromaSitingHorz: '55b7',
  ChromaSitingVert: '55b8',
  Cluster: '1f43b675',
  Timestamp: 'e7',
  SimpleBlock: 'a3',
};
type ElementName = keyof typeof ELEMENT_IDS;

const UNKNOWN_LENGTH = 2n ** 56n - 1n;
const VIDEO_TRACK_TYPE = 1;
const CENTRED_CHROMA = 2;
/** Track 1, at the cluster's timestamp, and a key frame. */
const BLOCK_HEADER = Buffer.of(0x81, 0, 0, 0x80);

function serializeInteger(value: number | bigint): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64BE(BigInt(value));
  return bytes;
}

function serializeHeader(name: ElementName, contentLength: number | bigint): Buffer {
  const length = serializeInteger(2n ** 56n + BigInt(contentLength));
  return Buffer.concat([Buffer.from(ELEMENT_IDS[name], 'hex'), length]);
}

function serializeElement(name: ElementName, ...children: (Buffer | string | number)[]): Buffer {
  const content = Buffer.concat(
    children.map((child) =>
      typeof child === 'number' ? serializeInteger(child) : Buffer.from(child),
    ),
  );
  return Buffer.concat([serializeHeader(name, content.length), content]);
}

/** Starts a stream of 4:2:0 frames, whose timestamps are in microseconds. */
export function serializeStreamHeader({ width, height }: Size, frameRate: number): Buffer {
  const video = serializeElement(
    'Video',
    serializeElement('PixelWidth', width),
    serializeElement('PixelHeight', height),
    serializeElement('UncompressedFourCC', 'I420'),
    serializeElement(
      'Colour',
      serializeElement('ChromaSitingHorz', CENTRED_CHROMA),
      serializeElement('ChromaSitingVert', CENTRED_CHROMA),
    ),
  );
  const track = serializeElement(
    'TrackEntry',
    serializeElement('TrackNumber', 1),
    serializeElement('TrackType', VIDEO_TRACK_TYPE),
    serializeElement('CodecID', 'V_UNCOMPRESSED'),
    serializeElement('DefaultDuration', Math.round(1e9 / frameRate)),
    video,
  );
  return Buffer.concat([
    serializeElement('EBML', serializeElement('DocType', 'matroska')),
    serializeHeader('Segment', UNKNOWN_LENGTH),
    serializeElement('Info', serializeElement('TimestampScale', 1000)),
    serializeElement('Tracks', track),
  ]);
}

/** Returns the bytes that precede a frame of frameLength bytes. timeUs must not be negative. */
export function serializeFrameHeader(timeUs: number, frameLength: number): Buffer {
  const prefix = Buffer.concat([
    serializeElement('Timestamp', timeUs),
    serializeHeader('SimpleBlock', BLOCK_HEADER.length + frameLength),
    BLOCK_HEADER,
  ]);
  return Buffer.concat([serializeHeader('Cluster', prefix.length + frameLength), prefix]);
}
