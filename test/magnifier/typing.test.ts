import sharp from 'sharp';
import { expect, test } from 'vitest';
import { findChangedRects } from '../../electron/magnifier/changed-rects.ts';
import { TypingTracker } from '../../electron/magnifier/typing-tracker.ts';

const SIZE = { width: 500, height: 200 };

/** Each frame is a list of [x, y, text]. Returns the caret after each frame but the first. */
async function trackFrames(frames, intervalMs = 150) {
  const screens = await Promise.all(
    frames.map(async (texts) => {
      const elements = texts.map(([x, y, text]) => `<text x="${x}" y="${y}">${text}</text>`);
      const svg = `<svg width="${SIZE.width}" height="${SIZE.height}" font-family="DejaVu Sans" font-size="16">${elements.join('')}</svg>`;
      return {
        x: 0,
        y: 0,
        ...SIZE,
        channels: 4,
        data: await sharp(Buffer.from(svg)).raw().toBuffer(),
      };
    }),
  );
  const tracker = new TypingTracker();
  return screens
    .slice(1)
    .map((screen, i) =>
      tracker.recordChanges(findChangedRects(screens[i], screen), i * intervalMs),
    );
}

const formatTime = (seconds) => new Date((3590 + seconds) * 1000).toISOString().slice(11, 19);

test('a clock and a blinking cursor are never typing', async () => {
  const frames = Array.from({ length: 35 }, (_, i) => [
    [400, 20, formatTime(i)],
    [200, 20, i % 2 ? '|' : ''],
    [50, 150, i % 2 ? '_' : ''],
  ]);
  expect((await trackFrames(frames, 1000)).filter(Boolean)).toEqual([]);
});

test('typing is followed along its line, onto the next and back, beside a clock', async () => {
  const [first, second] = ['magnifier', 'second'];
  const lengths = [...Array(15).keys(), 13, 12];
  const frames = lengths.map((length, i) => [
    [380, 100, first.slice(0, length)],
    [10, 120, second.slice(0, Math.max(0, length - first.length))],
    [100, 160, formatTime(i)],
  ]);
  const carets = await trackFrames(frames);
  expect(carets.slice(0, 3)).toEqual([undefined, undefined, undefined]);
  expect(carets.slice(3, 9).every(({ x, y }) => x > 400 && y < 100)).toBe(true);
  expect(carets[8].x).toBeGreaterThan(carets[3].x + 20);
  expect(
    carets
      .slice(9)
      .filter(Boolean)
      .every(({ x, y }) => x < 70 && y > 100 && y < 120),
  ).toBe(true);
  expect(carets.at(-1).x).toBeLessThan(carets.at(-3).x);
});

test('an insertion is found at the caret, and not in the text that it shifts', async () => {
  const frames = [...Array(7).keys()].map((length) => [
    [10, 50, `${'wonder'.slice(0, length)} and the long rest of this line`],
  ]);
  const { x, width } = (await trackFrames(frames)).at(-1);
  expect(x).toBeGreaterThan(50);
  expect(x + width).toBeLessThan(110);
});
