/** The quality suites and their scoring. docs/benchmarks.md states the protocol. */
import { existsSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import sharp from 'sharp';
import { hasImageExtension } from '../../electron/codecs/detect-format.ts';
import { openImage } from '../../electron/codecs/open-image.ts';
import { createSharpImage, flattenOnWhite } from '../../electron/codecs/pixels.ts';
import type { Size } from '../../electron/shared/geometry.ts';
import { cropRaster, toRasterRegion, type Raster } from '../../electron/shared/raster.ts';
import { scaleSize } from '../../electron/shared/scale-mapping.ts';
import { resampleRaster } from '../../models/corpus/resample.ts';
import { computeLumaPsnr, computeRgbPsnr } from '../support/metrics.ts';

export type Upscaler = (image: Raster, scale: number) => Raster | Promise<Raster>;

export interface ImagePair {
  input: Raster;
  groundTruth: Raster;
}

/** An image, and the file that holds its text. */
export interface TranscribedImage {
  imagePath: string;
  textPath: string;
}

export interface Suite {
  name: string;
  pairLoaders: ((scale: number) => Promise<ImagePair>)[];
  computePsnr: (output: Raster, groundTruth: Raster) => number;
  /** The only scales that have ground truth, for a suite of stored pairs. */
  scales?: number[];
  transcribedImages?: TranscribedImage[];
}

/** Matches the paths of the paper's test sets, whose images are scored uncropped. */
const PAPER_SET_PATTERN = /sci1k|scid|siqad/i;
/** The scale of the ground truth of a rendered pair. */
const RENDERED_SCALE = 4;
/** In pixels. Screenshots are cropped to a multiple of this, which every scale divides. */
const CROP_ALIGNMENT = 12;
const MAX_CROP_SIZE = { width: 960, height: 720 };

async function readImage(path: string): Promise<Raster> {
  const [page] = (await openImage(await readFile(path))).pages;
  return flattenOnWhite(createSharpImage((await page.decodePage()).raster));
}

const cropTopLeft = (raster: Raster, size: Size): Raster =>
  cropRaster(toRasterRegion(raster), { x: 0, y: 0, ...size });

const listImagePaths = (directory: string): string[] =>
  readdirSync(directory)
    .filter((name) => hasImageExtension(name) && !name.startsWith('.'))
    .sort()
    .map((name) => join(directory, name));

async function loadRenderedPair(inputPath: string, scale: number): Promise<ImagePair> {
  const input = await flattenOnWhite(sharp(inputPath));
  const highResolution = await flattenOnWhite(
    sharp(inputPath.replace(/_x1\.png$/, `_x${RENDERED_SCALE}.png`)),
  );
  const size = { width: input.width * scale, height: input.height * scale };
  return { input, groundTruth: resampleRaster(highResolution, size, 'box') };
}

async function loadDownscaledPair(
  path: string,
  scale: number,
  isUncropped: boolean,
): Promise<ImagePair> {
  const image = await readImage(path);
  const getInputSide = (side: number, maxSide: number): number =>
    Math.floor((isUncropped ? side : Math.min(maxSide, side - (side % CROP_ALIGNMENT))) / scale);
  const inputSize = {
    width: getInputSide(image.width, MAX_CROP_SIZE.width),
    height: getInputSide(image.height, MAX_CROP_SIZE.height),
  };
  const groundTruth = cropTopLeft(image, scaleSize(inputSize, scale));
  return { input: resampleRaster(groundTruth, inputSize, 'bicubic'), groundTruth };
}

/** Reads the BTC authors' layout: `X2/LR` and `X2/HR`, and likewise for each scale. */
async function loadStoredPair(directory: string, index: number, scale: number): Promise<ImagePair> {
  const [input, groundTruth] = await Promise.all(
    ['LR', 'HR'].map((name) =>
      readImage(listImagePaths(join(directory, `X${scale}`, name))[index]),
    ),
  );
  return { input, groundTruth: cropTopLeft(groundTruth, scaleSize(input, scale)) };
}

function readSuite(directory: string, name: string): Suite {
  const scaleNames = readdirSync(directory).filter((entryName) => /^X\d+$/.test(entryName));
  if (scaleNames.length > 0) {
    const paths = listImagePaths(join(directory, scaleNames[0], 'HR'));
    return {
      name,
      scales: scaleNames.map((scaleName) => Number(scaleName.slice(1))),
      computePsnr: computeLumaPsnr,
      pairLoaders: paths.map((_, index) => (scale) => loadStoredPair(directory, index, scale)),
    };
  }
  const paths = listImagePaths(directory);
  const renderedPaths = paths.filter((path) => path.endsWith('_x1.png'));
  if (renderedPaths.length === 0) {
    const isUncropped = PAPER_SET_PATTERN.test(resolve(directory));
    return {
      name,
      computePsnr: computeLumaPsnr,
      pairLoaders: paths.map((path) => (scale) => loadDownscaledPair(path, scale, isUncropped)),
    };
  }
  return {
    name,
    computePsnr: computeRgbPsnr,
    pairLoaders: renderedPaths.map((path) => (scale) => loadRenderedPair(path, scale)),
    transcribedImages: renderedPaths
      .map((imagePath) => ({ imagePath, textPath: imagePath.replace(/_x1\.png$/, '.txt') }))
      .filter(({ textPath }) => existsSync(textPath)),
  };
}

function collectSuites(rootDirectory: string, subdirectory: string): Suite[] {
  const directory = join(rootDirectory, subdirectory);
  const suite = readSuite(directory, subdirectory || rootDirectory);
  if (suite.scales) return [suite];
  const nestedSuites = readdirSync(directory, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => collectSuites(rootDirectory, join(subdirectory, name)));
  return suite.pairLoaders.length > 0 ? [suite, ...nestedSuites] : nestedSuites;
}

/** Returns the suite in directory, and those in its subdirectories at any depth. */
export function findSuites(directory: string): Suite[] {
  if (!existsSync(directory)) throw new Error(`suite directory ${directory} does not exist`);
  const suites = collectSuites(directory, '');
  if (suites.length === 0) throw new Error(`${directory} and its subdirectories have no images`);
  return suites;
}

export const hasScale = ({ scales }: Suite, scale: number): boolean =>
  scales?.includes(scale) ?? true;
