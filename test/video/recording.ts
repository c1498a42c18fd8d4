/** Draws a screen recording of a code editor, with typing and scrolling, at any pixel density. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pipeline } from 'node:stream/promises';
import sharp from 'sharp';
import { flattenOnWhite } from '../../electron/codecs/pixels.ts';
import {
  clampNumber,
  intersectRects,
  type Rect,
  type Size,
} from '../../electron/shared/geometry.ts';
import { copyRect, cropRaster, toRasterRegion, type Raster } from '../../electron/shared/raster.ts';

export const FRAME_RATE = 30;
export const FRAME_COUNT = 10 * FRAME_RATE;
/** Each starts and ends at a frame, and moves by a number of lines. A quarter of the frames scroll. */
const SCROLLS = [
  { start: 105, end: 150, lineCount: 30 },
  { start: 240, end: 270, lineCount: -12 },
];
/** Each types 10 characters a second on an empty line, which is in view. */
const TYPED_LINES = [
  { start: 0, line: 5 },
  { start: 150, line: 35 },
];
const [LINE_HEIGHT, CHARACTER_WIDTH, TEXT_LEFT, TITLE_HEIGHT] = [19, 8, 48, 35];
const WORDS =
  'const return await output width=1280 raster.data[i] for (index) { } => tile, 0.25; "lanczos" frameCount if margin + getPixel(x,y) 4096'.split(
    ' ',
  );
const COLOURS = ['#1f2328', '#1f2328', '#0550ae', '#cf222e', '#57606a', '#116329'];

/** A fixed pseudo-random sequence. */
const pickItem = <T>(items: T[], seed: number): T =>
  items[Math.floor(Math.abs(Math.sin(seed * 12.9898) * 43758.5453)) % items.length];

function drawWords(line: number, x: number, y: number, columnCount: number): string {
  let svg = '';
  for (let column = 0; ;) {
    const word = pickItem(WORDS, 131 * line + column + 1);
    if (column + word.length > columnCount) return svg;
    svg += `<text x="${x + column * CHARACTER_WIDTH}" y="${y}" fill="${pickItem(COLOURS, line + 7 * column)}">${word}</text>`;
    column += word.length + 1;
  }
}

async function renderSvg({ width, height }: Size, density: number, content: string) {
  const svg = `<svg width="${width * density}" height="${height * density}" viewBox="0 0 ${width} ${height}"
    font-family="DejaVu Sans Mono" font-size="13.29">${content}</svg>`;
  return toRasterRegion(await flattenOnWhite(sharp(Buffer.from(svg))));
}

/** Nothing in this rectangle changes. */
export const getSidebarRect = ({ width, height }: Size): Rect => ({
  x: 0,
  y: 0,
  width: Math.floor(width / 6),
  height,
});

/** Returns a function that draws the frame at an index. */
export async function createRecording(
  size: Size,
  density: number,
): Promise<(index: number) => Raster> {
  const left = getSidebarRect(size).width + 24;
  const view = {
    x: left,
    y: TITLE_HEIGHT,
    width: size.width - left,
    height: size.height - TITLE_HEIGHT,
  };
  const columnCount = Math.floor((view.width - TEXT_LEFT) / CHARACTER_WIDTH);
  const drawLines = (height: number, drawLine: (line: number, y: number) => string) =>
    Array.from({ length: height / LINE_HEIGHT }, (_, line) =>
      drawLine(line, line * LINE_HEIGHT + 14),
    ).join('');
  const window = await renderSvg(
    size,
    density,
    `<rect width="100%" height="100%" fill="#eef1f4"/><rect x="${left - 1}" width="1" height="100%" fill="#b8c0c8"/>
    ${drawWords(99, left + 8, 21, columnCount / 2)}${drawLines(size.height, (line, y) => drawWords(200 + line, 6, y, left / CHARACTER_WIDTH - 4))}`,
  );
  const pageSize = { width: view.width, height: view.height + SCROLLS[0].lineCount * LINE_HEIGHT };
  const page = await renderSvg(
    pageSize,
    density,
    drawLines(pageSize.height, (line, y) => {
      const isTyped = TYPED_LINES.some((typed) => typed.line === line);
      const fraction = isTyped ? 0.9 : pickItem([0, 0.3, 0.45, 0.6, 0.7, 0.8], line + 0.5);
      return `<text x="8" y="${y}" fill="#8c959f">${line + 1}</text>${drawWords(line, TEXT_LEFT, y, fraction * columnCount)}`;
    }),
  );
  return (index) => {
    const frame = cropRaster(window);
    const scaleRect = ({ x, y, width, height }: Rect): Rect => ({
      x: x * density,
      y: y * density,
      width: width * density,
      height: height * density,
    });
    const fillRect = (rect: Rect, level: number): void => {
      const clippedRect = intersectRects(rect, view);
      if (!clippedRect) return;
      const region = cropRaster(frame, scaleRect(clippedRect));
      region.data.fill(level);
      copyRect(region, frame, region);
    };
    let top = view.y;
    for (const { start, end, lineCount } of SCROLLS) {
      const progress = clampNumber((index - start) / (end - start), 0, 1);
      top -= Math.round((lineCount * LINE_HEIGHT * (1 - Math.cos(Math.PI * progress))) / 2);
    }
    copyRect({ ...page, x: left * density, y: top * density }, frame, scaleRect(view));
    for (const { start, line } of TYPED_LINES) {
      const x =
        left + TEXT_LEFT + CHARACTER_WIDTH * clampNumber(Math.floor((index - start) / 3), 0, 35);
      const rect = { x, y: top + line * LINE_HEIGHT, width: view.width, height: LINE_HEIGHT };
      fillRect(rect, 255);
      if (index >= start && index < start + 105) fillRect({ ...rect, width: 2 }, 0);
    }
    return frame;
  };
}

/** A recorder's usual settings: BT.709, 4:2:0 and a lossy quality. */
export const RECORDER_ARGUMENTS = [
  ...[
    '-vf',
    'scale=out_color_matrix=bt709:flags=accurate_rnd,format=yuv420p,setparams=colorspace=bt709',
  ],
  ...['-c:v', 'libx264', '-preset', 'veryfast', '-crf', '23'],
];

/** Encodes the frames from 0 to frameCount with ffmpeg. args describes the output. */
export async function encodeRecording(
  drawFrame: (index: number) => Raster,
  frameCount: number,
  args: string[],
): Promise<void> {
  const { width, height } = drawFrame(0);
  const input = `-v error -y -f rawvideo -pix_fmt rgb24 -s ${width}x${height} -r ${FRAME_RATE} -i pipe:0`;
  const ffmpeg = spawn('ffmpeg', [...input.split(' '), ...args], {
    stdio: ['pipe', 'ignore', 'inherit'],
  });
  const closed = once(ffmpeg, 'close');
  await pipeline(function* () {
    for (let index = 0; index < frameCount; index++) yield drawFrame(index).data;
  }, ffmpeg.stdin);
  const [status] = await closed;
  if (status !== 0) throw new Error(`ffmpeg exited with status ${status}`);
}
