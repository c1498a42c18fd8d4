import { readFile, writeFile } from 'node:fs/promises';
import { expect } from 'vitest';
import { decodeFrames } from '../../electron/ffmpeg/decode.ts';
import { probeVideo } from '../../electron/ffmpeg/probe.ts';
import { getPixel } from '../support/images.ts';
import { generateInput, test } from './support.ts';

const COLOURS = [
  [0, 200, 0],
  [200, 30, 40],
  [255, 255, 255],
  [30, 60, 220],
];
/** Four vertical bars of COLOURS. */
const createBars = (width, height) =>
  generateInput(
    `color=s=4x2:d=0.08,format=gbrp,geq=${['r', 'g', 'b']
      .map(
        (name, c) => `${name}=${COLOURS.map((colour, x) => `${colour[c]}*eq(X\\,${x})`).join('+')}`,
      )
      .join(':')}:i=nearest,scale=${width}:${height}:flags=neighbor,setsar=1`,
  );
/** Each frame is a flat grey, whose luma is 16 + 4 × its index. */
const COUNTER = generateInput('color=s=32x32:r=30:d=1.5,geq=16+4*N:128:128');
const TONE = generateInput('sine=d=2:r=48000');

async function readFirstFrame(path, options?) {
  for await (const frame of decodeFrames(await probeVideo(path), options)) return frame;
}

function expectColours(actual, expected, message?) {
  const errors = actual.flat().map((value, i) => Math.abs(value - expected.flat()[i]));
  expect(Math.max(...errors), `${message} ${actual.join(' ')}`).toBeLessThanOrEqual(3);
}

test('a variable frame rate, start offsets and every track are kept', async ({
  runFfmpeg,
  convertVideo,
  probeFile,
}) => {
  await runFfmpeg`${COUNTER} ${TONE} -itsoffset 0.25 ${TONE} -f srt -i ${'data:,1\n00:00:00,500 --> 00:00:01,000\nHello\n'}
    -map 0 -map 1 -map 2 -map 3 -vf select=eq(n\\,6)+eq(n\\,7)+eq(n\\,20)+gt(n\\,41) -fps_mode passthrough
    -c:a:0 aac -c:a:1 pcm_s16le -metadata:s:a:1 language=deu -output_ts_offset 3 in.mkv`;
  const input = await probeFile('in.mkv');
  expect(input.streams[0].times).toHaveLength(6);
  for (const [name, codecs] of [
    ['out.mkv', ['h264', 'aac', 'pcm_s16le', 'ass']],
    ['out.mp4', ['h264', 'aac', 'aac', 'mov_text']],
    ['out.webm', ['vp9', 'opus', 'opus', 'webvtt']],
  ]) {
    expect(await convertVideo('in.mkv', name)).toMatchObject({ width: 64, frameCount: 6 });
    const { streams } = await probeFile(name);
    expect(streams.map((stream) => stream.codec_name)).toEqual(codecs);
    expect(streams[0].times, name).toEqual(
      input.streams[0].times.map((time) => expect.closeTo(time, 3)),
    );
    expect(streams[2].tags.language).toBe('deu');
    for (const index of [1, 2]) {
      const [actual, expected] = [streams[index], input.streams[index]];
      const isCopy = actual.codec_name === expected.codec_name;
      // An encoder starts one packet early.
      expect(Math.abs(actual.times[0] - expected.times[0]), name).toBeLessThan(
        isCopy ? 0.002 : 0.025,
      );
      const listHashes = ({ packets }) => packets.map((packet) => packet.data_hash);
      if (isCopy) expect(listHashes(actual)).toEqual(listHashes(expected));
    }
  }
});

test('a last frame that is held keeps its duration, and decoding starts at any time', async ({
  runFfmpeg,
  convertVideo,
  probeFile,
  getPath,
}) => {
  await runFfmpeg`${COUNTER} -vf select=lt(n\\,20)+eq(n\\,40) -fps_mode passthrough -g 8 -bf 0 -output_ts_offset 1 short.mp4`;
  await runFfmpeg`-copyts -i short.mp4 -c copy -bsf:v setts=duration=if(eq(N\\,20)\\,2/TB\\,DURATION) in.mp4`;
  await convertVideo('in.mp4', 'out.mp4');
  const [input, output] = await Promise.all(['in.mp4', 'out.mp4'].map(probeFile));
  expect(Number(input.streams[0].duration)).toBeGreaterThan(3);
  expect(Number(output.streams[0].duration)).toBeCloseTo(Number(input.streams[0].duration), 2);

  const video = await probeVideo(getPath('in.mp4'));
  for (const [seconds, expectedIndex] of [
    [1.35, 10],
    [2.2, 19],
    [99, 40],
  ]) {
    const frames = decodeFrames(video, { startUs: seconds * 1e6, channels: 4 });
    const { raster, timeUs } = (await frames.next()).value;
    await frames.return();
    expect(timeUs / 1e6).toBeCloseTo(1 + expectedIndex / 30, 2);
    const grey = (4 * expectedIndex * 255) / 219;
    expectColours(getPixel(raster, 9, 9), [grey, grey, grey, 255]);
  }
});

