/**
 * Resamples as Pillow does, which is how the literature defines "bicubic": pixel centres are
 * aligned, the kernel widens when downscaling, rows come first, and the intermediate has 8 bits.
 * sharp aligns its kernels differently, so its output differs.
 */
import type { Size } from '../../electron/shared/geometry.ts';
import type { Raster } from '../../electron/shared/raster.ts';

const computeSinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));

function computeCatmullRom(offset: number): number {
  const x = Math.abs(offset);
  if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? ((-0.5 * x + 2.5) * x - 4) * x + 2 : 0;
}

const KERNELS = {
  box: { support: 0.5, computeWeight: (x: number) => (x > -0.5 && x <= 0.5 ? 1 : 0) },
  bilinear: { support: 1, computeWeight: (x: number) => Math.max(0, 1 - Math.abs(x)) },
  bicubic: { support: 2, computeWeight: computeCatmullRom },
  lanczos: {
    support: 3,
    computeWeight: (x: number) => (Math.abs(x) < 3 ? computeSinc(x) * computeSinc(x / 3) : 0),
  },
};

export type Filter = keyof typeof KERNELS;

/** Resizes each row to outputWidth. The output is transposed, for the pass over the other axis. */
function resizeRows(image: Raster, outputWidth: number, filter: Filter): Raster {
  const { width, height, channels, data } = image;
  const { support, computeWeight } = KERNELS[filter];
  const inputStep = width / outputWidth;
  const kernelScale = Math.max(inputStep, 1);
  const output = new Uint8ClampedArray(outputWidth * height * channels);
  for (let x = 0; x < outputWidth; x++) {
    const centre = (x + 0.5) * inputStep;
    const startX = Math.max(0, Math.trunc(centre - support * kernelScale + 0.5));
    const endX = Math.min(width, Math.trunc(centre + support * kernelScale + 0.5));
    const taps = Float64Array.from({ length: endX - startX }, (_, i) =>
      computeWeight((startX + i + 0.5 - centre) / kernelScale),
    );
    const tapSum = taps.reduce((sum, tap) => sum + tap);
    for (let y = 0; y < height; y++) {
      for (let channel = 0; channel < channels; channel++) {
        const offset = (y * width + startX) * channels + channel;
        let sum = 0;
        for (let i = 0; i < taps.length; i++) sum += taps[i] * data[offset + i * channels];
        output[(x * height + y) * channels + channel] = Math.round(sum / tapSum);
      }
    }
  }
  return { width: height, height: outputWidth, channels, data: new Uint8Array(output.buffer) };
}

/** Resizes an 8-bit image. */
export function resampleRaster(image: Raster, size: Size, filter: Filter): Raster {
  return resizeRows(resizeRows(image, size.width, filter), size.height, filter);
}
