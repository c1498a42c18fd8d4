/** Creates the speed benchmark's inputs from the images on the command line. */
import { basename, join } from 'node:path';
import sharp, { type Sharp } from 'sharp';
import { createSharpImage, flattenOnWhite } from '../../electron/codecs/pixels.ts';
import type { Size } from '../../electron/shared/geometry.ts';
import type { Raster } from '../../electron/shared/raster.ts';
import { Random } from '../../models/corpus/random.ts';

export interface BenchmarkInput {
  name: string;
  path: string;
  raster: Raster;
  scales: number[];
}

export const FULL_HD_SIZE = { width: 1920, height: 1080 };
const ALL_SCALES = [2, 10];

/** Every line is different, so that repeated content causes no cache hits. */
export function renderTextPage(width: number, height: number, seed = 1): Promise<Raster> {
  const random = new Random('page', seed);
  const generateWord = (): string =>
    random.generateArray(2, 9, () => random.pickItem('eeetttaaooiinnssrrhhldcumfpgwybvk')).join('');
  const lines = Array.from({ length: height / 20 }, (_, lineIndex) => {
    const words = random.generateArray(width / 35, width / 35, generateWord).join(' ');
    return `<text x="3" y="${20 * lineIndex + 15}" fill="${lineIndex % 7 ? '#1a1a1a' : '#0b57d0'}">${words}</text>`;
  });
  const svg = `<svg width="${width}" height="${height}" font-family="DejaVu Sans" font-size="14">${lines.join('')}</svg>`;
  return flattenOnWhite(sharp(Buffer.from(svg)));
}

/** Returns the top left region of the image at path, tiled if the image is smaller than size. */
export async function cropInput(path: string, size: Size): Promise<Sharp> {
  const { width, height } = await sharp(path).metadata();
  const padding = {
    right: Math.max(0, size.width - width),
    bottom: Math.max(0, size.height - height),
  };
  const tiledImage = await flattenOnWhite(sharp(path).extend({ ...padding, extendWith: 'repeat' }));
  return createSharpImage(tiledImage).extract({ left: 0, top: 0, ...size });
}

async function writeInput(
  directory: string,
  name: string,
  image: Sharp,
  scales: number[],
): Promise<BenchmarkInput> {
  const path = join(directory, `${name}.png`);
  const raster = await flattenOnWhite(image);
  await createSharpImage(raster).toFile(path);
  return { name, path, raster, scales };
}

/** Writes one input into directory for each image, at its original size. */
export function writeOriginalInputs(
  directory: string,
  imagePaths: string[],
  scales: number[],
): Promise<BenchmarkInput[]> {
  return Promise.all(
    imagePaths.map((path) => writeInput(directory, basename(path), sharp(path), scales)),
  );
}

/** Writes inputs of fixed sizes into directory, from an icon to a 4K screen. */
export async function writeStandardInputs(
  directory: string,
  screenshotPaths: string[],
  photoPath: string,
): Promise<BenchmarkInput[]> {
  const [firstPath, lastPath] = [screenshotPaths[0], screenshotPaths.at(-1)!];
  const specs: [name: string, image: Sharp, scales: number[]][] = [
    ['Icon', await cropInput(firstPath, { width: 48, height: 48 }), [2]],
    ['Dialog', await cropInput(firstPath, { width: 400, height: 300 }), [2]],
  ];
  for (const path of screenshotPaths) {
    const scales = path === firstPath ? ALL_SCALES : [2];
    specs.push([basename(path), await cropInput(path, FULL_HD_SIZE), scales]);
  }
  specs.push(
    ['Text', createSharpImage(await renderTextPage(FULL_HD_SIZE.width, FULL_HD_SIZE.height)), [2]],
    ['Photo', await cropInput(photoPath, FULL_HD_SIZE), [2]],
    ['4K', await cropInput(lastPath, { width: 3840, height: 2160 }), [4]],
  );
  return Promise.all(specs.map((spec) => writeInput(directory, ...spec)));
}

/** Writes a 1280×720 GIF of 200 frames, in which a pointer moves over the screenshot. */
export async function writeRecording(screenshotPath: string, outputPath: string): Promise<void> {
  const background = await flattenOnWhite(
    await cropInput(screenshotPath, { width: 1280, height: 720 }),
  );
  const pointer = { create: { width: 12, height: 18, channels: 3, background: 'red' } } as const;
  const frames: Buffer[] = [];
  for (let frameIndex = 0; frameIndex < 200; frameIndex++) {
    const frame = createSharpImage(background).composite([
      { input: pointer, left: 100 + 5 * frameIndex, top: 100 + 2 * frameIndex },
    ]);
    frames.push(await frame.png({ compressionLevel: 1 }).toBuffer());
  }
  await sharp(frames, { join: { animated: true } })
    .gif({ delay: 50, dither: 0, effort: 1 })
    .toFile(outputPath);
}