test.for([
  ['BT.709', 'scale=out_color_matrix=bt709,format=yuv420p,setparams=colorspace=bt709', 64],
  [
    'full-range BT.601',
    'scale=out_color_matrix=bt601:out_range=pc,format=yuv444p,setparams=colorspace=smpte170m:range=pc',
    64,
  ],
  ['10-bit BT.709', 'scale=out_color_matrix=bt709,format=yuv420p10,setparams=colorspace=bt709', 64],
  ['untagged standard definition', 'format=yuv420p', 64],
  // ffmpeg, which reads both files here, assumes BT.601 for any untagged video.
  ['untagged high definition', 'format=yuv420p', 1280],
])('%s keeps its colours', async ([name, filter, width], { runFfmpeg, convertVideo }) => {
  await runFfmpeg`${createBars(width, 16)} -vf ${filter} -qp 0 in.mp4`;
  await convertVideo('in.mp4', 'out.mp4');
  const data =
    await runFfmpeg`-i out.mp4 -sws_flags accurate_rnd+full_chroma_int -pix_fmt rgb24 -f rawvideo -`;
  const raster = { width: 2 * width, channels: 3, data };
  expectColours(
    COLOURS.map((_, i) => getPixel(raster, ((i + 0.5) * width) / 2, 16)),
    COLOURS,
    name,
  );
});

test('Display P3 keeps its tags and decodes to sRGB on request, and HDR is refused', async ({
  runFfmpeg,
  convertVideo,
  getPath,
}) => {
  const convertToYuv = 'scale=out_color_matrix=bt709,format=yuv420p,setparams=colorspace=bt709';
  await runFfmpeg`${createBars(64, 16)} -qp 0 -vf ${`${convertToYuv}:color_primaries=smpte432:color_trc=iec61966-2-1`} p3.mp4
    -vf ${`${convertToYuv}:color_trc=smpte2084`} hdr.mp4`;
  await convertVideo('p3.mp4', 'out.mp4');
  expect((await probeVideo(getPath('out.mp4'))).colour).toMatchObject({
    primaries: 'smpte432',
    transfer: 'iec61966-2-1',
  });
  const { raster } = await readFirstFrame(getPath('p3.mp4'), { convertsToSrgb: true });
  // These are COLOURS[2] and COLOURS[3] by the matrix of CSS Color 4.
  expectColours(
    [getPixel(raster, 40, 8), getPixel(raster, 56, 8)],
    [
      [255, 255, 255],
      [16, 61, 229],
    ],
  );
  await expect(convertVideo('hdr.mp4', 'hdr@2x.mp4')).rejects.toThrow('got HDR (PQ)');
});

test('rotation, non-square pixels and odd sides', async ({
  runFfmpeg,
  convertVideo,
  probeFile,
  getPath,
}) => {
  await runFfmpeg`${createBars(65, 33)} -vf setsar=4/3 -pix_fmt yuv444p -qp 0 in.mov`;
  // The options that set a rotation differ between versions of ffmpeg. This matrix turns clockwise.
  const bytes = await readFile(getPath('in.mov'));
  [0, 0x10000, 0, -0x10000, 0].forEach((value, i) =>
    bytes.writeInt32BE(value, bytes.indexOf('tkhd') + 44 + 4 * i),
  );
  await writeFile(getPath('in.mov'), bytes);
  expect(await convertVideo('in.mov', 'out.mov', { scale: 3 })).toMatchObject({
    width: 100,
    height: 196,
  });
  const [stream] = (await probeFile('out.mov')).streams;
  expect(stream).toMatchObject({
    width: 100,
    height: 196,
    sample_aspect_ratio: '3:4',
    pix_fmt: 'yuv420p',
  });
  expect(stream.side_data_list).toBeUndefined();
  const { raster } = await readFirstFrame(getPath('out.mov'));
  expectColours(
    [24, 72, 120, 195].map((y) => getPixel(raster, 99, y)),
    COLOURS,
  );
});

test('an opaque alpha channel is dropped, and transparency is refused', async ({
  runFfmpeg,
  convertVideo,
}) => {
  await runFfmpeg`${createBars(32, 16)} -c:v qtrle -pix_fmt argb opaque.mov
    -vf format=rgba,colorchannelmixer=aa=0.5 -pix_fmt yuva420p clear.webm`;
  expect(await convertVideo('opaque.mov', 'out.mov')).toMatchObject({ status: 'converted' });
  await expect(convertVideo('clear.webm', 'out.webm')).rejects.toThrow('has transparent pixels');
});

test('the location is dropped unless keepExif is set', async ({
  runFfmpeg,
  convertVideo,
  probeFile,
}) => {
  const location = '+48.8584+002.2945/';
  await runFfmpeg`${createBars(32, 16)} -metadata ${`location=${location}`} android.mp4
    -metadata ${`com.apple.quicktime.location.ISO6709=${location}`} -movflags use_metadata_tags apple.mov`;
  for (const [input, output, keepExif] of [
    ['android.mp4', 'dropped.mp4', false],
    ['android.mp4', 'kept.mp4', true],
    ['apple.mov', 'kept.mov', true],
  ]) {
    await convertVideo(input, output, { keepExif });
    expect(JSON.stringify(await probeFile(output)).includes('+48.858'), output).toBe(keepExif);
  }
});
