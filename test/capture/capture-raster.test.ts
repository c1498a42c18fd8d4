import { expect, test } from 'vitest';
import { unpremultiplyAlpha } from '../../electron/capture/capture-raster.ts';

test('unpremultiplyAlpha changes only translucent pixels', () => {
  const rgba = Uint8Array.of(9, 8, 7, 255, 51, 20, 0, 51, 0, 0, 0, 0);
  unpremultiplyAlpha(rgba);
  expect([...rgba]).toEqual([9, 8, 7, 255, 255, 100, 0, 51, 0, 0, 0, 0]);
});
