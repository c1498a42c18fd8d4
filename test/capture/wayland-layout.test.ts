import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { closeSync, writeSync } from 'node:fs';
import { readFrameRect } from '../../electron/capture/wayland/frame-buffer.ts';
import { computePhysicalBounds } from '../../electron/capture/wayland/outputs.ts';
import { intersectRects } from '../../electron/shared/geometry.ts';

const createOutput = (x, y, width, height, scale) => ({
  logicalBounds: { x, y, width: Math.round(width / scale), height: Math.round(height / scale) },
  size: { width, height },
});

test('outputs that do not overlap in logical pixels do not overlap in physical pixels', async () => {
  const [position, side] = [fc.integer({ min: -40, max: 40 }), fc.integer({ min: 8, max: 40 })];
  const output = fc.tuple(position, position, side, side, fc.constantFrom(1, 1.25, 1.5, 2));
  const property = fc.property(fc.array(output, { minLength: 2, maxLength: 4 }), (parameters) => {
    const outputs = parameters.map((values) => createOutput(...values));
    const bounds = outputs.map((each) => computePhysicalBounds(each, outputs));
    for (const [i, a] of outputs.entries()) {
      for (const [j, b] of outputs.entries())
        if (!intersectRects(a.logicalBounds, b.logicalBounds))
          expect(intersectRects(bounds[i], bounds[j])).toBeUndefined();
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

// These modules load the C library.
describe.runIf(process.platform === 'linux')('on Linux', () => {
  test('a screenshot is used only for an output that it cannot have resampled', async () => {
    const { locateInScreenshot } =
      await import('../../electron/capture/wayland/portal-screenshot.ts');
    const outputs = [createOutput(-1920, 0, 1920, 1080, 1), createOutput(0, 100, 2880, 1800, 2)];
    expect(outputs.map((output) => locateInScreenshot(output, outputs))).toEqual([
      undefined,
      {
        rect: { x: 3840, y: 200, width: 2880, height: 1800 },
        imageSize: { width: 6720, height: 2160 },
      },
    ]);
    // Its logical width is rounded.
    const output = createOutput(0, 0, 2560, 1440, 1.5);
    expect(locateInScreenshot(output, [output])).toBeUndefined();
  });

  test('a stream is matched to an output by size and position, and never by guess', async () => {
    const { findStreamOutput } = await import('../../electron/capture/wayland/screen-cast.ts');
    const outputs = [0, 1280].map((x) => createOutput(x, 0, 2560, 1440, 2));
    outputs.push(createOutput(2560, 0, 1920, 1080, 1));
    const findIndex = (properties) => outputs.indexOf(findStreamOutput([1, properties], outputs));
    expect(
      [
        { position: [1280, 0], size: [1280, 720] },
        { position: [0, 0], size: [1920, 1080] },
        { size: [1280, 720] },
        {},
      ].map(findIndex),
    ).toEqual([1, 2, -1, -1]);
  });

  test('padded, inverted rows of 24 or 30 bits are converted, and a frame of another size is rejected', async () => {
    const { createMemoryFile } = await import('../../electron/capture/wayland/libc.ts');
    const { getPixelFormat } = await import('../../electron/capture/wayland/screencopy.ts');
    const to30Bits = (high, middle, low) =>
      Buffer.from(Uint32Array.of((high << 22) | (middle << 12) | (low << 2)).buffer);
    const size = { width: 1, height: 2 };
    for (const [fourcc, encodePixel] of Object.entries({
      RG24: (red, green, blue) => Buffer.of(blue, green, red),
      BG24: (red, green, blue) => Buffer.of(red, green, blue),
      AB24: (red, green, blue) => Buffer.of(red, green, blue, 0),
      XR30: to30Bits,
      XB30: (red, green, blue) => to30Bits(blue, green, red),
    })) {
      const fd = createMemoryFile(0);
      writeSync(fd, encodePixel(1, 2, 3), { position: 4 });
      writeSync(fd, encodePixel(250, 128, 7), { position: 12 });
      const format = getPixelFormat(Buffer.from(fourcc).readUInt32LE());
      const frame = {
        ...size,
        fd,
        format,
        byteOffset: 4,
        stride: 8,
        transform: 0,
        isYInverted: true,
      };
      expect([...readFrameRect(frame, size).data], fourcc).toEqual([
        250, 128, 7, 255, 1, 2, 3, 255,
      ]);
      expect(() => readFrameRect(frame, { width: 2, height: 4 })).toThrow(
        "expected the screen's 2×4 pixels from the compositor, got 1×2",
      );
      closeSync(fd);
    }
  });
});
