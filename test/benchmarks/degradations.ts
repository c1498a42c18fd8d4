/** Degrades images with sharp and FFmpeg, independently of the training code. */
import sharp, { type Sharp } from 'sharp';
import { createSharpImage, flattenOnWhite } from '../../electron/codecs/pixels.ts';
import { rethrowWithContext } from '../../electron/platform/errors.ts';
import type { Raster } from '../../electron/shared/raster.ts';
import { scaleSize } from '../../electron/shared/scale-mapping.ts';
import { resampleRaster } from '../../models/corpus/resample.ts';
import { pipeThroughProgram } from './programs.ts';

/** Returns an image of half the size. The sides of doubleSizeImage are multiples of 48. */
export type Degradation = (doubleSizeImage: Raster) => Raster | Promise<Raster>;

const downscaleByArea = (image: Raster, factor: number): Raster =>
  resampleRaster(image, scaleSize(image, 1 / factor), 'box');

async function applyCodec(image: Raster, setEncoder: (pipeline: Sharp) => Sharp): Promise<Raster> {
  return flattenOnWhite(sharp(await setEncoder(createSharpImage(image)).toBuffer()));
}

async function applyH264(image: Raster, crf: number): Promise<Raster> {
  const runFfmpeg = (args: string, input: Uint8Array): Promise<Buffer> =>
    pipeThroughProgram('ffmpeg', `-loglevel error ${args} -`.split(' '), input).catch(
      rethrowWithContext("can't run ffmpeg"),
    );
  const png = await createSharpImage(image).png().toBuffer();
  const video = await runFfmpeg(`-i - -c:v libx264 -crf ${crf} -pix_fmt yuv420p -f h264`, png);
  return { ...image, data: await runFfmpeg('-f h264 -i - -pix_fmt rgb24 -f rawvideo', video) };
}

export const applyJpeg = (image: Raster): Promise<Raster> =>
  applyCodec(image, (pipeline) => pipeline.jpeg({ quality: 70 }));

/** The sides of screen are multiples of 8. */
export async function applyCall(screen: Raster): Promise<Raster> {
  const frame = await applyH264(resampleRaster(screen, scaleSize(screen, 0.75), 'bicubic'), 23);
  return resampleRaster(frame, screen, 'bicubic');
}

/** The keys are the labels in docs/benchmarks.md, which describes each degradation. */
export const DEGRADATIONS = {
  area: (image) => downscaleByArea(image, 2),
  shrunk: (image) => resampleRaster(image, scaleSize(image, 0.5), 'bicubic'),
  jpeg: (image) => applyJpeg(downscaleByArea(image, 2)),
  webp: (image) =>
    applyCodec(downscaleByArea(image, 2), (pipeline) => pipeline.webp({ quality: 60 })),
  palette: (image) =>
    applyCodec(downscaleByArea(image, 2), (pipeline) => pipeline.gif({ colours: 16 })),
  h264: (image) => applyH264(downscaleByArea(image, 2), 26),
  call: (image) => applyCall(downscaleByArea(image, 2)),
  stretched: (image) =>
    resampleRaster(downscaleByArea(image, 3), scaleSize(image, 0.5), 'bilinear'),
} satisfies Record<string, Degradation>;
